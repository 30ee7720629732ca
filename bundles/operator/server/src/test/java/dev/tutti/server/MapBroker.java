package dev.tutti.server;

import dev.tutti.protocol.transport.Connection;
import dev.tutti.protocol.transport.Message;
import dev.tutti.protocol.transport.Transport;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A broker in memory, which lets everyone do everything. */
public final class MapBroker implements Transport {
    private final Map<String, Message> retained = new HashMap<>();
    private final List<Client> clients = new ArrayList<>();

    public synchronized int connections() {
        return clients.size();
    }

    public synchronized void take(Message message) {
        if (message.retained()) {
            retained.put(message.topic(), message);
        }
        clients.forEach(client -> client.offer(message, client.filters));
    }

    @Override
    public synchronized Connection connect(Dial dial, Listener listener) {
        var client = new Client(listener);
        clients.add(client);
        return client;
    }

    private CompletableFuture<Void> done(Runnable action) {
        synchronized (this) {
            action.run();
        }
        return CompletableFuture.completedFuture(null);
    }

    private final class Client implements Connection {
        private final Listener listener;
        private final List<String> filters = new ArrayList<>();

        Client(Listener listener) {
            this.listener = listener;
        }

        void offer(Message message, List<String> wanted) {
            if (wanted.stream()
                    .anyMatch(filter ->
                            message.topic().matches(filter.replace("+", "[^/]+").replace("/#", "(/.*)?")))) {
                listener.received(message);
            }
        }

        @Override
        public CompletableFuture<Void> publish(Message message) {
            return done(() -> take(message));
        }

        @Override
        public CompletableFuture<Void> subscribe(List<String> more) {
            return done(() -> {
                filters.addAll(more);
                retained.values().forEach(message -> offer(message, more));
            });
        }

        @Override
        public CompletableFuture<Void> unsubscribe(List<String> fewer) {
            return done(() -> filters.removeAll(fewer));
        }

        @Override
        public void close() {
            done(() -> clients.remove(this)).join();
        }
    }
}
