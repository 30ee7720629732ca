package dev.tutti.client.session;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.client.Home;
import dev.tutti.identity.Fleet;
import dev.tutti.protocol.transport.Connection;
import dev.tutti.protocol.transport.LinkEvent;
import dev.tutti.protocol.transport.Message;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SessionTest {
    @Test
    void readingBackPartOfAWideSubscriptionLosesNoTimeToANewConnection(@TempDir Path folder) throws Exception {
        var home = new Home(folder);
        String root = home.found("org", "admin").issuer().root();
        home.join(new Fleet(List.of("mqtts://broker.example.org"), root, Map.of("org", root)));
        var line = new Echo();
        try (var session = new Session(line, home.keyringOf("org"), new Random(1), null)) {
            session.subscribe("tutti/operators@org/operators@org/record/+/+/#");
            line.events.add(new LinkEvent.Up(line));

            session.readBack("tutti/operators@org/operators@org/record/+/+/app@org/#");
        }
        assertThat(line.waited).isZero();
    }

    /** Sends everything back at once. Its time passes only in waiting. */
    private static final class Echo implements Line, Connection {
        final Queue<LinkEvent> events = new ArrayDeque<>();
        long waited;

        @Override
        public LinkEvent next(long millis) {
            waited += events.isEmpty() ? millis : 0;
            return events.poll();
        }

        @Override
        public CompletableFuture<Void> publish(Message message) {
            events.add(new LinkEvent.Received(message));
            return completedFuture(null);
        }

        @Override
        public CompletableFuture<Void> subscribe(List<String> filters) {
            return completedFuture(null);
        }

        @Override
        public CompletableFuture<Void> unsubscribe(List<String> filters) {
            return completedFuture(null);
        }

        @Override
        public long millis() {
            return waited;
        }

        @Override
        public Instant date() {
            return Instant.now();
        }

        @Override
        public void nudge() {}

        @Override
        public void close() {}
    }
}
