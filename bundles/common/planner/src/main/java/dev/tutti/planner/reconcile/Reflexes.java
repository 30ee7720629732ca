package dev.tutti.planner.reconcile;

import static java.util.Objects.requireNonNull;

import dev.tutti.planner.unit.Attribute;
import dev.tutti.planner.unit.Automation;
import dev.tutti.planner.unit.Reflex;
import dev.tutti.planner.unit.Unit;
import dev.tutti.planner.workflow.Run;
import dev.tutti.planner.workflow.World;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Fires triggers. An event counts as seen to once its action has ended, so a crash has the action run again. Events
 * that come while it runs, or while the link is down, fire it once more between them.
 */
final class Reflexes {
    private record Firing(String unit, Reflex reflex, String count, Run run) {}

    private final Installation installation;
    private final Board board;
    private final Consumer<Call> calls;
    private final Function<String, String> states;
    private final Map<String, Firing> firing = new LinkedHashMap<>();
    private final List<Turn.Remark> remarks = new ArrayList<>();

    /** {@code states} gives a node's by its name. */
    Reflexes(Installation installation, Board board, Consumer<Call> calls, Function<String, String> states) {
        this.installation = installation;
        this.board = board;
        this.calls = calls;
        this.states = states;
    }

    /** Looks for new events on behalf of a unit. */
    void look(Installed now) {
        Automation automation = now.blueprint().automation();
        for (Reflex reflex : now.state().proven()
                ? automation.reflexes().getOrDefault(now.state().id(), List.of())
                : List.<Reflex>of()) {
            var sight = new Sight(board, now.blueprint(), Sight.Freshness.ANY);
            // Each replica counts its own.
            List<String> counts = sight.offers(reflex.count());
            String count =
                    Long.toString(counts.stream().mapToLong(Long::parseLong).sum());
            if (counts.isEmpty()
                    || firing.containsKey(key(reflex))
                    || count.equals(now.state().values().getOrDefault(key(reflex), "0"))) {
                continue;
            }
            var run = new Run(automation.repertoire(), reflex.workflow(), Map.of(), new Here(now, reflex, sight));
            if (!count.equals("0") && holds(run, reflex, now)) {
                remark(now.unit(), "trigger " + reflex.name() + " fires");
                firing.put(key(reflex), new Firing(now.state().id(), reflex, count, run));
            } else {
                seenTo(now.state().id(), reflex, count);
            }
        }
    }

    private boolean holds(Run run, Reflex reflex, Installed now) {
        try {
            return run.holds(reflex.condition());
        } catch (EvaluationException e) {
            remark(now.unit(), "the condition of trigger " + reflex.name() + " cannot be tested: " + e.getMessage());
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
                Installed now = seenTo(each.unit(), each.reflex(), each.count());
                if (now != null && each.run().failure() != null) {
                    remark(
                            now.unit(),
                            "trigger " + each.reflex().name() + " has failed: "
                                    + each.run().failure());
                }
                board.wake(each.unit());
            }
        }
    }

    private @Nullable Installed seenTo(String unit, Reflex reflex, String count) {
        Installed now = installation.get(unit);
        return now == null ? null : installation.put(now.state().knowing(Map.of(key(reflex), count), Map.of()));
    }

    private static String key(Reflex reflex) {
        return "seen " + reflex.count().name();
    }

    void remark(Unit unit, String text) {
        remarks.add(new Turn.Remark(unit, text));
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

        Here(Installed acting, Reflex reflex, Sight sight) {
            this.acting = acting;
            this.reflex = reflex;
            this.sight = sight;
        }

        @Override
        public Value valueOf(Slot slot) {
            Attribute attribute =
                    requireNonNull(acting.blueprint().automation().attributes().get(slot));
            String json = sight.offers(attribute).stream()
                    .findFirst()
                    .orElse(board.known().get(attribute.signal()));
            return json == null ? Value.NULL : Value.fromJson(json);
        }

        @Override
        public String stateOf(String node) {
            return states.apply(node);
        }

        @Override
        public void call(String node, String operation, Map<String, Value> inputs, Consumer<@Nullable String> done) {
            calls.accept(new Call(node, operation, inputs, outcome -> done.accept(outcome.failure())));
        }

        @Override
        public void tell(String step, String how) {
            remark(acting.unit(), "trigger " + reflex.name() + ", " + step + ": " + how);
        }
    }
}
