package dev.tutti.planner.reconcile;

import static java.util.Objects.requireNonNull;

import dev.tutti.planner.unit.Attribute;
import dev.tutti.planner.unit.Reflex;
import dev.tutti.planner.unit.Unit;
import dev.tutti.planner.workflow.Run;
import dev.tutti.planner.workflow.World;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Fires triggers. An event counts as seen to once its action has ended, so a crash has the action run again. Events
 * that come while it runs, or while the link is down, fire it once more between them. A feed has too
 * many events for that, so there the journal says only whether the condition has held since the trigger last fired.
 */
final class Reflexes {
    /** {@code seen} is what to note once it is over. */
    private record Firing(Installed acting, Reflex reflex, Map<String, String> seen, Here world, Run run) {}

    private final Installation installation;
    private final Board board;
    private final Consumer<Call> calls;
    private final Function<String, String> states;
    private final Map<String, Firing> firing = new LinkedHashMap<>();
    private final Map<String, Census> seenThrough = new LinkedHashMap<>();
    private final List<Turn.Remark> remarks = new ArrayList<>();
    private final Map<String, String> lastRemarks = new HashMap<>();
    private @Nullable Rationing rationing;
    private long time;

    /** {@code states} gives a node's by its name. */
    Reflexes(Installation installation, Board board, Consumer<Call> calls, Function<String, String> states) {
        this.installation = installation;
        this.board = board;
        this.calls = calls;
        this.states = states;
    }

    /** Looks for new events on behalf of a unit. Each replica of their source counts its own. */
    void look(Installed unit) {
        String id = unit.state().id();
        var sight = new Sight(board, unit.blueprint(), Sight.Freshness.ANY);
        for (Reflex reflex : unit.blueprint().automation().reflexes().getOrDefault(id, List.of())) {
            String peer = unit.blueprint().sourceOf(reflex.count().signal());
            Census census = peer == null ? null : board.census(peer);
            boolean first = !unit.state().values().containsKey(key(reflex));
            if (sight.isLive(reflex.count())) {
                countsOf(reflex, census, sight)
                        .forEach((instance, event) ->
                                watch(requireNonNull(installation.get(id)), reflex, instance, event, sight));
            } else if (first || census == null || !census.equals(seenThrough.get(key(reflex)))) {
                look(id, reflex, countsOf(reflex, census, sight), first, sight);
                boolean through = census != null && unit.state().proven() && !firing.containsKey(key(reflex));
                seenThrough.compute(key(reflex), (key, any) -> through ? census : null);
            }
        }
    }

    /** By instance. This one is called nothing. */
    private static Map<String, String> countsOf(Reflex reflex, @Nullable Census census, Sight sight) {
        Map<String, String> counts = new LinkedHashMap<>();
        if (census == null) {
            counts.computeIfAbsent("", own -> sight.offeredBy(own, reflex.count()));
        } else {
            census.views()
                    .forEach((instance, view) -> Stream.ofNullable(
                                    view.signals().get(reflex.count().signal()))
                            .forEach(count -> counts.put(instance, count.value())));
        }
        return counts;
    }

    private void look(String id, Reflex reflex, Map<String, String> counts, boolean first, Sight sight) {
        if (first && !counts.isEmpty()) {
            // What has happened before it first hears of the source is not for a new node or instance to act on.
            Map<String, String> past = new LinkedHashMap<>(Map.of(key(reflex), ""));
            counts.forEach((instance, count) -> past.put(key(reflex) + " at " + instance, count));
            note(id, past);
        }
        counts.forEach(
                (instance, count) -> consider(requireNonNull(installation.get(id)), reflex, instance, count, sight));
    }

    private void consider(Installed now, Reflex reflex, String instance, String count, Sight sight) {
        String key = key(reflex) + " at " + instance;
        if (!isReady(now, reflex, sight) || count.equals(now.state().values().getOrDefault(key, "0"))) {
            return;
        }
        var world = new Here(now, reflex, sight, instance);
        var run = new Run(now.blueprint().automation().repertoire(), reflex.workflow(), Map.of(), world);
        // A source that has been set up anew counts from nought again.
        if (!count.equals("0") && holds(run, reflex, now)) {
            fire(new Firing(now, reflex, Map.of(key, count), world, run));
        } else {
            note(now.state().id(), Map.of(key, count));
        }
    }

    /** Fires when the condition turns true, and once more in each revision. */
    private void watch(Installed now, Reflex reflex, String instance, String event, Sight sight) {
        String key = key(reflex) + " at " + instance;
        Firing running = firing.get(key(reflex));
        if (running != null && running.seen().containsKey(key) && !holds(running.run(), reflex, now)) {
            // Should it be true again by the end of the action, it has turned true once more.
            running.seen().put(key, "");
        }
        if (!isReady(now, reflex, sight)) {
            return;
        }
        String mark = "held in " + now.state().revision();
        boolean held = mark.equals(now.state().values().get(key));
        var world = new Here(now, reflex, sight, instance);
        var run = new Run(now.blueprint().automation().repertoire(), reflex.workflow(), Map.of(), world);
        if (!holds(run, reflex, now)) {
            if (held) {
                note(now.state().id(), Map.of(key, ""));
            }
        } else if ((!held || (reflex.passesOn() && !rationing().hasFiredFor(key, event)))
                && rationing().admits(now.state().id(), key, event)) {
            fire(new Firing(now, reflex, new HashMap<>(Map.of(key, mark)), world, run));
        }
    }

    private Rationing rationing() {
        if (rationing == null) {
            rationing = new Rationing();
            rationing.ring(time, board::wake);
        }
        return rationing;
    }

    private void fire(Firing next) {
        remark(next.acting().unit(), "trigger " + next.reflex().name() + " fires");
        firing.put(key(next.reflex()), next);
    }

    private boolean isReady(Installed now, Reflex reflex, Sight sight) {
        return now.state().proven()
                && !firing.containsKey(key(reflex))
                && now.blueprint().automation().properties().stream()
                        .allMatch(each -> sight.valueFor(each, now.state()) != null);
    }

    void ring(long now) {
        time = now;
        if (rationing != null) {
            rationing.ring(now, board::wake);
        }
    }

    long nextAlarm() {
        return canAdvance() ? 0 : rationing == null ? Long.MAX_VALUE : rationing.nextAlarm();
    }

    private boolean holds(Run run, Reflex reflex, Installed now) {
        try {
            return run.holds(reflex.condition());
        } catch (EvaluationException e) {
            String remark = "the condition of trigger " + reflex.name() + " cannot be tested: ";
            if (!remark.equals(lastRemarks.put(key(reflex), remark))) {
                remark(now.unit(), remark + e.getMessage());
            }
            return false;
        }
    }

    boolean canAdvance() {
        return !firing.isEmpty()
                && firing.values().stream().anyMatch(each -> each.run().canAdvance());
    }

    void advance() {
        for (Firing each : List.copyOf(firing.values())) {
            if (each.run().advance()) {
                firing.remove(key(each.reflex()));
                Installed now = installation.get(each.acting().state().id());
                if (now != null) {
                    conclude(each, now);
                }
            }
        }
    }

    /** One that an update has got in the way of fires again, as one that a crash has. */
    private void conclude(Firing over, Installed now) {
        String failure = over.run().failure();
        if (failure != null) {
            remark(now.unit(), "trigger " + over.reflex().name() + " has failed: " + failure);
        }
        if (failure != null && over.world().sight.isLive(over.reflex().count())) {
            over.seen().keySet().forEach(rationing()::failed);
        } else if (failure == null
                || !(over.world().cancelled
                        || !now.blueprint().equals(over.acting().blueprint()))) {
            note(now.state().id(), over.seen());
        }
        board.wake(now.state().id());
    }

    private void note(String unit, Map<String, String> seen) {
        installation.put(requireNonNull(installation.get(unit)).state().knowing(seen, Map.of()));
    }

    private static String key(Reflex reflex) {
        return "seen " + reflex.count().name();
    }

    void remark(Unit unit, String text) {
        remarks.add(new Turn.Remark(unit, text));
    }

    /** For what could come with each reading. */
    void remarkOnce(Unit unit, String text) {
        if (!text.equals(lastRemarks.put(unit.id(), text))) {
            remark(unit, text);
        }
    }

    List<Turn.Remark> drainRemarks() {
        List<Turn.Remark> drained = List.copyOf(remarks);
        remarks.clear();
        return drained;
    }

    private final class Here implements World {
        private final Installed acting;
        private final Reflex reflex;
        private final Sight sight;
        private final String source;
        private boolean cancelled;

        Here(Installed acting, Reflex reflex, Sight sight, String source) {
            this.source = source;
            this.acting = acting;
            this.reflex = reflex;
            this.sight = sight;
        }

        @Override
        public Value valueOf(Slot slot) {
            Attribute attribute = acting.blueprint().automation().attributes().get(slot);
            if (attribute == null) {
                throw new EvaluationException(slot + " is not known here");
            }
            String offer = sight.offeredBy(source, attribute);
            String json = offer != null ? offer : board.known().get(attribute.signal());
            return json == null ? Value.NULL : Value.fromJson(json);
        }

        @Override
        public String stateOf(String node) {
            return states.apply(node);
        }

        @Override
        public void call(String node, String operation, Map<String, Value> inputs, Consumer<@Nullable String> done) {
            calls.accept(new Call(node, operation, inputs, outcome -> {
                cancelled |= outcome instanceof Outcome.Cancelled;
                done.accept(outcome.failure());
            }));
        }

        @Override
        public void tell(String step, String how) {
            remark(acting.unit(), "trigger " + reflex.name() + ", " + step + ": " + how);
        }
    }
}
