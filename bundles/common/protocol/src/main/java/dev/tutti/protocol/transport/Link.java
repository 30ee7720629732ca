package dev.tutti.protocol.transport;

import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Keeps a connection to one of the fleet's brokers, on a thread of its own, until it is closed. */
public final class Link implements AutoCloseable {
    private static final Duration FIRST_DELAY = Duration.ofMillis(250);
    private static final Duration LONGEST_DELAY = Duration.ofSeconds(30);

    /** A broker that accepts and then drops its clients must not be dialled at full speed. */
    private static final Duration STABLE = Duration.ofSeconds(60);

    /** Takes the link's events, one at a time. It may block. */
    public interface Sink {
        void accept(LinkEvent event) throws InterruptedException;
    }

    /** Makes one attempt, as {@link Transport#connect} does. */
    public interface Dialler {
        Connection connect(URI broker, Transport.Listener listener) throws IOException, InterruptedException;
    }

    /** Time as the link knows it. */
    interface Timer {
        default long nanos() {
            return System.nanoTime();
        }

        default void sleep(Duration delay) throws InterruptedException {
            Thread.sleep(delay.toMillis());
        }
    }

    private final Timer timer;
    private final Dialler dialler;
    private final List<String> brokers;
    private final Sink sink;
    private final Backoff backoff = new Backoff(FIRST_DELAY, LONGEST_DELAY, new Random());
    private final Thread thread;
    private volatile Relay relay = new Relay();

    /** Starts dialling. */
    public Link(Dialler dialler, List<String> brokers, Sink sink) {
        this(dialler, brokers, sink, new Timer() {});
    }

    Link(Dialler dialler, List<String> brokers, Sink sink, Timer timer) {
        this.timer = timer;
        this.dialler = dialler;
        this.brokers = brokers;
        this.sink = sink;
        thread = new Thread(this::keepConnected, "tutti-link");
        thread.setDaemon(true);
        thread.start();
    }

    /** Ends the connection, and makes another. */
    public void redial(String reason) {
        relay.lost(reason);
    }

    private void keepConnected() {
        try {
            while (true) {
                List<String> reasons = new ArrayList<>();
                for (String broker : brokers) {
                    try {
                        reasons.add(broker + ": " + serve(URI.create(broker)));
                        break;
                    } catch (IOException | RuntimeException e) {
                        reasons.add(broker + ": " + e.getMessage());
                    }
                }
                sink.accept(new LinkEvent.Down(String.join("; ", reasons)));
                timer.sleep(backoff.next());
            }
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    /** Passes on one connection's messages, and returns why it ended. */
    private String serve(URI broker) throws IOException, InterruptedException {
        relay = new Relay();
        try (Connection connection = dialler.connect(broker, relay)) {
            long since = timer.nanos();
            sink.accept(new LinkEvent.Up(connection));
            String reason = relay.loss.take();
            if (timer.nanos() - since > STABLE.toNanos()) {
                backoff.reset();
            }
            return reason;
        }
    }

    private final class Relay implements Transport.Listener {
        private final BlockingQueue<String> loss = new LinkedBlockingQueue<>();

        @Override
        public void received(Message message) {
            pass(new LinkEvent.Received(message));
        }

        @Override
        public void oversized(String topic) {
            pass(new LinkEvent.Oversized(topic));
        }

        private void pass(LinkEvent event) {
            try {
                sink.accept(event);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }

        @Override
        public void lost(String reason) {
            loss.add(reason);
        }
    }

    @Override
    public void close() {
        thread.interrupt();
        // A caller that has been interrupted waits too, or this link's last events could follow its successor's first.
        boolean interrupted = Thread.interrupted();
        try {
            thread.join(2000);
        } catch (InterruptedException e) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
