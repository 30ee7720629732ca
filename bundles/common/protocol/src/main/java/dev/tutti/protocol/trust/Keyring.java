package dev.tutti.protocol.trust;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tutti.identity.Address;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Identity;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Keys;
import dev.tutti.protocol.Envelopes;
import dev.tutti.protocol.JoseEnvelopes;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.transport.Message;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One instance's keys and its knowledge of everyone else's, kept up to date from the broker. It opens nothing from
 * someone who has been shut out. Safe to call from several threads.
 */
public final class Keyring implements Envelopes {
    public static final String GRANT_FILE = "grant.json";

    /** The mathematics, which a simulation leaves out. */
    public interface Cipher {
        Envelopes of(Credentials credentials) throws GeneralSecurityException;
    }

    /** Where what is learned is kept. */
    public record Store(Disk disk, Path directories, Path grant, Consumer<String> log) {}

    private final Credentials enrolled;
    private final Instance self;
    private final String keyId;
    private final Function<Fleet, Cipher> ciphers;
    private final Store store;
    private final Set<String> onBroker = new HashSet<>();
    private volatile Fleet fleet;
    private Cipher cipher;
    private volatile Directories directories;
    private @Nullable Holdings holdings;

    public Keyring(Credentials enrolled, Fleet fleet, Directories known, Cipher cipher, Store store)
            throws IOException {
        this(enrolled, fleet, known, store, any -> cipher);
    }

    private Keyring(Credentials enrolled, Fleet fleet, Directories known, Store store, Function<Fleet, Cipher> ciphers)
            throws IOException {
        this.enrolled = enrolled;
        this.fleet = fleet;
        this.ciphers = ciphers;
        cipher = ciphers.apply(fleet);
        this.store = store;
        self = enrolled.instance();
        keyId = Keys.idOf(enrolled.signing().keys().publicKey());
        directories = known.withThoseIn(store.directories());
    }

    public Keyring(Credentials enrolled, Fleet fleet, Directories known, Store store) throws IOException {
        this(enrolled, fleet, known, store, trusted -> credentials -> new JoseEnvelopes(credentials, trusted));
    }

    /** That of the agent whose folder this is. It writes only to the state folder in it. */
    public static Keyring ofAgent(Path home, Consumer<String> log) throws IOException {
        Path state = home.resolve("state");
        return new Keyring(
                Credentials.readFrom(home),
                Fleet.readFrom(home),
                Directories.NONE.withThoseIn(home.resolve(Directories.FILE)),
                new Store(Disk.REAL, state.resolve(Directories.FILE), state.resolve(GRANT_FILE), log));
    }

    /** Made at first use, which a command leaves to the thread that dials. */
    private synchronized Holdings holdings() {
        try {
            holdings = holdings != null
                    ? holdings
                    : Holdings.of(enrolled, cipher).afterThoseIn(store.grant(), directories, fleet, cipher);
            return holdings;
        } catch (GeneralSecurityException e) {
            throw new IllegalArgumentException("the credentials cannot be used: " + e.getMessage(), e);
        }
    }

    public Instance self() {
        return self;
    }

    public Fleet fleet() {
        return fleet;
    }

    /** Trusts another fleet's roots from now on. A link that is up stays with the broker that it has. */
    public synchronized void use(Fleet next) {
        fleet = next;
        cipher = ciphers.apply(next);
        if (holdings != null) {
            try {
                holdings = new Holdings(holdings.credentials(), cipher.of(holdings.credentials()), holdings.grants());
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException("credentials that were in use cannot be used", e);
            }
        }
    }

    /** Another object after each grant. */
    public Credentials credentials() {
        return holdings().credentials();
    }

    public Map<String, Grant.Secret> secrets() {
        return holdings().secrets(directories);
    }

    public Directories directories() {
        return directories;
    }

    /** Seals messages to this instance alone. */
    public String ownKey() {
        return enrolled.own().publicKey();
    }

    /** Seals messages to an address. Null until its organisation's directory is here. */
    public @Nullable String keyOf(Address address) {
        Directory.Epoch epoch = directories.epochOf(address);
        return epoch == null ? null : epoch.key();
    }

    /** Whether its own key has been revoked, which no renewal mends. */
    public boolean isRevoked() {
        return directories.revokes(self.address().organisation(), keyId);
    }

    /** Whether others seal to a key of its address that has not been granted to it. */
    public boolean isBehind() {
        String newest = keyOf(self.address());
        return credentials().shared().stream()
                .noneMatch(keys -> keys.publicKey().equals(newest));
    }

    @Override
    public Identity identity() {
        return holdings().envelopes().identity();
    }

    @Override
    public byte[] seal(Letter letter, String recipientKey) {
        return holdings().envelopes().seal(letter, recipientKey);
    }

    @Override
    public Letter open(Message message) throws IOException {
        Letter letter = holdings().envelopes().open(message);
        if (letter.topic().from().address().isBootstrap() && letter.topic().kind() != Topic.Kind.APPLICATION) {
            throw new IOException(letter.signer().name() + " may only apply for enrolment");
        }
        // A chunk proves itself by its digest, whoever has put it there.
        if (letter.topic().kind() != Topic.Kind.CHUNK && !directories.admits(letter.signer(), message.payload())) {
            throw new IOException(letter.signer().name() + " has been shut out");
        }
        return letter;
    }

    @Override
    public @Nullable Identity colleagueBehind(Message message) {
        return holdings().envelopes().colleagueBehind(message);
    }

    /** What a new connection subscribes to before all else, since all else depends on it. */
    public synchronized List<String> connected() {
        onBroker.clear();
        return List.of(
                Topic.DIRECTORY,
                Topic.filter(self.address(), self.name(), self.address().operators(), Topic.Kind.GRANT, "#"));
    }

    /** The directories that the broker has not shown on this connection. The caller publishes them. */
    public synchronized List<Message> unpublished() {
        return directories.all().stream()
                .filter(each -> onBroker.add(each.jws()))
                .map(each -> each.messageFrom(self.address()))
                .toList();
    }

    /** Takes a directory or a grant, and returns whether the message was one. */
    public synchronized boolean hear(Message message) throws IOException {
        if (Topic.isDirectory(message.topic())) {
            String jws = new String(message.payload(), US_ASCII);
            if (!holds(jws)) {
                learn(SignedDirectory.verify(jws, fleet));
            }
            if (holds(jws)) {
                onBroker.add(jws);
            }
            return true;
        }
        Topic topic = Topic.parse(message.topic());
        boolean granted = topic.kind() == Topic.Kind.GRANT
                && topic.to().equals(self.address())
                && topic.toInstance().equals(self.name());
        if (granted) {
            take(message);
        }
        return granted;
    }

    private boolean holds(String jws) {
        return directories.all().stream().anyMatch(each -> each.jws().equals(jws));
    }

    public synchronized void learn(SignedDirectory directory) throws IOException {
        Directories more = directories.with(directory);
        if (!more.equals(directories)) {
            directories = more;
            onBroker.removeIf(jws -> !holds(jws));
            keep(() -> more.writeTo(store.disk(), store.directories()));
        }
    }

    /** An older grant never replaces a newer, unless the newer one's grantor has been shut out. */
    synchronized void take(Message grant) throws IOException {
        Holdings now = holdings();
        if (now.has(grant)) {
            return;
        }
        try {
            Holdings.Given given = now.read(open(grant), grant, fleet);
            if (now.givesWayTo(given, directories)) {
                Holdings next = now.after(given, directories, fleet, cipher);
                holdings = next;
                keep(() -> next.writeTo(store.disk(), store.grant()));
            }
        } catch (GeneralSecurityException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private interface Write {
        void run() throws IOException;
    }

    /** A full disk must not keep a revocation from taking effect. */
    private void keep(Write write) {
        try {
            // A server has several keyrings on the same files, and all hear the same news at once.
            synchronized (Keyring.class) {
                write.run();
            }
        } catch (IOException e) {
            store.log().accept("cannot keep what it has learned of the fleet's keys: " + e.getMessage());
        }
    }
}
