package dev.tutti.agent.feed;

import dev.tutti.agent.operation.Operations;
import dev.tutti.agent.platform.Workshop;
import dev.tutti.agent.plugin.Switchboard;
import dev.tutti.agent.tenant.Grants;
import dev.tutti.api.feed.Feed;
import dev.tutti.api.feed.Feed.News;
import dev.tutti.api.feed.Feeder;
import dev.tutti.api.operation.Executor;
import dev.tutti.api.operation.OperationFailedException;
import dev.tutti.identity.Instance;
import dev.tutti.planner.TuttiTypes;
import dev.tutti.planner.reconcile.Outcome;
import dev.tutti.planner.reconcile.Readout;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Attaches nodes to their plugins, on a thread of its own. However often those have news, each node is read at most ten
 * times a second, and only once the agent has taken the round before.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A task reports through its feed's outcome.
public final class Feeders implements AutoCloseable {
    private static final long BETWEEN_ROUNDS = 100;
    private static final long HOUR = 3_600_000;
    private static final long PATIENCE_SECONDS = 15;

    /** What it needs of the gateway. {@code agent} runs a task on the agent's thread. */
    public record Premises(
            Instance self,
            Path state,
            Switchboard switchboard,
            Grants grants,
            Supplier<Map<String, String>> settings,
            Consumer<Runnable> agent) {}

    private final Premises premises;
    private final ScheduledThreadPoolExecutor thread = new ScheduledThreadPoolExecutor(
            1, Operations.daemons("tutti-feeds"), new ThreadPoolExecutor.DiscardPolicy());
    private final long origin = System.nanoTime();
    private final Map<Path, Tap> taps = new HashMap<>();
    private final Keepsakes keepsakes;
    private final Scribe scribe = new Scribe(thread, this::millis, this::save, System.err::println);
    private Map<Tap, Set<News>> unread = new LinkedHashMap<>();
    private boolean reading;

    public Feeders(Premises premises) {
        this.premises = premises;
        keepsakes = new Keepsakes(premises.state());
        thread.execute(() -> {
            try {
                keepsakes.load();
            } catch (IOException e) {
                System.err.println("the stored readings are lost: " + e);
            }
        });
    }

    /** As {@link Workshop#feed}. */
    public Runnable start(Workshop.Order order, Consumer<Readout> readouts, Consumer<Outcome> done) {
        thread.execute(() -> attach(order, readouts, done));
        return () ->
                thread.execute(() -> Stream.ofNullable(taps.get(order.folder().path()))
                        .filter(tap -> tap.done.equals(done))
                        .forEach(tap -> end(tap, true, new Outcome.Cancelled())));
    }

    private void attach(Workshop.Order order, Consumer<Readout> readouts, Consumer<Outcome> done) {
        // Else the old version would see its node leave only after the new one has seen it come.
        Stream.ofNullable(taps.get(order.folder().path())).forEach(this::endIfSwapped);
        Switchboard.Lease<Executor> lease = leaseFor(order);
        if (lease == null) {
            premises.agent().accept(() -> done.accept(new Outcome.Cancelled()));
            return;
        }
        var tap = new Tap(this, order, lease, readouts, done);
        tap.toldIn = millis() / HOUR;
        Tap former = taps.get(tap.node());
        try {
            if (!(lease.service() instanceof Feeder)) {
                throw new OperationFailedException("its executor is not a Feeder");
            }
            premises.grants().check(order, lease.reach());
            tap.attach(keepsakes.of(tap.node()));
        } catch (Exception | Error e) {
            Stream.ofNullable(former).forEach(each -> end(each, true, new Outcome.Cancelled()));
            release(tap, failure(e));
            return;
        }
        taps.put(tap.node(), tap);
        if (keepsakes.of(tap.node()).containsKey(Feed.STOPPED)) {
            scribe.note(true);
        }
        keepsakes.remove(tap.node());
        Stream.ofNullable(former).forEach(each -> release(each, new Outcome.Cancelled()));
        hear(tap, null);
    }

    private Switchboard.@Nullable Lease<Executor> leaseFor(Workshop.Order order) {
        return premises.switchboard()
                .take(
                        Executor.class,
                        TuttiTypes.typeOf(order.job().step().operation().primary())
                                .lineage());
    }

    /** Ends the feeds whose plugin has been swapped or removed. The agent starts them again. */
    public void executorsChanged() {
        thread.execute(() -> List.copyOf(taps.values()).forEach(this::endIfSwapped));
    }

    @SuppressWarnings("ReferenceEquality") // A plugin's equals is its own code.
    private void endIfSwapped(Tap tap) {
        try (Switchboard.Lease<Executor> current = leaseFor(tap.order)) {
            if (current == null || current.service() != tap.lease.service()) {
                end(tap, false, new Outcome.Cancelled());
            }
        }
    }

    private void end(Tap tap, boolean stopped, Outcome outcome) {
        taps.remove(tap.node());
        try {
            try {
                Map<String, String> outputs = new HashMap<>(tap.read());
                if (stopped) {
                    outputs.put(Feed.STOPPED, "true");
                    scribe.note(true);
                }
                keepsakes.put(tap.node(), outputs);
            } finally {
                tap.feeder().detach(tap, stopped);
            }
        } catch (Exception | Error e) {
            outcome = failure(e);
        }
        release(tap, outcome);
    }

    private void release(Tap tap, Outcome outcome) {
        tap.lease.close();
        if (!thread.isShutdown()) {
            premises.agent().accept(() -> tap.done.accept(outcome));
        }
    }

    private static Outcome failure(Throwable cause) {
        return new Outcome.Failed(
                cause instanceof OperationFailedException ? String.valueOf(cause.getMessage()) : cause.toString(),
                null,
                "");
    }

    /** A node has been deleted. One of the same name must not find its values. */
    public void forget(Path node) {
        thread.execute(() -> {
            if (keepsakes.remove(node)) {
                scribe.note(true);
            }
        });
    }

    /** With no news, it is only read. */
    synchronized void hear(Tap tap, @Nullable News news) {
        Set<News> all = unread.computeIfAbsent(tap, any -> EnumSet.noneOf(News.class));
        if (news != null) {
            all.add(news);
        }
        if (!reading) {
            reading = true;
            thread.execute(this::readRound);
        }
    }

    private synchronized Map<Tap, Set<News>> drainUnread() {
        Map<Tap, Set<News>> drained = unread;
        unread = new LinkedHashMap<>();
        reading = !drained.isEmpty();
        return drained;
    }

    private void readRound() {
        Map<Tap, Set<News>> round = drainUnread();
        if (round.isEmpty()) {
            return;
        }
        Map<Tap, Readout> readouts = new LinkedHashMap<>();
        round.forEach((tap, news) -> readouts.compute(tap, (any, none) -> read(tap, news)));
        premises.agent().accept(() -> {
            thread.schedule(this::readRound, BETWEEN_ROUNDS, TimeUnit.MILLISECONDS);
            readouts.forEach((tap, readout) -> tap.readouts.accept(readout));
        });
    }

    private @Nullable Readout read(Tap tap, Set<News> news) {
        if (!tap.equals(taps.get(tap.node()))) {
            return null;
        }
        long hour = millis() / HOUR;
        boolean repeat = news.contains(News.REPEAT);
        boolean changed = news.contains(News.EVENT) || news.contains(News.CHANGE) || (repeat && hour > tap.toldIn);
        tap.toldIn = changed ? hour : tap.toldIn;
        if (!news.isEmpty()) {
            scribe.note(changed);
        }
        try {
            return new Readout(tap.read(), repeat || news.contains(News.EVENT), changed);
        } catch (Exception | Error e) {
            end(tap, true, failure(e));
            return null;
        }
    }

    private int save() throws IOException {
        Map<Path, Map<String, String>> attached = new HashMap<>();
        for (Tap tap : List.copyOf(taps.values())) {
            try {
                attached.put(tap.node(), tap.read());
            } catch (Exception | Error e) {
                end(tap, true, failure(e));
            }
        }
        return keepsakes.save(attached);
    }

    void keep(Path node) throws IOException, InterruptedException {
        await(() -> {
            Tap tap = taps.get(node);
            keepsakes.amend(node, tap != null ? tap.read() : keepsakes.of(node));
            return 1;
        });
    }

    /** Returns once the plugins have been told of all that has been started or ended so far. */
    public void catchUp() throws IOException, InterruptedException {
        await(() -> 0);
    }

    private void await(Callable<Integer> task) throws IOException, InterruptedException {
        try {
            thread.submit(task).get(PATIENCE_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw new IOException(String.valueOf(e.getCause()), e);
        } catch (TimeoutException e) {
            throw new IOException("a plugin has held up all feeds for " + PATIENCE_SECONDS + " seconds", e);
        }
    }

    Instance self() {
        return premises.self();
    }

    Map<String, String> settings() {
        return premises.settings().get();
    }

    private long millis() {
        return (System.nanoTime() - origin) / 1_000_000;
    }

    @Override
    public void close() {
        try {
            await(() -> {
                List.copyOf(taps.values()).forEach(tap -> end(tap, false, new Outcome.Cancelled()));
                if (drainUnread().values().stream().anyMatch(news -> !news.isEmpty())) {
                    scribe.note(false);
                }
                return scribe.catchUp();
            });
        } catch (IOException e) {
            System.err.println("cannot store the latest readings: " + e.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        thread.shutdownNow();
    }
}
