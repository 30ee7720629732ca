package dev.tutti.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tutti.mqtt.PahoTransport;
import dev.tutti.protocol.transport.Connection;
import dev.tutti.protocol.transport.Message;
import dev.tutti.protocol.transport.Transport;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.awaitility.core.ConditionFactory;

/** A connection whose calls wait for the broker. */
final class Client implements Transport.Listener, AutoCloseable {
    private static final int PATIENCE = 20;

    final BlockingQueue<Message> inbox = new LinkedBlockingQueue<>();
    final List<String> losses = new CopyOnWriteArrayList<>();
    final Connection connection;

    /** Holds back what arrives until it completes. */
    volatile CompletableFuture<Void> gate = CompletableFuture.completedFuture(null);

    Client(Transport.Dial dial) throws IOException, InterruptedException {
        connection = new PahoTransport().connect(dial, this);
    }

    static ConditionFactory eventually() {
        return await().atMost(Duration.ofSeconds(PATIENCE)).pollInterval(Duration.ofMillis(10));
    }

    static void done(Future<?> result) throws Exception {
        result.get(PATIENCE, TimeUnit.SECONDS);
    }

    static Message retained(String topic, String text) {
        return new Message(topic, text.getBytes(UTF_8), true);
    }

    static String text(Message message) {
        return new String(message.payload(), UTF_8);
    }

    void publish(Message message) throws Exception {
        done(connection.publish(message));
    }

    void subscribe(String... filters) throws Exception {
        done(connection.subscribe(List.of(filters)));
    }

    Message next() throws InterruptedException {
        Message message = inbox.poll(PATIENCE, TimeUnit.SECONDS);
        assertThat(message).as("the next message; losses: %s", losses).isNotNull();
        return message;
    }

    /** Subscribes, publishes a marker that the filter matches, and returns all that arrives before the marker. */
    List<Message> view(String filter) throws Exception {
        var unused = connection.subscribe(List.of(filter));
        return until(filter.replaceAll("[+#]", "marker"));
    }

    List<Message> until(String marker) throws Exception {
        publish(new Message(marker, new byte[] {0}, false));
        List<Message> messages = new ArrayList<>();
        for (Message message = next(); !Arrays.equals(message.payload(), new byte[] {0}); message = next()) {
            messages.add(message);
        }
        return messages;
    }

    @Override
    public void received(Message message) {
        gate.join();
        inbox.add(message);
    }

    @Override
    public void lost(String reason) {
        losses.add(reason);
    }

    @Override
    public void close() {
        connection.close();
    }
}
