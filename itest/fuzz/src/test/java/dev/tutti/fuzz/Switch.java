package dev.tutti.fuzz;

import dev.tutti.client.session.Line;
import dev.tutti.protocol.transport.Connection;
import dev.tutti.protocol.transport.LinkEvent;
import dev.tutti.protocol.transport.Message;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** A broker with no rules and no delays, and a clock that moves only when somebody waits. */
final class Switch {
    final List<Message> published = new ArrayList<>();
    long now;

    private final Map<String, Message> retained = new LinkedHashMap<>();
    private final List<Port> ports = new ArrayList<>();

    void publish(Message message) {
        published.add(message);
        if (message.payload().length == 0) {
            retained.remove(message.topic());
        } else if (message.retained()) {
            retained.put(message.topic(), message);
        }
        ports.forEach(port -> port.offer(message, port.filters));
    }

    /** {@code meanwhile} runs whenever its client waits. */
    Port connect(Runnable meanwhile) {
        var port = new Port(meanwhile);
        ports.add(port);
        port.events.add(new LinkEvent.Up(port));
        return port;
    }

    private static boolean matches(String filter, String topic) {
        String[] wanted = filter.split("/", -1);
        String[] levels = topic.split("/", wanted.length);
        return levels.length == wanted.length
                && IntStream.range(0, levels.length)
                        .allMatch(at -> List.of("+", "#", levels[at]).contains(wanted[at]));
    }

    final class Port implements Connection, Line {
        final Deque<LinkEvent> events = new ArrayDeque<>();

        private final Set<String> filters = new HashSet<>();
        private final Runnable meanwhile;

        private Port(Runnable meanwhile) {
            this.meanwhile = meanwhile;
        }

        private void offer(Message message, Collection<String> among) {
            if (among.stream().anyMatch(filter -> matches(filter, message.topic()))) {
                events.add(new LinkEvent.Received(message));
            }
        }

        @Override
        public CompletableFuture<Void> publish(Message message) {
            Switch.this.publish(message);
            return CompletableFuture.completedFuture(null);
        }

        @Override
        public CompletableFuture<Void> subscribe(List<String> more) {
            filters.addAll(more);
            more.forEach(filter -> retained.values().forEach(message -> offer(message, List.of(filter))));
            return CompletableFuture.completedFuture(null);
        }

        @Override
        public CompletableFuture<Void> unsubscribe(List<String> fewer) {
            fewer.forEach(filters::remove);
            return CompletableFuture.completedFuture(null);
        }

        @Override
        public LinkEvent next(long millis) {
            if (events.isEmpty() && millis > 0) {
                now += Math.min(millis, 1_000);
                meanwhile.run();
            }
            return events.poll();
        }

        @Override
        public void nudge() {}

        @Override
        public long millis() {
            return now;
        }

        @Override
        public Instant date() {
            return Instant.parse("2027-06-01T00:00:00Z").plusMillis(now);
        }

        @Override
        public void close() {
            ports.remove(this);
        }
    }
}
