package dev.tutti.planner.reconcile;

import static java.util.Objects.requireNonNull;

import dev.tutti.planner.TuttiTypes;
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
    private static final int MOST_PER_UNIT = 16;

    private final Map<String, Deque<Call>> queues = new HashMap<>();
    private final List<Call.Answer> answers = new ArrayList<>();

    void queue(String unit, Call call) {
        Deque<Call> queue = queues.computeIfAbsent(unit, any -> new ArrayDeque<>());
        if (queue.size() < MOST_PER_UNIT) {
            queue.add(call);
        } else {
            refuse(call, MOST_PER_UNIT + " calls are waiting for this node already");
        }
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
                refuseFirst(
                        id,
                        "it has no operation " + call.operation() + "; it has "
                                + (offered.isEmpty() ? "none" : String.join(", ", offered.keySet())));
            } else if (step.phase() == Phase.STOP || step.phase() == Phase.DELETE) {
                refuseFirst(id, "its state would no longer be true; change the model, or undeploy it");
            } else if (now.state().stage() == Stage.INITIAL) {
                refuseFirst(id, "it has not been created yet");
            } else if (missing != null) {
                refuseFirst(id, "there is no executor for " + missing + " here; install its plugin");
            } else {
                return step.called(call.inputs());
            }
        }
        return null;
    }

    private static Map<String, Step> operationsOf(Unit unit) {
        Map<String, Step> operations = new TreeMap<>();
        for (Step step : unit.steps()) {
            if (!step.woven() && !TuttiTypes.typeOf(step.operation().primary()).equals(TuttiTypes.NO_SCRIPT)) {
                String owner = switch (step.phase()) {
                    case CALL -> "";
                    case CHECK -> "Health.";
                    default -> "Standard.";
                };
                operations.put(owner + step.title(), step);
            }
        }
        return operations;
    }

    void answer(String unit, Outcome outcome) {
        Deque<Call> queue = requireNonNull(queues.get(unit));
        answers.add(new Call.Answer(queue.remove(), outcome));
        if (queue.isEmpty()) {
            queues.remove(unit);
        }
    }

    void refuse(Call call, String why) {
        answers.add(new Call.Answer(call, new Outcome.Failed(why, null, "")));
    }

    void refuseAll(String unit, String why) {
        while (queues.containsKey(unit)) {
            refuseFirst(unit, why);
        }
    }

    private void refuseFirst(String unit, String why) {
        answer(unit, new Outcome.Failed(why, null, ""));
    }

    List<Call.Answer> drainAnswers() {
        List<Call.Answer> drained = List.copyOf(answers);
        answers.clear();
        return drained;
    }
}
