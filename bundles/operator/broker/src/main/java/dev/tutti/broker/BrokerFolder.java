package dev.tutti.broker;

import dev.tutti.client.Locks;
import dev.tutti.client.RefusedException;
import dev.tutti.client.enrolment.Card;
import dev.tutti.client.enrolment.Certificates;
import dev.tutti.identity.Certified;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Keys;
import dev.tutti.protocol.trust.Directories;
import dev.tutti.protocol.trust.SignedDirectory;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A broker's keys and fleet, as its owner changes them. A broker that runs from the folder takes the changes up. */
public record BrokerFolder(Path folder) {
    public static final String ROOT = "root.json";
    private static final Duration RENEW_AHEAD = Duration.ofDays(365);

    public static BrokerFolder open(Path folder) throws IOException {
        if (!Files.exists(folder.resolve(BrokerSettings.FILE))) {
            throw new RefusedException(folder + " is no broker's folder; make one with `tutti broker init`");
        }
        return new BrokerFolder(folder.toAbsolutePath());
    }

    /** Makes the broker's own root, and a fleet with no organisation yet. */
    public static BrokerFolder create(Path folder, List<String> urls, @Nullable String bind) throws IOException {
        BrokerUrls.parse(urls);
        if (Files.exists(folder.resolve(BrokerSettings.FILE))) {
            throw new RefusedException(folder + " is a broker's folder already; to give it other URLs, pass --update");
        } else if (Stream.of(ROOT, Fleet.FILE).map(folder::resolve).anyMatch(Files::exists)) {
            throw new RefusedException(
                    folder + " holds a " + ROOT + " or " + Fleet.FILE + " already; name an empty folder");
        }
        checkBind(bind);
        Certified root = Certificates.root("broker");
        Disk.REAL.replace(folder.resolve(ROOT), Json.write(root));
        new Fleet(urls, root.chain().get(0), Map.of()).writeTo(folder);
        var created = new BrokerFolder(folder.toAbsolutePath());
        created.move(urls, bind);
        return created;
    }

    /** Gives the broker other URLs, and a certificate for them. Its root and its organisations stay. */
    public void move(List<String> texts, @Nullable String bind) throws IOException {
        BrokerUrls urls = BrokerUrls.parse(texts);
        checkBind(bind);
        if (Pairing.readFrom(folder).isPresent()) {
            throw new RefusedException(folder + " is a node of a pair; delete its " + Pairing.FILE
                    + ", update it, and then run `tutti broker pair` again");
        }
        Closeable lock = Locks.on(folder);
        try (lock) {
            Fleet fleet = fleet();
            Certified server = certify(urls);
            new Fleet(texts, fleet.brokerRoot(), fleet.organisations()).writeTo(folder);
            new BrokerSettings(
                            bind != null ? bind : urls.usualBind(),
                            urls.portOf("mqtts").or(() -> urls.portOf("wss")).orElseThrow(),
                            urls.portOf("wss").orElse(null),
                            server)
                    .writeTo(folder);
        }
    }

    /**
     * Makes a folder for a second node, which takes the place of any earlier one.
     *
     * @param bridge where the nodes dial each other, this one's URL first; none for the usual
     */
    public BrokerFolder pair(Path second, List<String> urls, @Nullable String bind, List<String> bridge)
            throws IOException {
        checkBind(bind);
        if (Files.isRegularFile(second) || !Disk.list(second).isEmpty()) {
            throw new RefusedException(second + " is not empty; name a new folder for the other node");
        }
        Closeable lock = Locks.on(folder);
        try (lock) {
            Fleet fleet = fleet();
            Optional<Pairing> earlier = Pairing.readFrom(folder);
            int node = earlier.map(Pairing::node).orElse(1);
            List<String> own = earlier.map(Pairing::urls).orElse(fleet.brokers());
            List<String> ends = BrokerUrls.parse(own).bridgeTo(BrokerUrls.parse(urls), bridge);
            for (String name : List.of(ROOT, Fleet.FILE, Admissions.FROM_CARDS, Directories.FILE)) {
                if (name.equals(ROOT) || Files.exists(folder.resolve(name))) {
                    Disk.REAL.replace(second.resolve(name), Files.readAllBytes(folder.resolve(name)));
                }
            }
            var other = new BrokerFolder(second.toAbsolutePath());
            other.move(urls, bind);
            var both = new Fleet(
                    (node == 1 ? Stream.of(own, urls) : Stream.of(urls, own))
                            .flatMap(List::stream)
                            .toList(),
                    fleet.brokerRoot(),
                    fleet.organisations());
            var pairing = new Pairing(node, own, Certificates.root("pair"), ends.get(0), ends.get(1));
            new Pairing(pairing.other(), urls, pairing.root(), ends.get(1), ends.get(0)).writeTo(second);
            both.writeTo(second);
            Disk.REAL.replace(second.resolve(Pairing.UNCOPIED), new byte[0]);
            Disk.REAL.delete(folder.resolve(Pairing.UNCOPIED));
            pairing.writeTo(folder);
            both.writeTo(folder);
            return other;
        }
    }

    /** For the ways to run a broker that would leave the two nodes apart. */
    public void refuseIfPaired() throws IOException {
        if (Pairing.readFrom(folder).isPresent()) {
            throw new RefusedException(folder
                    + " is a node of a pair, which only `tutti broker run --mosquitto` keeps in step with the other");
        }
    }

    private static void checkBind(@Nullable String bind) throws RefusedException {
        if (bind != null && !bind.matches("[\\w.-]+|[0-9a-fA-F.]*(:[0-9a-fA-F.]*){2,}")) {
            throw new RefusedException(
                    "--bind takes an address with no port, such as 0.0.0.0 or ::, and not '" + bind + "'");
        }
    }

    private Certified certify(BrokerUrls urls) throws IOException {
        return Certificates.broker(Json.read(Certified.class, folder.resolve(ROOT)), urls.hosts());
    }

    public Fleet fleet() throws IOException {
        return Fleet.readFrom(folder);
    }

    public Path fleetFile() {
        return folder.resolve(Fleet.FILE);
    }

    public BrokerSettings settings() throws IOException {
        return BrokerSettings.readFrom(folder);
    }

    /** Takes all of the cards or none. That of a known organisation brings its newer revocations. */
    public void admit(List<Card> cards) throws IOException {
        Closeable lock = Locks.on(folder);
        try (lock) {
            Fleet fleet = fleet();
            Directories directories = fromCards();
            for (Card card : cards) {
                checkName(card, fleet);
                Map<String, String> roots = new TreeMap<>(fleet.organisations());
                roots.put(card.organisation(), card.root());
                fleet = new Fleet(fleet.brokers(), fleet.brokerRoot(), roots);
                for (SignedDirectory each : card.verified()) {
                    directories = directories.with(each);
                }
            }
            // First, so that nobody who is revoked is let in meanwhile.
            directories.writeTo(Disk.REAL, folder.resolve(Admissions.FROM_CARDS));
            fleet.writeTo(folder);
        }
    }

    /** X.509 compares names without regard to case, and so do people. */
    private void checkName(Card card, Fleet fleet) throws RefusedException {
        for (Map.Entry<String, String> known : fleet.organisations().entrySet()) {
            if (known.getKey().equalsIgnoreCase(card.organisation())
                    && !known.getValue().equals(card.root())) {
                throw new RefusedException("the name " + known.getKey() + " belongs to the root "
                        + Fleet.fingerprintOf(known.getValue()) + ", and this card has "
                        + Fleet.fingerprintOf(card.root())
                        + "; have its sender choose another name, or run `tutti broker expel` first");
            }
        }
    }

    public void expel(String organisation) throws IOException {
        Closeable lock = Locks.on(folder);
        try (lock) {
            Fleet fleet = fleet();
            Map<String, String> roots = new TreeMap<>(fleet.organisations());
            if (roots.remove(organisation) == null) {
                throw new RefusedException("there is no organisation '" + organisation + "' in the fleet, which has: "
                        + (roots.isEmpty() ? "none" : String.join(", ", roots.keySet())));
            }
            new Fleet(fleet.brokers(), fleet.brokerRoot(), roots).writeTo(folder);
            var rest = fromCards().all().stream()
                    .filter(each -> !each.organisation().equals(organisation));
            Disk.REAL.replace(folder.resolve(Admissions.FROM_CARDS), Json.write(new Directories.Stored(rest.toList())));
        }
    }

    private Directories fromCards() throws IOException {
        return Directories.NONE.withThoseIn(folder.resolve(Admissions.FROM_CARDS));
    }

    /** Gives the broker a new certificate in the last year of its own, and returns whether it has. */
    public boolean renewIfDue(Instant now) throws IOException {
        Closeable lock = Locks.on(folder);
        try (lock) {
            BrokerSettings old = settings();
            Instant end = Keys.decodeCertificate(old.server().chain().get(0))
                    .getNotAfter()
                    .toInstant();
            if (now.plus(RENEW_AHEAD).isBefore(end)) {
                return false;
            }
            new BrokerSettings(
                            old.bind(), old.port(), old.webSocketPort(), certify(BrokerUrls.parse(fleet().brokers())))
                    .writeTo(folder);
            return true;
        } catch (GeneralSecurityException e) {
            throw new IOException(folder.resolve(BrokerSettings.FILE) + " is damaged: " + e.getMessage(), e);
        }
    }

    /** Keeps a second broker out of the folder, until the result is closed or this process ends. */
    public Closeable occupy() throws IOException {
        FileChannel file =
                FileChannel.open(folder.resolve("running"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (file.tryLock() == null) {
            file.close();
            throw new RefusedException("a broker is running from " + folder + " already");
        }
        return file;
    }
}
