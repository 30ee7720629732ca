package dev.tutti.client.enrolment;

import dev.tutti.client.RefusedException;
import dev.tutti.identity.Address;
import dev.tutti.identity.Certified;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.Identity;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Keys;
import dev.tutti.identity.Names;
import dev.tutti.identity.Role;
import dev.tutti.protocol.bootstrap.Application;
import dev.tutti.protocol.trust.Directories;
import dev.tutti.protocol.trust.SignedDirectory;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An admin's issuing key and copy of the register, kept in one folder. It needs no broker: {@link Administration}
 * tells the fleet. Nothing is kept until it is saved.
 */
public final class Authority {
    /** Needed only to add or remove an admin, so it can be taken offline. */
    public static final String ROOT = "root.json";

    public static final Duration USUAL_LIFE = Duration.ofDays(5 * 365);

    private static final String ISSUER = "issuer.json";
    private static final String REGISTER = "register.json";
    private static final String INSTANCES = "instances.json";

    /** The gateways' names alone, since every command reads them, and the register is large. */
    public record Instances(List<String> names) {}

    private final Path folder;
    private final Issuer issuer;
    private final Register register = new Register();

    private Authority(Path folder, Issuer issuer) {
        this.folder = folder;
        this.issuer = issuer;
    }

    /** Founds an organisation. */
    public static Authority create(Path folder, String organisation) throws IOException {
        if (isIn(folder)) {
            throw new IOException(folder + " already holds an organisation's keys");
        }
        Certified root = Certificates.root(Names.check("organisation", organisation));
        Disk.REAL.replace(folder.resolve(ROOT), Json.write(root));
        Authority authority = adopt(folder, Issuer.under(root, organisation));
        Address operators = Address.operatorsOf(organisation);
        authority.newEpoch(operators, 0);
        authority.newEpoch(operators.admins(), 0);
        authority.save();
        return authority;
    }

    /** For an admin whom another has added. The register comes from the broker. */
    public static Authority adopt(Path folder, Issuer issuer) throws IOException {
        Disk.REAL.replace(folder.resolve(ISSUER), Json.write(issuer));
        return new Authority(folder, issuer);
    }

    public static boolean isIn(Path folder) {
        return Files.exists(folder.resolve(ISSUER));
    }

    public static Issuer issuerIn(Path folder) throws IOException {
        return Json.read(Issuer.class, folder.resolve(ISSUER));
    }

    public static Authority open(Path folder) throws IOException {
        var authority = new Authority(folder, issuerIn(folder));
        if (Files.exists(folder.resolve(REGISTER))) {
            authority.register.merge(Json.read(Register.Entries.class, folder.resolve(REGISTER)));
        }
        return authority;
    }

    /** The gateways that the authority in this folder knows; none if there is no authority. */
    public static List<Instance> gatewaysIn(Path folder) throws IOException {
        return Files.exists(folder.resolve(INSTANCES))
                ? Json.read(Instances.class, folder.resolve(INSTANCES)).names().stream()
                        .map(Instance::parse)
                        .toList()
                : List.of();
    }

    public void save() throws IOException {
        Disk.REAL.replace(folder.resolve(REGISTER), Json.write(register.whole()));
        List<String> gateways = members().stream()
                .filter(member -> !member.isPerson())
                .map(member -> member.identity().name())
                .toList();
        Disk.REAL.replace(folder.resolve(INSTANCES), Json.write(new Instances(gateways)));
    }

    public Issuer issuer() {
        return issuer;
    }

    Register register() {
        return register;
    }

    /** From a file, or else from this folder. */
    Certified rootKey(@Nullable Path elsewhere) throws IOException {
        Path file = elsewhere != null ? elsewhere : folder.resolve(ROOT);
        if (!Files.exists(file)) {
            throw new RefusedException("admins are added and removed with the organisation's root key, and there is no "
                    + file + "; pass --root with the " + ROOT + " that `tutti org init` made");
        }
        Certified root = Json.read(Certified.class, file);
        if (!root.chain().equals(List.of(issuer.root()))) {
            throw new RefusedException(file + " is not the root key of " + issuer.organisation());
        }
        return root;
    }

    /** Those who have not left, by name. */
    public List<Member> members() {
        return register.all(Register.MEMBERS, "").values().stream()
                .filter(member ->
                        !register.has(Register.DEPARTURES, member.identity().key()))
                .sorted(Comparator.comparing(member -> member.identity().name()))
                .toList();
    }

    /** Enrols a gateway, or at the operators' address the holder of this issuing key, and saves. */
    public Credentials enrol(Instance instance) throws IOException {
        Credentials credentials = instance.address().isOperators()
                ? admit(instance, Issuer.claims(instance.name(), List.of(Role.ADMIN), List.of()), USUAL_LIFE, issuer)
                : enrol(instance, Map.of(), USUAL_LIFE);
        save();
        return credentials;
    }

    public Credentials enrol(Instance gateway, Map<String, String> labels, Duration life) throws IOException {
        checkAgent(gateway.address());
        return add(gateway, List.of(), life, labels, null);
    }

    /** Whether an agent has had a bootstrap identity, and so may get gateways that nobody has named yet. */
    boolean expects(String agent) {
        return register.all(Register.BOOTSTRAPS, "").values().stream()
                .anyMatch(bootstrap -> bootstrap.holder().instance().name().equals(agent));
    }

    static void checkAgent(Address address) throws RefusedException {
        if (!address.isAgent()) {
            throw new RefusedException("'" + address.name() + "' is reserved; give the agent another name");
        }
    }

    /** Enrols a gateway that has made its keys itself. */
    void enrol(Instance gateway, Application application, Duration life) throws IOException {
        open(gateway.address());
        var particulars = new Issuer.Particulars(List.of(), application.ownKey(), application.labels(), "");
        welcome(issuer.certify(gateway, application.signingKey(), List.of(), life, particulars));
    }

    /** A person's credential. An admin's is certified by their own issuer, so that it outlasts whoever added them. */
    Credentials admit(Instance person, List<String> claims, Duration life, @Nullable Issuer own) throws IOException {
        return add(person, claims, life, Map.of(), own);
    }

    private Credentials add(
            Instance instance, List<String> claims, Duration life, Map<String, String> labels, @Nullable Issuer own)
            throws IOException {
        open(instance.address());
        Keys signing = Keys.generate();
        Keys sealing = Keys.generate();
        var particulars = new Issuer.Particulars(List.of(), sealing.publicKey(), labels, own == null ? "" : own.id());
        Member member = (own == null ? issuer : own).certify(instance, signing.publicKey(), claims, life, particulars);
        welcome(member);
        return new Credentials(
                instance.toString(),
                new Certified(signing, member.chain()),
                member.lobbyChain(),
                sealing,
                sharedKeysOf(member));
    }

    /** Gives an address its first key, unless it has one. */
    void open(Address address) throws RefusedException {
        if (!address.organisation().equals(issuer.organisation())) {
            throw new RefusedException(issuer.organisation() + " cannot enrol " + address);
        } else if (epochsOf(address).isEmpty()) {
            newEpoch(address, 0);
        }
    }

    /** It starts with its certificate and its address's keys, so it needs a grant only for more than that. */
    private void welcome(Member member) {
        put(member.startingFrom(Grants.fingerprint(member, sharedKeysOf(member), Map.of())));
    }

    /** Gives a new certificate to each member whose own ends before then, and returns them. Lent ones are left to end. */
    public List<Member> renew(Instant endingBefore, Duration life) throws IOException {
        return renew(identity -> identity.expires() < endingBefore.getEpochSecond(), life);
    }

    public List<Member> renew(Predicate<Identity> due, Duration life) throws IOException {
        List<Member> renewed = new ArrayList<>();
        for (Member member : members()) {
            if (!member.identity().isLent() && due.test(member.identity())) {
                renewed.add(issuer.renew(member, life));
            }
        }
        renewed.forEach(this::put);
        return renewed;
    }

    void put(Member member) {
        register.put(Register.MEMBERS, member.identity().key(), member);
    }

    void dismiss(String key, String how) {
        if (!register.has(Register.DEPARTURES, key)) {
            register.put(Register.DEPARTURES, key, new Register.Departure(how));
        }
    }

    Collection<Register.Epoch> epochsOf(Address address) {
        return register.all(Register.EPOCHS, address.name() + " ").values();
    }

    /** Its number is above those that are known here, and above the one given. */
    void newEpoch(Address address, int above) {
        int last = epochsOf(address).stream().mapToInt(Register.Epoch::number).reduce(above, Math::max);
        Keys keys = Keys.generate();
        register.put(
                Register.EPOCHS,
                address.name() + " " + Keys.idOf(keys.publicKey()),
                new Register.Epoch(last + 1, keys));
    }

    List<Keys> sharedKeysOf(Member member) {
        Address address = member.instance().address();
        return (member.identity().has(Role.ADMIN) ? Stream.of(address, address.admins()) : Stream.of(address))
                .flatMap(each -> epochsOf(each).stream())
                .map(Register.Epoch::keys)
                .toList();
    }

    /** The directory that follows from the register; the one that is known already, if nothing has changed. */
    public SignedDirectory directory(Directories known) throws IOException {
        return new Gazette(register, issuer).edition(known);
    }
}
