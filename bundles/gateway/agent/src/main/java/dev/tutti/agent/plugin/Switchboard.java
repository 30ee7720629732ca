package dev.tutti.agent.plugin;

import static java.util.Objects.requireNonNull;

import dev.tutti.api.operation.Executor;
import dev.tutti.api.operation.Reach;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Which of the other bundles' services gets the next piece of work, and which still have some. It calls into none of
 * them under its lock, so a plugin cannot hold it up. Safe to call from any thread.
 */
public final class Switchboard {
    /** {@code keys} say what the service is for, such as the artifact types of an executor. */
    private record Plug(long bundle, Set<String> keys, Object service, Reach reach) {}

    private final Runnable changed;
    private final List<Plug> newestFirst = new ArrayList<>();
    private final Set<Long> withheld = new HashSet<>();
    private final Map<Long, Integer> leases = new HashMap<>();
    private final Map<Long, CompletableFuture<Void>> idle = new HashMap<>();

    /** {@code changed} runs after each change, on the thread that made it. */
    public Switchboard(Runnable changed) {
        this.changed = changed;
    }

    public void add(long bundle, Set<String> keys, Object service) {
        add(new Plug(bundle, Set.copyOf(keys), service, Reach.AGENT));
    }

    /** The one time that it is asked about itself, on the caller's thread. */
    public void add(long bundle, Executor executor) {
        add(new Plug(bundle, Set.copyOf(executor.artifactTypes()), executor, requireNonNull(executor.reach())));
    }

    private void add(Plug plug) {
        change(() -> {
            newestFirst.add(0, plug);
            newestFirst.sort(Comparator.comparingLong(Plug::bundle).reversed());
        });
    }

    @SuppressWarnings("ReferenceEquality") // A plugin's equals is its own code.
    public void remove(Object service) {
        change(() -> newestFirst.removeIf(plug -> plug.service() == service));
    }

    public void withhold(long bundle) {
        change(() -> withheld.add(bundle));
    }

    public void offer(long bundle) {
        change(() -> withheld.remove(bundle));
    }

    private void change(Runnable change) {
        synchronized (this) {
            change.run();
        }
        changed.run();
    }

    public synchronized boolean has(Class<?> type, List<String> keys) {
        return find(type, keys) != null;
    }

    /** That of the executor for these artifact types, if there is one. */
    public synchronized Optional<Reach> reachOf(List<String> artifactTypes) {
        return Optional.ofNullable(find(Executor.class, artifactTypes)).map(Plug::reach);
    }

    /** The service for the first of these keys that has one, or null. */
    public synchronized <T> @Nullable Lease<T> take(Class<T> type, List<String> keys) {
        Plug plug = find(type, keys);
        if (plug == null) {
            return null;
        }
        leases.merge(plug.bundle(), 1, Integer::sum);
        return new Lease<>(type.cast(plug.service()), plug.bundle(), plug.reach(), this);
    }

    private @Nullable Plug find(Class<?> type, List<String> keys) {
        for (String key : keys) {
            for (Plug plug : newestFirst) {
                if (plug.keys().contains(key) && type.isInstance(plug.service()) && !withheld.contains(plug.bundle())) {
                    return plug;
                }
            }
        }
        return null;
    }

    public synchronized CompletableFuture<Void> whenIdle(long bundle) {
        return leases.containsKey(bundle)
                ? idle.computeIfAbsent(bundle, any -> new CompletableFuture<>())
                : CompletableFuture.completedFuture(null);
    }

    private void release(long bundle) {
        CompletableFuture<Void> waiting;
        synchronized (this) {
            boolean last = leases.computeIfPresent(bundle, (any, count) -> count == 1 ? null : count - 1) == null;
            waiting = last ? idle.remove(bundle) : null;
        }
        if (waiting != null) {
            waiting.complete(null);
        }
    }

    /** A service that is at work, until this is closed. */
    public record Lease<T>(T service, long bundle, Reach reach, Switchboard owner) implements AutoCloseable {
        @Override
        public void close() {
            owner.release(bundle);
        }
    }
}
