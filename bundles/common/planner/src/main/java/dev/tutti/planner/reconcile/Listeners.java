package dev.tutti.planner.reconcile;

import static java.util.Objects.requireNonNull;

import dev.tutti.planner.unit.Phase;
import dev.tutti.planner.unit.Step;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the implementations of a started node's notifications running. Each waits for its event, returns the outputs
 * and is run again. They take no turn on their host, since they mostly wait.
 */
final class Listeners {
    /** One that returns at once must not keep the gateway busy. */
    private static final long SHORTEST_ROUND = 1_000;

    private record Listening(Job job, long since, boolean cancelled) {}

    private final Map<String, Map<String, Listening>> byUnit = new HashMap<>();
    private final Alarms alarms = new Alarms();
    private final Consumer<Job> start;
    private final Consumer<Job> cancel;
    private long time;

    Listeners(Consumer<Job> start, Consumer<Job> cancel) {
        this.start = start;
        this.cancel = cancel;
    }

    void ring(long now, Consumer<String> wake) {
        time = now;
        alarms.ring(now, key -> wake.accept(key.substring(0, key.lastIndexOf('\n'))));
    }

    /** One that an update has left alone still runs from the files of its own revision. */
    Stream<Long> revisions() {
        return byUnit.values().stream()
                .flatMap(each -> each.values().stream())
                .map(each -> each.job().blueprint().revision());
    }

    long nextAlarm() {
        return alarms.next();
    }

    /** Returns the artifact type of one that nothing here can run, or null. */
    @Nullable
    String tend(Installed now, Rules rules, Function<Step, @Nullable String> missingExecutor) {
        String id = now.state().id();
        boolean up = now.state().stage() == Stage.UP;
        end(id, job -> {
            Step wanted = now.unit().calls().get(job.step().title());
            return !up
                    || wanted == null
                    || !wanted.fingerprint().equals(job.step().fingerprint());
        });
        String missing = null;
        for (Step step : up ? now.unit().calls().values() : List.<Step>of()) {
            if (step.phase() != Phase.LISTEN
                    || step.isNothing()
                    || step.feeds()
                    || byUnit.getOrDefault(id, Map.of()).containsKey(step.title())) {
                continue;
            }
            if (missingExecutor.apply(step) != null) {
                missing = missingExecutor.apply(step);
            } else if (alarms.isDue(key(id, step))) {
                Job job = rules.run(now, step).job();
                byUnit.computeIfAbsent(id, any -> new HashMap<>()).put(step.title(), new Listening(job, time, false));
                start.accept(job);
            }
        }
        return missing;
    }

    void end(String unit, Predicate<Job> outdated) {
        if (byUnit.containsKey(unit)) {
            byUnit.get(unit).replaceAll((title, each) -> {
                if (each.cancelled() || !outdated.test(each.job())) {
                    return each;
                }
                cancel.accept(each.job());
                return new Listening(each.job(), each.since(), true);
            });
        }
    }

    void finished(Job job, Outcome outcome, long now) {
        String id = job.unit().id();
        Map<String, Listening> ofUnit = requireNonNull(byUnit.get(id));
        Listening ended = requireNonNull(ofUnit.remove(job.step().title()));
        if (ofUnit.isEmpty()) {
            byUnit.remove(id);
        }
        String key = key(id, job.step());
        if (outcome instanceof Outcome.Failed
                && now - ended.since() < Duration.ofMinutes(1).toMillis()) {
            alarms.backOff(key, now);
        } else {
            alarms.resetBackOff(key);
            alarms.set(key, ended.since() + SHORTEST_ROUND);
        }
    }

    private static String key(String unit, Step step) {
        return unit + "\n" + step.fingerprint();
    }
}
