package dev.tutti.twins.internal.mqtt;

import java.io.EOFException;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Stays connected to whichever broker the settings name, until it is closed. Safe to use from any thread. */
public final class Client {
    public static final int LARGEST_PAYLOAD = 64 << 10;
    private static final long FIRST_RETRY = 100;
    private static final long LONGEST_RETRY = 2_000;

    /** Called on the client's thread, which reads nothing more meanwhile. */
    public interface Listener {
        List<String> filters();

        /** Blocks until it can answer. */
        void prepare() throws InterruptedException;

        /** The subscriptions are in force. */
        void connected();

        void disconnected(String why);

        /** One that is {@code replayed} was retained by the broker, and comes again with each connection. */
        void received(String topic, byte[] payload, boolean replayed);

        void oversized(String topic);
    }

    private final Supplier<Endpoint> endpoint;
    private volatile @Nullable Connection connection;
    private volatile boolean closed;

    public Client(Supplier<Endpoint> endpoint) {
        this.endpoint = endpoint;
    }

    public void start(Listener listener) {
        daemon("tutti-twins-in", () -> run(listener));
    }

    private void run(Listener listener) {
        try {
            listener.prepare();
            for (long pause = FIRST_RETRY; !closed; pause = Math.min(2 * pause, LONGEST_RETRY)) {
                attempt(listener);
                Thread.sleep(pause);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void attempt(Listener listener) {
        Endpoint chosen = endpoint.get();
        try (var next = new Connection()) {
            connection = next;
            if (!closed) {
                next.run(chosen, () -> chosen.equals(endpoint.get()), listener);
            }
        } catch (IOException | RuntimeException e) {
            if (!closed) {
                String why = e instanceof EOFException ? "it has closed the connection" : e.getMessage();
                listener.disconnected(
                        chosen.equals(endpoint.get())
                                ? "the mappers' broker at " + chosen + " cannot be reached: " + why
                                : "the settings for the mappers' broker have changed");
            }
        } finally {
            connection = null;
        }
    }

    /** With no connection it is dropped. One that is {@code assured} has QoS 1, so a broker keeps it for a mapper that is away. */
    public void publish(String topic, byte[] payload, boolean assured) {
        Connection current = connection;
        if (current != null) {
            current.publish(topic, payload, assured);
        }
    }

    /** Returns at once. What has been published is still sent. */
    public void close() {
        closed = true;
        Connection current = connection;
        if (current != null) {
            current.finish();
        }
    }

    static void daemon(String name, Runnable work) {
        var thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
    }
}
