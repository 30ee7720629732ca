package dev.tutti.planner.reconcile;

import static java.util.Objects.requireNonNull;

import dev.tutti.planner.unit.Phase;
import dev.tutti.planner.unit.Step;
import dev.tutti.planner.unit.Unit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The calls that wait for their units to be idle. A unit's first stays in its queue while it runs. */
final class Calls {
    private static final int MOST_PER_UNIT = 64;

    private final Installation installation;
    private final Map<String, Deque<Call>> queues = new HashMap<>();
    private final List<Call.Answer> answers = new ArrayList<>();

    Calls(Installation installation) {
        this.installation = installation;
    }

    /** Returns the id of the unit that is to run it, or null if it has been refused. */
    @Nullable
    String queue(Call call) {
        List<Installed> units = installation.of(call.node());
        Installed holder = units.stream()
                .filter(now -> operationsOf(now.unit()).containsKey(call.operation()))
                .findFirst()
                .orElse(units.isEmpty() ? null : units.get(0));
        if (holder == null) {
            answer(call, failed("there is no node '" + call.node() + "' here"));
            return null;
        }
        Deque<Call> queue = queues.computeIfAbsent(holder.state().id(), any -> new ArrayDeque<>());
        if (queue.size() >= MOST_PER_UNIT) {
            answer(call, failed(MOST_PER_UNIT + " calls are waiting for this node already"));
            return null;
        }
        queue.add(call);
        return holder.state().id();
    }

    /** The step for an idle unit's next call. Those before it that cannot be run are refused. */
    @Nullable
    Step next(Installed now, Function<Step, @Nullable String> missingExecutor) {
        String id = now.state().id();
        while (queues.containsKey(id)) {
            Call call = queues.get(id).element();
            Map<String, Step> offered = operationsOf(now.unit());
            Step step = offered.get(call.operation());
            String missing = step == null ? null : missingExecutor.apply(step);
            if (step == null) {
                String others = offered.isEmpty() ? "none" : String.join(", ", offered.keySet());
                answerFirst(id, failed("it has no operation " + call.operation() + "; it has " + others));
            } else if (step.phase() == Phase.DELETE) {
                answerFirst(id, failed("a node is deleted when it leaves the model; change the model, or undeploy it"));
            } else if (now.state().stage() == Stage.INITIAL) {
                answerFirst(id, failed("it has not been created yet"));
            } else if (installation.standby().reasonFor(now.unit()) != null) {
                answerFirst(id, failed("it stands by on this instance"));
            } else if (missing != null) {
                answerFirst(id, failed("there is no executor for " + missing + " here; install its plugin"));
            } else {
                return step.called(call.inputs());
            }
        }
        return null;
    }

    private static Map<String, Step> operationsOf(Unit unit) {
        Map<String, Step> operations = new TreeMap<>();
        for (Step step : unit.steps()) {
            if (step.phase() != Phase.LISTEN && !(step.isNothing() && step.phase() == Phase.DELETE)) {
                boolean titled = step.phase() == Phase.CALL || step.woven() || unit.isLink();
                operations.put(
                        (titled ? "" : step.phase() == Phase.CHECK ? "Health." : "Standard.") + step.title(), step);
            }
        }
        return operations;
    }

    void answerFirst(String unit, Outcome outcome) {
        Deque<Call> queue = requireNonNull(queues.get(unit));
        answer(queue.remove(), outcome);
        if (queue.isEmpty()) {
            queues.remove(unit);
        }
    }

    void answer(Call call, Outcome outcome) {
        answers.add(new Call.Answer(call, outcome));
    }

    void refuseAll(String unit, String why) {
        while (queues.containsKey(unit)) {
            answerFirst(unit, failed(why));
        }
    }

    static Outcome failed(String why) {
        return new Outcome.Failed(why, null, "");
    }

    List<Call.Answer> drainAnswers() {
        List<Call.Answer> drained = List.copyOf(answers);
        answers.clear();
        return drained;
    }
}
