package dev.tutti.console.doctor;

import dev.tutti.identity.Address;
import dev.tutti.identity.Instance;
import dev.tutti.mqtt.PahoTransport;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.transport.Connection;
import dev.tutti.protocol.transport.Message;
import dev.tutti.protocol.transport.Transport;
import dev.tutti.protocol.trust.Keyring;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLContext;

/**
 * Logs in, and tries the broker's rules. It leaves no will, and writes only topics of a kind that nobody listens to, so
 * a running agent stays online and sees no clone.
 */
final class Visit {
    private static final String LOGIN = "login";
    private static final String OWN = "own topics";
    private static final String RETAINED = "retained messages";
    private static final String OTHERS = "others' topics";
    private static final String RULES = "have the broker's owner apply the rules.acl of `tutti broker config`: read and"
            + " write tutti/%u/# and tutti/+/%u/#, read tutti/directory/#, and nothing else, with the certificate's CN as %u";

    private final URI url;
    private final SSLContext tls;
    private final Keyring keyring;
    private final Instance self;
    private final Address address;
    private final String token = UUID.randomUUID().toString();
    private boolean heard;

    Visit(URI url, SSLContext tls, Keyring keyring) {
        this.url = url;
        this.tls = tls;
        this.keyring = keyring;
        self = keyring.self();
        address = self.address();
    }

    boolean wasHeard() {
        return heard;
    }

    List<Finding> findings() throws InterruptedException {
        Finding own;
        try (var line = new Line()) {
            own = own(line);
        } catch (IOException e) {
            return List.of(Finding.failed(
                    LOGIN,
                    url + " does not let " + self + " in: " + e.getMessage(),
                    "see the certificate and revocation checks, or ask an admin, whose `tutti org list` shows whether it is still a member. If it is, have the"
                            + " broker's owner run `tutti broker admit` with a new file from `tutti org export`"));
        }
        Finding login = Finding.ok(LOGIN, url + " lets " + self + " in");
        return own.isFailure() ? List.of(login, own) : List.of(login, own, retained(), others());
    }

    private Finding own(Line line) throws InterruptedException {
        try {
            line.send(new Message(topic(address.operators(), address, "out"), new byte[1], false));
            line.readAllOf(List.of(
                    Topic.DIRECTORY, Topic.filter(address, self.name(), address.operators(), Topic.Kind.GRANT, "#")));
            heard = true;
            return Finding.ok(OWN, "it can write to its operators, and read what is sent to it");
        } catch (IOException e) {
            return Finding.failed(OWN, "a message does not get to " + url + " and back: " + e.getMessage(), RULES);
        }
    }

    private Finding retained() throws InterruptedException {
        String topic = topic(address, address, "kept");
        String mend =
                "have the broker's owner allow retained messages, and make room for them, as with `tutti broker run --storage`";
        try (var line = new Line()) {
            line.send(new Message(topic, new byte[1], true));
            try {
                line.readAllOf(List.of(topic));
                return line.topics.contains(topic)
                        ? Finding.ok(RETAINED, "the broker keeps them")
                        : Finding.failed(RETAINED, url + " does not keep them, or sends them late", mend);
            } finally {
                line.send(Message.clearing(topic));
            }
        } catch (IOException e) {
            return Finding.failed(RETAINED, url + " does not take one: " + e.getMessage(), mend);
        }
    }

    /** A refusal ends the connection, so each try has its own. Mosquitto takes any subscription, and then sends nothing. */
    private Finding others() throws InterruptedException {
        Address operators = address.operators();
        var nobody = new Address("doctor-" + token, address.organisation());
        List<String> theirs = List.of(
                String.join(
                        "/",
                        "tutti",
                        address.admins().toString(),
                        operators.toString(),
                        Topic.Kind.REGISTER.toString()),
                String.join("/", "tutti", operators.toString(), operators.toString(), Topic.Kind.RECORD.toString()));
        try (var writer = new Line();
                var reader = new Line()) {
            boolean writes = isAllowed(() -> writer.send(new Message(topic(nobody, nobody, "in"), new byte[1], false)));
            boolean reads = isAllowed(() -> reader.readAllOf(
                            theirs.stream().map(each -> each + "/#").toList()))
                    && reader.topics.stream().anyMatch(topic -> theirs.stream().anyMatch(topic::startsWith));
            return writes || reads
                    ? Finding.failed(
                            OTHERS,
                            url + " lets it " + (writes && reads ? "read and write" : writes ? "write" : "read")
                                    + " them. Messages stay sealed and signed, but any member can watch or disturb the others",
                            RULES)
                    : Finding.ok(OTHERS, "the broker keeps it out of them");
        } catch (IOException e) {
            return Finding.warning(OTHERS, "they could not be tried: " + e.getMessage(), "run the doctor again");
        }
    }

    private interface Attempt {
        void run() throws IOException, InterruptedException;
    }

    /** Silence is no refusal, and is thrown. */
    private static boolean isAllowed(Attempt attempt) throws IOException, InterruptedException {
        try {
            attempt.run();
            return true;
        } catch (IOException e) {
            if (e.getCause() instanceof TimeoutException) {
                throw e;
            }
            return false;
        }
    }

    private String topic(Address to, Address from, String key) {
        return String.join(
                "/", "tutti", to.toString(), from.toString(), "doctor", self.name(), self.name(), token, key);
    }

    /** One connection. */
    private final class Line implements Transport.Listener, AutoCloseable {
        final Set<String> topics = ConcurrentHashMap.newKeySet();
        private final String mark = topic(address, address, UUID.randomUUID().toString());
        private final CompletableFuture<Boolean> marked = new CompletableFuture<>();
        private final Connection connection;

        Line() throws IOException, InterruptedException {
            connection = Errand.briefly(() -> new PahoTransport().connect(new Transport.Dial(url, tls, null), this));
        }

        void send(Message message) throws IOException, InterruptedException {
            await(connection.publish(message));
        }

        /** A message of its own comes back after all that the broker keeps for the filters. */
        void readAllOf(List<String> filters) throws IOException, InterruptedException {
            await(connection.subscribe(filters));
            await(connection.subscribe(List.of(mark)));
            send(new Message(mark, new byte[1], false));
            await(marked);
        }

        private void await(CompletableFuture<?> answer) throws IOException, InterruptedException {
            try {
                answer.get(Errand.PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
            } catch (ExecutionException e) {
                throw new IOException(
                        e.getCause() == null ? e.toString() : e.getCause().getMessage(), e);
            } catch (TimeoutException e) {
                throw new IOException("no answer within " + Errand.PATIENCE.toSeconds() + " s", e);
            }
        }

        @Override
        public void received(Message message) {
            topics.add(message.topic());
            try {
                if (message.topic().equals(mark)) {
                    marked.complete(true);
                } else {
                    keyring.hear(message);
                }
            } catch (IOException | IllegalArgumentException noNews) {
                // Only directories and grants are of interest, and the rest stays sealed.
            }
        }

        @Override
        public void lost(String reason) {
            marked.completeExceptionally(new IOException(reason));
        }

        @Override
        public void close() {
            connection.close();
        }
    }
}
