package dev.tutti.client.session;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tutti.client.RefusedException;
import dev.tutti.identity.Address;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Identity;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Role;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Stamp;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.transport.Connection;
import dev.tutti.protocol.transport.LinkEvent;
import dev.tutti.protocol.transport.Message;
import dev.tutti.protocol.trust.Keyring;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An operator's conversation with the broker, on the caller's thread. Messages are handled only while the caller
 * waits. A lost connection is ridden out: subscriptions are made again, and what was not acknowledged is sent again.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failure ends the connection.
public final class Session implements AutoCloseable {
    public static final long FOREVER = Long.MAX_VALUE / 2;

    private static final long FIRST_CONNECTION_WITHIN = 4_000;
    private static final long MARK_AGAIN_AFTER = 5_000;
    private static final int IN_FLIGHT = 16;
    private static final String MARK = "mark";

    /** Takes the messages of one kind. One that it throws on is dropped. */
    public interface Reader {
        void read(Topic topic, Message message) throws IOException;
    }

    /** The same for those that have been opened. */
    public interface LetterReader {
        void read(Letter letter) throws IOException;
    }

    /** Something to wait for. It is asked again after each message. */
    public interface Condition {
        boolean holds() throws IOException, InterruptedException;
    }

    /** Makes a message when it is about to be sent, so that a large upload is never in memory as a whole. */
    public interface Outgoing {
        Message make() throws IOException;
    }

    private final Line line;
    private final Keyring keyring;
    private final Random random;
    private final long deadline;
    private final Readers readers = new Readers();
    private final Widening widening = new Widening();
    private final Set<String> filters = new LinkedHashSet<>();
    private final Set<String> unsynced = new LinkedHashSet<>();
    private final Map<String, String> marks = new HashMap<>();
    private final List<Runnable> onConnect = new ArrayList<>();
    private final List<Runnable> afterReading = new ArrayList<>();
    private final Batches batches = new Batches(this);
    private final List<Runnable> onLoss = new ArrayList<>();
    private @Nullable Connection connection;
    private @Nullable Logbook logbook;
    private String lastLoss = "";
    private volatile String lastDrop = "";
    private boolean patient;

    /** No wait goes on past {@code timeout}, if there is one. */
    public Session(Line line, Keyring keyring, Random random, @Nullable Duration timeout) {
        this.line = line;
        this.keyring = keyring;
        this.random = random;
        deadline = timeout == null ? FOREVER : line.millis() + timeout.toMillis();
    }

    public Instance self() {
        return keyring.self();
    }

    public Keyring keyring() {
        return keyring;
    }

    /** Says where the organisation's records are. Call it before anything is done that the audit trail is to have. */
    public void keepLogbookIn(Disk disk, Path folder) {
        logbook = new Logbook(this, disk, folder);
    }

    public Logbook logbook() {
        return requireNonNull(logbook);
    }

    /** Seals messages to an address. */
    public String keyOf(Address address) throws RefusedException {
        String key = keyring.keyOf(address);
        if (key != null) {
            return key;
        }
        String organisation = address.organisation();
        if (!keyring.fleet().organisations().containsKey(organisation)) {
            throw new RefusedException("there is no organisation '" + organisation + "' in the fleet, which has: "
                    + String.join(", ", keyring.fleet().organisations().keySet()));
        }
        List<Address> agents = keyring.directories().agentsOf(organisation);
        throw new RefusedException("there is no agent " + address + "; "
                + (agents.isEmpty()
                        ? organisation + " has enrolled none, or has not been online since"
                        : "the agents are: "
                                + agents.stream().map(Address::toString).collect(joining(", "))));
    }

    /** Seals a letter to its whole address, for the broker to keep. */
    public Message retained(Letter letter) throws RefusedException {
        return keyring.retained(letter, keyOf(letter.topic().to()));
    }

    /** Agents check this too. Here it saves a wait for nothing. */
    public void require(Role role) throws RefusedException {
        if (!keyring.identity().has(role)) {
            throw new RefusedException(self() + " does not have the role '" + role + "'; an admin can give it");
        }
    }

    public Line line() {
        return line;
    }

    public @Nullable Connection connection() {
        return connection;
    }

    /** Why there is no connection. */
    public String lastLoss() {
        return lastLoss;
    }

    /** Why the last message that could not be read was dropped, or nothing. */
    public String lastDrop() {
        return lastDrop;
    }

    public String newName() {
        return HexFormat.of().toHexDigits(random.nextLong());
    }

    public Letter letter(Address to, String toInstance, Topic.Kind kind, String key, Record document) {
        return new Letter(new Topic(to, toInstance, self(), kind, key), Stamp.NONE, document);
    }

    /** Waits for a broker that is down, as it does anyway for one that goes down. */
    public void bePatient() {
        patient = true;
    }

    /** Returns what stops the reader again. */
    public Runnable read(Topic.Kind kind, Reader reader) {
        return readers.add(kind, null, reader);
    }

    /** For the rest of the session, and only what is about one deployment or job. */
    public void read(Topic.Kind kind, DeploymentId id, Reader reader) {
        readers.add(kind, id, reader);
    }

    /** For what comes in crowds: those that have come together are opened together. With no id, of all. */
    public void readLetters(Topic.Kind kind, @Nullable DeploymentId id, Predicate<Topic> wanted, LetterReader reader) {
        readers.add(kind, id, (topic, message) -> {
            if (wanted.test(topic)) {
                batches.add(message, reader);
            }
        });
    }

    /** Runs on each new connection, before the broker's retained messages come again. */
    public void onConnect(Runnable action) {
        onConnect.add(action);
    }

    /** Runs once all that has come so far has been handed to the readers, and before anything is judged by it. */
    void afterReading(Runnable action) {
        afterReading.add(action);
    }

    /** Runs whenever the connection ends, or cannot be made. */
    public void onLoss(Runnable action) {
        onLoss.add(action);
    }

    /** Subscribes for the rest of the session. The filter ends in '#', and matches something that this may write. */
    public void subscribe(String wanted) {
        String filter = widening.filterFor(wanted);
        if (filter != null) {
            filters.add(filter);
            unsynced.add(filter);
            // An earlier mark would come ahead of what the broker is about to send again.
            marks.values().removeIf(filter::equals);
            if (connection != null) {
                connection.subscribe(List.of(filter));
                mark(connection, filter);
            }
        }
    }

    public boolean isSynced() {
        return connection != null && unsynced.isEmpty();
    }

    /** Waits until all that the broker keeps for the subscriptions has been read. */
    public void sync() throws IOException, InterruptedException {
        while (!await("the broker", MARK_AGAIN_AFTER, this::isSynced)) {
            Connection current = connection;
            if (current != null) {
                unsynced.forEach(filter -> mark(current, filter));
            }
        }
        if (keyring.directories().shutsOut(keyring.identity())) {
            throw new RefusedException(self() + " has been shut out");
        } else if (!filters.isEmpty()) {
            keyring.unpublished().forEach(this::tell);
        }
    }

    /** Waits until all has been read that the broker has taken so far for one of the subscriptions. */
    public void readBack(String filter) throws IOException, InterruptedException {
        unsynced.add(filter);
        if (connection != null) {
            mark(connection, filter);
        }
        sync();
    }

    /** MQTT does not say where retained messages end. A message of our own on the same filter comes after them. */
    private void mark(Connection current, String filter) {
        String[] levels = filter.split("/", -1);
        String[] own = {"", self().address().toString(), self().address().toString(), "", Instance.ALL, self().name()};
        for (int level = 0; level < levels.length; level++) {
            if (levels[level].equals("+") || levels[level].equals("#")) {
                levels[level] = level < own.length ? own[level] : MARK;
            }
        }
        String token = MARK + newName();
        marks.put(token, filter);
        current.publish(new Message(String.join("/", levels), token.getBytes(US_ASCII), false));
    }

    /** Sends now if there is a connection, and else not at all. */
    public void tell(Message message) {
        if (connection != null) {
            connection.publish(message);
        }
    }

    /** Sends in order, and returns once the broker has them all. */
    public void publish(List<Outgoing> messages) throws IOException, InterruptedException {
        int acknowledged = 0;
        while (acknowledged < messages.size()) {
            await("the broker", FOREVER, () -> connection != null);
            Connection current = requireNonNull(connection);
            Deque<CompletableFuture<Void>> sent = new ArrayDeque<>();
            while (current.equals(connection) && acknowledged < messages.size()) {
                while (sent.size() < IN_FLIGHT && acknowledged + sent.size() < messages.size()) {
                    sent.add(current.publish(
                            messages.get(acknowledged + sent.size()).make()));
                }
                CompletableFuture<Void> first = sent.pop();
                first.whenComplete((done, failure) -> line.nudge());
                BooleanSupplier accepted = () -> first.isDone() && !first.isCompletedExceptionally();
                await("the broker", FOREVER, () -> accepted.getAsBoolean() || !current.equals(connection));
                acknowledged += accepted.getAsBoolean() ? 1 : 0;
            }
        }
    }

    /**
     * Handles messages until a condition holds, and returns whether it came to that within so long.
     *
     * @throws TimeIsUpException when the session's own time has run out
     */
    public boolean await(String what, long millis, Condition condition) throws IOException, InterruptedException {
        long until = line.millis() + millis;
        for (finishReading(); !condition.holds(); finishReading()) {
            long now = line.millis();
            if (now >= deadline) {
                throw new TimeIsUpException(
                        connection == null && !lastLoss.isEmpty() ? "the broker: " + lastLoss : what);
            } else if (!patient && !lastLoss.isEmpty() && now >= FIRST_CONNECTION_WITHIN) {
                throw new UnreachableException(lastLoss);
            } else if (now >= until) {
                return false;
            }
            long wait = Math.min(Math.min(until, deadline) - now, patient ? FOREVER : 250);
            for (LinkEvent event = line.next(wait); event != null; event = line.next(0)) {
                handle(event);
            }
        }
        return true;
    }

    /** Where threads take turns, another one may have left off in the middle. */
    private void finishReading() {
        afterReading.forEach(Runnable::run);
        batches.deliver();
    }

    private void handle(LinkEvent event) {
        if (event instanceof LinkEvent.Up up) {
            connection = up.connection();
            patient = true;
            marks.clear();
            onConnect.forEach(Runnable::run);
            unsynced.addAll(filters);
            // These get no mark, which every agent would hear. The broker sends what it has for them first.
            up.connection().subscribe(keyring.connected());
            if (!filters.isEmpty()) {
                up.connection().subscribe(List.copyOf(filters));
                unsynced.forEach(filter -> mark(up.connection(), filter));
            }
        } else if (event instanceof LinkEvent.Down down) {
            connection = null;
            lastLoss = down.reason();
            onLoss.forEach(Runnable::run);
        } else if (event instanceof LinkEvent.Received received) {
            widening.messageHasCome();
            receive(received.message());
        }
    }

    private void receive(Message message) {
        byte[] payload = message.payload();
        String start = new String(payload, 0, Math.min(payload.length, 32), US_ASCII);
        if (start.startsWith(MARK)) {
            unsynced.remove(marks.remove(start));
        } else if (payload.length > 0) {
            try {
                keyring.hear(message);
                if (!Topic.isDirectory(message.topic())) {
                    hand(Topic.parse(message.topic()), message);
                }
            } catch (IOException | RuntimeException e) {
                drop(message, e);
            }
        }
    }

    /** Safe to call from any thread. */
    void drop(Message message, Exception cause) {
        lastDrop = "dropped a message on " + message.topic() + ": " + cause.getMessage();
    }

    private void hand(Topic topic, Message message) throws IOException {
        Address from = topic.from().address();
        boolean entitled = switch (topic.kind()) {
            case CHUNK, REPORT, REPLY, OUTCOME, AUDIT -> true;
            case FACTS -> from.isAgent() && topic.to().equals(self().address());
            case HEAD, CATALOGUE ->
                from.equals(self().address())
                        ? isGoodForAgents(message)
                        : topic.to().equals(self().address());
            case CLEARANCE -> from.equals(self().address()) && isGoodForAgents(message);
            // A recipient can write on the topics of what is sent to it.
            case VERDICT, GRANT -> from.equals(self().address()) && keyring.colleagueBehind(message) != null;
            case JOB -> from.isOperators() && topic.to().equals(self().address());
            case APPLICATION -> from.isBootstrap() && from.operators().equals(self().address());
            case PRESENCE -> from.isAgent() && from.operators().equals(self().address());
            default -> from.equals(self().address());
        };
        for (Reader reader : entitled ? readers.of(topic) : List.<Reader>of()) {
            reader.read(topic, message);
        }
    }

    /** Any other head counts as missing, and is published again. */
    private boolean isGoodForAgents(Message head) {
        Identity sender = keyring.colleagueBehind(head);
        return sender != null && keyring.directories().admits(sender, head.payload());
    }

    @Override
    public void close() {
        line.close();
    }
}
