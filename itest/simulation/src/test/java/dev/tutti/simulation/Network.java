package dev.tutti.simulation;

import dev.tutti.protocol.transport.Connection;
import dev.tutti.protocol.transport.LinkEvent;
import dev.tutti.protocol.transport.Message;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A broker and the links to it. It can repeat, reorder and lose what it holds, but not forge. */
final class Network {
    /** While true, agents get messages late, twice and out of order. */
    boolean unruly;

    long messages;
    long subscriptions;

    /** To and from the broker, in messages and in the bytes of their topics and payloads. */
    final LongSummaryStatistics traffic = new LongSummaryStatistics();

    /** Is shown each message on its way to one. */
    Consumer<Message> toOperators = any -> {};

    /** Until then the broker works nothing off. */
    long busyUntil;

    /** How many milliseconds a sibling's chunk takes to arrive. */
    long chunkDelay;

    private final World world;
    private final Set<Session> sessions = new LinkedHashSet<>();
    private final TreeMap<String, Set<Session>> subscribers = new TreeMap<>();
    private final List<Message> past = new ArrayList<>();
    private TreeMap<String, Message> retained = new TreeMap<>();
    private TreeMap<String, Message> saved = new TreeMap<>();
    private boolean up = true;
    private long connections;

    Network(World world) {
        this.world = world;
    }

    boolean isUp() {
        return up;
    }

    Set<String> retainedTopics() {
        return retained.keySet();
    }

    /** Whether it has ever had a message with this in its topic. */
    boolean hasCarried(String part) {
        return past.stream().anyMatch(message -> message.topic().contains(part));
    }

    Collection<Message> retained() {
        return retained.values();
    }

    /** Operators count on order, to tell where retained messages end; agents may not. */
    Session connect(Consumer<LinkEvent> client, Message will, boolean ordered) {
        var session = new Session(client, will, ordered);
        sessions.add(session);
        return session;
    }

    void save() {
        saved = new TreeMap<>(retained);
    }

    /** It comes back with all that it had, with what it last saved, or with nothing. No will is published. */
    void crash(long downFor, int keeps) {
        if (up) {
            world.trace(
                    "broker",
                    "crashes, and keeps "
                            + List.of("all", "what it saved", "nothing").get(keeps));
            up = false;
            List.copyOf(sessions).forEach(session -> session.end(false));
            retained = new TreeMap<>(
                    List.of(retained, saved, new TreeMap<String, Message>()).get(keeps));
            world.after(downFor, () -> up = true);
        }
    }

    /** Delivers once more something from long ago. */
    void replay() {
        if (!past.isEmpty()) {
            Message old = world.pick(past);
            subscribersOf(old).stream().filter(session -> !session.ordered).forEach(session -> session.deliver(old));
        }
    }

    private void route(Message message) {
        messages++;
        count(message);
        if (message.retained() && message.payload().length == 0) {
            retained.remove(message.topic());
        } else if (message.retained()) {
            retained.put(message.topic(), message);
        }
        past.add(message);
        subscribersOf(message).forEach(session -> session.deliver(message));
    }

    private void count(Message message) {
        traffic.accept(message.topic().length() + message.payload().length);
    }

    /** In the order in which they have connected. */
    private Set<Session> subscribersOf(Message message) {
        Set<Session> found = new TreeSet<>(Comparator.comparingLong(session -> session.number));
        Levels.filtersOver(message.topic(), subscribers.navigableKeySet())
                .forEach(filter -> found.addAll(subscribers.get(filter)));
        return found;
    }

    final class Session implements Connection {
        private final Consumer<LinkEvent> client;
        private final Message will;
        private final boolean ordered;
        private final Set<String> filters = new HashSet<>();
        private final long number = connections++;
        private boolean open = true;
        private long lastIn;
        private long lastOut;

        private Session(Consumer<LinkEvent> client, Message will, boolean ordered) {
            this.client = client;
            this.will = will;
            this.ordered = ordered;
        }

        @Override
        public CompletableFuture<Void> publish(Message message) {
            return send(() -> route(message));
        }

        @Override
        public CompletableFuture<Void> subscribe(List<String> wanted) {
            return send(() -> {
                for (String filter : wanted) {
                    subscriptions++;
                    filters.add(filter);
                    subscribers.computeIfAbsent(filter, any -> new HashSet<>()).add(this);
                    Levels.topicsUnder(filter, retained.navigableKeySet())
                            .forEach(topic -> deliver(retained.get(topic)));
                }
            });
        }

        @Override
        public CompletableFuture<Void> unsubscribe(List<String> unwanted) {
            return send(() -> unwanted.forEach(this::leave));
        }

        @Override
        public void close() {
            end(true);
        }

        /** The broker may notice only long after the client has connected again. */
        void end(boolean withWill) {
            if (open) {
                open = false;
                sessions.remove(this);
                List.copyOf(filters).forEach(this::leave);
                world.after(1, () -> client.accept(new LinkEvent.Down("the link is down")));
                if (withWill && will != null) {
                    world.after(world.delay(60_000), () -> {
                        if (up) {
                            route(will);
                        }
                    });
                }
            }
        }

        private CompletableFuture<Void> send(Runnable atBroker) {
            var agreed = new CompletableFuture<Void>();
            lastIn = Math.max(lastIn, Math.max(busyUntil, world.now()) + world.delay(50));
            world.after(lastIn - world.now(), () -> {
                if (open) {
                    atBroker.run();
                    agreed.complete(null);
                } else {
                    agreed.completeExceptionally(new IOException("the link is down"));
                }
            });
            return agreed;
        }

        private void leave(String filter) {
            if (filters.remove(filter)
                    && subscribers.get(filter).remove(this)
                    && subscribers.get(filter).isEmpty()) {
                subscribers.remove(filter);
            }
        }

        private void deliver(Message message) {
            count(message);
            if (ordered) {
                toOperators.accept(message);
            }
            lastOut = Math.max(
                    lastOut,
                    world.now()
                            + world.delay(50)
                            + (!message.retained() && message.topic().contains("/chunk/") ? chunkDelay : 0));
            boolean disorder = unruly && !ordered && world.chance(0.1);
            Runnable arrive = () -> {
                if (open) {
                    client.accept(new LinkEvent.Received(message));
                }
            };
            if (!disorder || world.chance(0.5)) {
                world.after(lastOut - world.now(), arrive);
            } else {
                world.after(world.delay(5_000), arrive);
            }
            if (disorder) {
                world.after(world.delay(5_000), arrive);
            }
        }
    }
}
