package dev.tutti.agent;

import static java.util.stream.Collectors.joining;

import dev.tutti.protocol.Topic;
import dev.tutti.protocol.transport.Connection;
import dev.tutti.protocol.transport.Message;
import dev.tutti.protocol.transport.Transport;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/** What a crowd has done so far, as words of the form {@code name=number}. Bytes are those of topics and payloads. */
final class Tally {
    private final Map<String, Long> counts = new ConcurrentHashMap<>();
    private final Map<String, Integer> retained = new ConcurrentHashMap<>();

    void add(String name, long amount) {
        counts.merge(name, amount, Long::sum);
    }

    /** An instance is {@code online} from when the broker has given it back its presence until it loses the broker. */
    Transport watching(Transport transport) {
        return (dial, listener) -> {
            var online = new AtomicBoolean();
            return new Counted(transport.connect(dial, new Transport.Listener() {
                @Override
                public void received(Message message) {
                    count("received", message);
                    if (message.topic().equals(dial.will().topic()) && !online.getAndSet(true)) {
                        add("online", 1);
                        add("arrivals", 1);
                    }
                    listener.received(message);
                }

                @Override
                public void lost(String reason) {
                    add("online", online.get() ? -1 : 0);
                    listener.lost(reason);
                }
            }));
        };
    }

    private void count(String way, Message message) {
        add(way, 1);
        add(way + ".bytes", sizeOf(message));
        add(
                way + "."
                        + (Topic.isDirectory(message.topic())
                                ? "directory"
                                : message.topic().split("/", 5)[3]),
                1);
    }

    private static int sizeOf(Message message) {
        return message.topic().length() + message.payload().length;
    }

    @Override
    public String toString() {
        Map<String, Long> all = new TreeMap<>(counts);
        all.put("retained", (long) retained.size());
        return all.entrySet().stream().map(Object::toString).collect(joining(" "));
    }

    private final class Counted implements Connection {
        private final Connection connection;

        Counted(Connection connection) {
            this.connection = connection;
        }

        @Override
        public CompletableFuture<Void> publish(Message message) {
            count("sent", message);
            if (message.retained()) {
                Integer before = retained.put(message.topic(), sizeOf(message));
                add("retained.bytes", sizeOf(message) - (before == null ? 0L : before));
            }
            return connection.publish(message);
        }

        @Override
        public CompletableFuture<Void> subscribe(List<String> filters) {
            add("subscribed", filters.size());
            return connection.subscribe(filters);
        }

        @Override
        public CompletableFuture<Void> unsubscribe(List<String> filters) {
            return connection.unsubscribe(filters);
        }

        @Override
        public void close() {
            connection.close();
        }
    }
}
