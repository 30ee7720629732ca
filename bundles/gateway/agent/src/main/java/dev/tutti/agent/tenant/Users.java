package dev.tutti.agent.tenant;

import dev.tutti.agent.platform.NodeFolder;
import dev.tutti.agent.platform.Workshop;
import dev.tutti.api.operation.OperationFailedException;
import dev.tutti.api.operation.User;
import dev.tutti.api.process.Tool;
import dev.tutti.identity.Settings;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.function.Supplier;

/** Which local user an organisation's operations run as. Safe to call from several threads. */
public final class Users {
    /** The uids that organisations have been given, for as long as the agent's state lasts. */
    public record Given(Map<String, Integer> uids) {}

    /** Numbers that neither useradd, systemd nor containers' subordinate ids take. */
    private record Range(int first, int count) {}

    /** The second is for an agent in a user namespace with only 65,536 ids. */
    private static final List<Range> RANGES = List.of(new Range(1_900_000_000, 200_000_000), new Range(60_706, 478));

    private static final int DRAWS = 1000;
    private static final int NO_SUCH_ENTRY = 2;

    private final Path agentFolder;
    private final Path homes;
    private final Path givenFile;
    private final String ownOrganisation;
    private final Supplier<Settings> settings;
    private final int ownUid;
    private volatile boolean canSwitch;

    public Users(Path agentFolder, String ownOrganisation, Supplier<Settings> settings) throws IOException {
        this.agentFolder = agentFolder;
        this.ownOrganisation = ownOrganisation;
        this.settings = settings;
        homes = agentFolder.resolve("state/homes");
        givenFile = agentFolder.resolve("state/users.json");
        ownUid = Loan.ownerOf(Path.of("/proc/self"));
    }

    /** The user of an order, to whom its folders then belong; empty if that is the agent's own. */
    public Optional<User> moveIn(Workshop.Order order)
            throws OperationFailedException, IOException, InterruptedException {
        String organisation = order.deployment().owner();
        var loan = new Loan(order);
        Optional<User> user = userOf(organisation, loan::shown);
        if (user.isEmpty()) {
            checkNotLent(order, organisation);
        } else {
            loan.makeTo(user.get());
        }
        return user;
    }

    /** The same for a job, which gets a new folder's {@code work} and some files beside that. */
    public Optional<User> moveIn(String organisation, NodeFolder folder, List<Path> files)
            throws OperationFailedException, IOException, InterruptedException {
        Optional<User> user = userOf(organisation, () -> List.of(folder.path()));
        if (user.isPresent()) {
            user.get().admitTo(folder.path());
            Loan.handOver(Files.createDirectories(user.get().home()), user.get());
            Loan.handOver(folder.work(), user.get());
            for (Path file : files) {
                user.get().give(file);
            }
        }
        return user;
    }

    private Optional<User> userOf(String organisation, Supplier<List<Path>> shown)
            throws OperationFailedException, IOException, InterruptedException {
        String name = settings.get().termsOf(organisation).user();
        Account named = name == null ? null : lookUp(name, organisation);
        if (named == null ? organisation.equals(ownOrganisation) : named.uid() == ownUid) {
            return Optional.empty();
        }
        checkCanSwitch(organisation);
        Account account = named != null ? named : givenTo(organisation);
        return Optional.of(new User(
                account.name(), account.uid(), account.gid(), homes.resolve(organisation), agentFolder, shown.get()));
    }

    /** The uids that an organisation's processes may have. A script may start a daemon as any user but another's. */
    public IntPredicate possibleFor(String organisation) throws IOException {
        Set<Integer> others = new HashSet<>();
        for (Path home : Disk.list(homes)) {
            others.add(Loan.ownerOf(home));
        }
        if (Files.exists(homes.resolve(organisation))) {
            others.remove(Loan.ownerOf(homes.resolve(organisation)));
        }
        others.remove(ownUid);
        return uid -> !others.contains(uid);
    }

    /** The agent's user must not work in folders where another's processes can still swap a file for a link. */
    private void checkNotLent(Workshop.Order order, String organisation) throws OperationFailedException, IOException {
        Path work = order.folder().work();
        if (homes.resolve(organisation).toFile().exists()
                && Files.exists(work)
                && Loan.ownerOf(work) != ownUid
                && Loan.ownerOf(work) == Loan.ownerOf(homes.resolve(organisation))) {
            throw new OperationFailedException(
                    "this node has run as another user, and cannot change to the agent's own; set "
                            + setting(organisation) + " as it was, and undeploy it first");
        }
    }

    private static Account lookUp(String name, String organisation)
            throws OperationFailedException, InterruptedException {
        Tool.Exit entry = Commands.run("getent", "passwd", name);
        String[] fields = entry.out().split(":", -1);
        if (entry.code() == 0 && fields.length > 3) {
            return new Account(fields[0], Integer.parseUnsignedInt(fields[2]), Integer.parseUnsignedInt(fields[3]));
        } else if (name.matches("[0-9]{1,10}") && Long.parseLong(name) <= Integer.MAX_VALUE) {
            return new Account("tutti-" + organisation, Integer.parseInt(name), Integer.parseInt(name));
        }
        throw new OperationFailedException(
                entry.code() == NO_SUCH_ENTRY
                        ? "this gateway has no user " + name + "; add it, or change " + setting(organisation)
                        : "cannot look up the user " + name + ": " + entry.out());
    }

    private void checkCanSwitch(String organisation) throws OperationFailedException, InterruptedException {
        if (canSwitch) {
            return;
        }
        String refusal = "this agent cannot run operations of " + organisation + " as another user, since ";
        String instead =
                "; or, to run them with all the agent's rights, set " + setting(organisation) + " to " + ownUid;
        if (ownUid != 0) {
            throw new OperationFailedException(refusal + "it is not root. Run it as root" + instead);
        }
        Tool.Exit trial = Commands.run("unshare", "--mount", "setpriv", "--clear-groups", "env", "-S", "true");
        if (trial.code() != 0) {
            throw new OperationFailedException(refusal + "this failed: " + trial.out()
                    + ". Give it util-linux, coreutils and CAP_SYS_ADMIN" + instead);
        }
        canSwitch = true;
    }

    private static String setting(String organisation) {
        return "organisations." + organisation + ".user in the gateway's agent.yaml";
    }

    private synchronized Account givenTo(String organisation) throws IOException, InterruptedException {
        Map<String, Integer> uids = new TreeMap<>(
                Files.exists(givenFile) ? Json.read(Given.class, givenFile).uids() : Map.of());
        Integer uid = uids.get(organisation);
        if (uid == null) {
            uid = drawBesides(Set.copyOf(uids.values()));
            uids.put(organisation, uid);
            Disk.REAL.replace(givenFile, Json.write(new Given(uids)));
        }
        return new Account("tutti-" + organisation, uid, uid);
    }

    /** By lot, so that several agents on one machine need not agree. */
    private static int drawBesides(Set<Integer> taken) throws IOException, InterruptedException {
        var random = new SecureRandom();
        for (Range range : RANGES) {
            for (int draw = 0; draw < DRAWS && isMapped(range); draw++) {
                int uid = range.first() + random.nextInt(range.count());
                if (!taken.contains(uid) && !isListed("passwd", uid) && !isListed("group", uid)) {
                    return uid;
                }
            }
        }
        throw new IOException("this agent has no uid to spare; name a user in the gateway's agent.yaml");
    }

    private static boolean isListed(String database, int id) throws InterruptedException {
        return Commands.run("getent", database, Integer.toString(id)).code() == 0;
    }

    private static boolean isMapped(Range range) throws IOException {
        Path map = Path.of("/proc/self/uid_map");
        return !Files.exists(map)
                || Files.readAllLines(map).stream()
                        .map(line -> line.strip().split(" +", -1))
                        .anyMatch(fields -> Long.parseLong(fields[0]) <= range.first()
                                && Long.parseLong(fields[0]) + Long.parseLong(fields[2])
                                        >= (long) range.first() + range.count());
    }
}
