package dev.tutti.planner.reconcile;

import static java.util.Objects.requireNonNull;

import dev.tutti.planner.unit.Signals;
import dev.tutti.planner.unit.Step;
import dev.tutti.tosca.model.Trigger;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The attributes that plugins keep up to date. They go on the board and never into the journal. Units here see them at
 * once; peers and operators are told at a bounded pace.
 */
final class Feeds {
    private static final long PACE = 20_000;
    private static final int BURST = 6;

    private static final class Line {
        private @Nullable Job job;
        private Map<String, Signal> signals = Map.of();
        private long revision;
        private boolean awaited = true;
        private @Nullable String lastEvent;
    }

    private final Board board;
    private final Consumer<Job> start;
    private final Consumer<Job> cancel;
    private final Map<String, Line> lines = new HashMap<>();
    private final Set<String> untold = new LinkedHashSet<>();
    private final Throttle throttle = new Throttle(PACE, BURST);
    private final Alarms retries = new Alarms();

    Feeds(Board board, Consumer<Job> start, Consumer<Job> cancel) {
        this.board = board;
        this.start = start;
        this.cancel = cancel;
    }

    /** A feed with other inputs takes the place of the old one, so that its plugin never sees the node leave. */
    void tend(Installed now, Step step, Rules rules, boolean canRun) {
        String id = now.state().id();
        Line line = lines.computeIfAbsent(id, any -> new Line());
        Job running = line.job;
        if (line.revision != now.state().revision()) {
            line.revision = now.state().revision();
            line.awaited = true;
            line.signals = new HashMap<>(line.signals);
            line.signals.replaceAll((name, old) -> new Signal(line.revision, old.value()));
            board.post(giver(id), line.signals);
            retries.clear(id);
        }
        boolean sameRevision = running != null && running.blueprint().equals(now.blueprint());
        if (canRun && retries.isDue(id) && !(sameRevision && step.reads().isEmpty())) {
            Job job = rules.run(now, step).job();
            if (!sameRevision
                    || !job.attributes().equals(requireNonNull(running).attributes())) {
                line.job = job;
                start.accept(job);
            }
        }
    }

    void end(String unit) {
        Line line = lines.remove(unit);
        if (line != null) {
            Stream.ofNullable(line.job).forEach(cancel);
            board.post(giver(unit), Map.of());
            untold.remove(unit);
            retries.clear(unit);
            retries.resetBackOff(unit);
        }
    }

    /** Throws {@link EvaluationException} if an output does not fit its attribute. */
    void take(Job job, Readout readout, long time) {
        String id = job.unit().id();
        Line line = lineOf(job);
        if (line == null) {
            return;
        }
        if (readout.event() && (readout.changed() || line.lastEvent == null)) {
            line.lastEvent = Long.toString(time);
        }
        Map<String, Signal> signals = new HashMap<>();
        job.step().outputs().forEach((name, attribute) -> {
            String text = name.startsWith(Trigger.COUNTER)
                    ? line.lastEvent
                    : readout.outputs().get(name);
            if (text != null) {
                signals.put(
                        attribute.signal(),
                        new Signal(line.revision, attribute.kind().parse(text).json()));
                if (job.blueprint().audiences().containsKey(Signals.live(attribute))) {
                    signals.put(Signals.live(attribute), new Signal(line.revision, "true"));
                }
            }
        });
        line.signals = signals;
        board.postQuietly(giver(id), signals);
        if (line.awaited) {
            line.awaited = false;
            board.tell(giver(id));
        } else if (readout.changed()) {
            untold.add(id);
        }
    }

    /** Returns whether it was the unit's feed, and not one that has been replaced or ended. The last values stay. */
    boolean finished(Job job, Outcome outcome, long time) {
        Line line = lineOf(job);
        if (line != null) {
            line.job = null;
            if (outcome instanceof Outcome.Failed) {
                retries.backOff(job.unit().id(), time);
            }
            board.wake(job.unit().id());
        }
        return line != null;
    }

    @SuppressWarnings("ReferenceEquality") // The next one may be just like it.
    private @Nullable Line lineOf(Job job) {
        Line line = lines.get(job.unit().id());
        return line != null && line.job == job ? line : null;
    }

    void ring(long time) {
        retries.ring(time, board::wake);
        if (!untold.isEmpty() && time >= throttle.freeAt()) {
            throttle.take(time, untold.size());
            untold.forEach(id -> board.tell(giver(id)));
            untold.clear();
        }
    }

    void tellAll() {
        lines.keySet().forEach(id -> board.tell(giver(id)));
        untold.clear();
    }

    long nextAlarm() {
        return Math.min(retries.next(), untold.isEmpty() ? Long.MAX_VALUE : Math.max(0, throttle.freeAt()));
    }

    private static String giver(String unit) {
        return "feed\n" + unit;
    }
}
