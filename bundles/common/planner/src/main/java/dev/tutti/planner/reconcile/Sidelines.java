package dev.tutti.planner.reconcile;

import static java.util.Objects.requireNonNull;

import dev.tutti.planner.unit.Phase;
import dev.tutti.planner.unit.Step;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Trigger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What goes on beside the lives of the units: calls, notifications, feeds and triggers. */
public final class Sidelines {
    private final Installation installation;
    private final Board board;
    private final Function<Step, @Nullable String> missingExecutor;
    private final Calls calls;
    private final Listeners listeners;
    private final Reflexes reflexes;
    private final Operations operations;

    /** Made for the first node that has one. */
    private @Nullable Feeds feeds;

    /**
     * A node as it is now.
     *
     * @param attributes JSON of those that operations set, on it or on the relationships that run as it
     */
    public record Reading(String state, Map<Slot, String> attributes) {}

    Sidelines(
            Installation installation,
            Board board,
            Function<Step, @Nullable String> missingExecutor,
            Operations operations) {
        this.installation = installation;
        this.board = board;
        this.missingExecutor = missingExecutor;
        this.operations = operations;
        listeners = operations.newListeners();
        calls = new Calls(installation);
        reflexes =
                new Reflexes(installation, board, this::call, node -> read(node).state());
    }

    /** Queues an operation. Its outcome comes with a later turn. */
    public void call(Call call) {
        String unit = calls.queue(call);
        if (unit != null) {
            board.wake(unit);
        }
    }

    /** Takes a notification from outside. The call's inputs are its outputs. */
    public void notify(Call event) {
        Installed now = installation.of(event.node()).stream().findFirst().orElse(null);
        Map<String, Step> steps = now == null ? Map.of() : now.unit().calls();
        Step step = steps.getOrDefault(event.operation(), steps.get(Trigger.OUTSIDE + "." + event.operation()));
        if (now == null || step == null || step.phase() != Phase.LISTEN) {
            calls.answer(
                    event,
                    Calls.failed("it has no notification " + event.operation()
                            + " that sets an attribute or fires a trigger"));
            return;
        } else if (step.feeds()) {
            calls.answer(event, Calls.failed("only its plugin raises " + event.operation()));
            return;
        }
        Map<String, String> outputs = new TreeMap<>();
        event.inputs().forEach((name, value) -> outputs.put(name, value.text()));
        List<String> mapped = step.outputs().keySet().stream()
                .filter(name -> !name.startsWith(Trigger.COUNTER))
                .toList();
        calls.answer(
                event,
                mapped.containsAll(outputs.keySet())
                        ? take(now, step, new Outcome.Succeeded(outputs))
                        : Calls.failed("its outputs are: " + (mapped.isEmpty() ? "none" : String.join(", ", mapped))));
    }

    public Reading read(String node) {
        List<Installed> units = installation.of(node);
        Reading reading = readingOf(units);
        units.stream()
                .flatMap(now -> Stream.ofNullable(now.unit().feed()))
                .flatMap(feed -> feed.outputs().values().stream())
                .forEach(each -> Stream.ofNullable(board.outward(each.signal()))
                        .forEach(live -> reading.attributes().put(each.slot(), live.value())));
        return reading;
    }

    /** Takes what a feed has supplied. */
    public void take(Job job, Readout readout, long time) {
        try {
            requireNonNull(feeds).take(job, readout, time);
        } catch (EvaluationException e) {
            reflexes.remarkOnce(job.unit(), job.step().title() + " is dropped: an output does not fit its attribute");
        }
    }

    /** Has the next turn give peers the latest of all feeds. */
    public void catchUp() {
        if (feeds != null) {
            feeds.tellAll();
        }
    }

    /** Null unless the node of this id has started. */
    public @Nullable Reading readIfUp(String id) {
        Installed now = installation.get(id);
        return now == null || !now.isUp() ? null : readingOf(List.of(now));
    }

    private static Reading readingOf(List<Installed> units) {
        Map<Slot, String> attributes = new HashMap<>();
        units.forEach(
                now -> now.unit().sets().keySet().forEach(each -> attributes.put(each.slot(), now.valueOf(each))));
        return new Reading(units.isEmpty() ? "deleted" : Status.stateOf(units.get(0)), attributes);
    }

    /** Returns what the unit's notifications wait for, or nothing. */
    String attend(Installed now, Rules rules) {
        reflexes.look(now);
        String unfed = feed(now, rules);
        String missing = listeners.tend(now, rules, missingExecutor);
        missing = missing != null ? missing : unfed;
        return missing == null ? "" : Rules.executorFor(missing);
    }

    private @Nullable String feed(Installed now, Rules rules) {
        Step step = now.state().stage() == Stage.UP ? now.unit().feed() : null;
        if (step == null) {
            endFeed(now.state().id());
            return null;
        }
        String missing = missingExecutor.apply(step);
        feeds = feeds != null ? feeds : operations.newFeeds(board);
        feeds.tend(now, step, rules, missing == null);
        return missing;
    }

    private void endFeed(String unit) {
        if (feeds != null) {
            feeds.end(unit);
        }
    }

    @Nullable
    Step nextCall(Installed idle) {
        return calls.next(idle, missingExecutor);
    }

    void finished(Job job, Outcome outcome, long time) {
        if (job.step().feeds()) {
            if (requireNonNull(feeds).finished(job, outcome, time) && outcome instanceof Outcome.Failed failed) {
                reflexes.remarkOnce(job.unit(), job.step().title() + " failed: " + failed.message());
            }
            return;
        }
        String id = job.unit().id();
        Installed now = installation.get(id);
        Outcome taken = now == null ? outcome : take(now, job.step(), outcome);
        if (job.isCall()) {
            installation.put(Pause.after(job, requireNonNull(installation.get(id)), taken));
            calls.answerFirst(id, taken);
        } else {
            listeners.finished(job, taken, time);
            if (now != null && outcome instanceof Outcome.Succeeded && taken instanceof Outcome.Failed failed) {
                reflexes.remark(now.unit(), job.step().title() + " is dropped: " + failed.message());
            }
        }
    }

    /** Sets the attributes that the outputs are for, unless one does not fit. Nothing else of the unit changes. */
    private Outcome take(Installed now, Step step, Outcome outcome) {
        board.wake(now.state().id());
        try {
            if (outcome instanceof Outcome.Succeeded succeeded) {
                installation.put(now.state().knowing(now.attributesFrom(step, succeeded.outputs()), Map.of()));
            }
            return outcome;
        } catch (EvaluationException e) {
            return Calls.failed(String.valueOf(e.getMessage()));
        }
    }

    void forget(String unit) {
        calls.refuseAll(unit, "the node has been deleted");
        listeners.end(unit, any -> true);
        endFeed(unit);
    }

    Stream<Long> revisions() {
        return listeners.revisions();
    }

    void ring(long time) {
        listeners.ring(time, board::wake);
        reflexes.ring(time);
        if (feeds != null) {
            feeds.ring(time);
        }
    }

    /** Returns whether there was anything to do. */
    boolean advance() {
        boolean any = reflexes.canAdvance();
        if (any) {
            reflexes.advance();
        }
        return any;
    }

    long nextAlarm() {
        long next = Math.min(listeners.nextAlarm(), reflexes.nextAlarm());
        return feeds == null ? next : Math.min(next, feeds.nextAlarm());
    }

    List<Call.Answer> drainAnswers() {
        return calls.drainAnswers();
    }

    List<Turn.Remark> drainRemarks() {
        return reflexes.drainRemarks();
    }
}
