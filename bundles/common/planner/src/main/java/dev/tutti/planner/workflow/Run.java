package dev.tutti.planner.workflow;

import static java.util.Objects.requireNonNull;

import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Value;
import dev.tutti.tosca.model.Workflow;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One run of a workflow (TOSCA 1.3 section 7.3). A step is decided once all that lead to it are: see
 * {@link Edge}. It does no I/O, and one thread owns it.
 */
public final class Run {
    private final Repertoire repertoire;
    private final World world;

    /** What has become possible. Nothing recurses, since a chain of steps can be as long as the model. */
    private final Deque<Runnable> agenda = new ArrayDeque<>();

    /** What set_state has said. An agent knows better, so only this run's conditions see it. */
    private final Map<String, String> states = new HashMap<>();

    private final Frame top;
    private boolean over;
    private @Nullable String failure;

    public Run(Repertoire repertoire, String workflow, Map<String, Value> inputs, World world) {
        this.repertoire = repertoire;
        this.world = world;
        top = new Frame(repertoire.get(workflow), inputs, why -> {
            over = true;
            failure = why;
        });
        agenda.add(top::begin);
    }

    /** Does all that can be done now, and returns whether the run is over. */
    public boolean advance() {
        while (canAdvance()) {
            agenda.remove().run();
        }
        return over;
    }

    public boolean canAdvance() {
        return !agenda.isEmpty();
    }

    /** The first failure, also if an on_failure step has seen to it; null if there was none. */
    public @Nullable String failure() {
        return failure;
    }

    public Map<String, Value> outputs() {
        return top.values(top.workflow.outputs());
    }

    /** A comparison with an attribute that has no value yet does not hold. */
    public boolean holds(Expression condition) {
        return top.holds(condition);
    }

    /** What one step passes on to the next. Of all that lead to a step, the last in this order counts. */
    private enum Edge {
        /** A path for a failure that has not happened. */
        UNUSED,
        SUCCEEDED,
        /** A step before it has failed. */
        BARRED,
        /** A step that names it under on_failure has failed. */
        ALARMED
    }

    /** The workflow itself, or one that it has inlined. */
    private final class Frame {
        private final Workflow workflow;
        private final Map<String, Value> inputs;
        private final Consumer<@Nullable String> ended;
        private final Map<String, Integer> awaited = new HashMap<>();
        private final Map<String, Edge> verdicts = new HashMap<>();
        private int settled;
        private @Nullable String firstFailure;

        Frame(Workflow workflow, Map<String, Value> inputs, Consumer<@Nullable String> ended) {
            this.workflow = workflow;
            this.inputs = inputs;
            this.ended = ended;
        }

        void begin() {
            String refusal = failureOf(this::refusal);
            if (refusal != null || workflow.steps().isEmpty()) {
                ended.accept(refusal);
                return;
            }
            workflow.steps()
                    .values()
                    .forEach(step -> Stream.concat(step.onSuccess().stream(), step.onFailure().stream())
                            .forEach(next -> awaited.merge(next, 1, Integer::sum)));
            workflow.steps().keySet().stream()
                    .filter(name -> !awaited.containsKey(name))
                    .forEach(name -> agenda.add(() -> proceed(name, 0)));
        }

        /** Why it may not begin, or null. */
        private @Nullable String refusal() {
            for (Map.Entry<String, Parameter> input : workflow.inputs().entrySet()) {
                String name = input.getKey();
                String what = "the input " + name + " of " + workflow.name();
                Expression validation = workflow.validations().get(name);
                if (workflow.required().contains(name) && !inputs.containsKey(name)) {
                    return what + " has no value";
                } else if (validation != null
                        && !valueOf(
                                        inputs.containsKey(name)
                                                ? inputs.get(name)
                                                : input.getValue().value())
                                .equals(Value.NULL)
                        && !holds(validation)) {
                    return what + " does not meet its constraints; see its definition in the model";
                }
            }
            return holds(workflow.precondition()) ? null : "the precondition of " + workflow.name() + " does not hold";
        }

        private void settle(Workflow.Step step, Edge onSuccess, Edge onFailure) {
            step.onSuccess().forEach(next -> reach(next, onSuccess));
            step.onFailure().forEach(next -> reach(next, onFailure));
            if (++settled == workflow.steps().size()) {
                ended.accept(firstFailure);
            }
        }

        private void reach(String name, Edge edge) {
            Edge verdict = requireNonNull(verdicts.merge(name, edge, BinaryOperator.maxBy(Comparator.naturalOrder())));
            if (awaited.merge(name, -1, Integer::sum) == 0) {
                agenda.add(
                        verdict == Edge.SUCCEEDED || verdict == Edge.ALARMED
                                ? () -> proceed(name, 0)
                                : () -> settle(requireNonNull(workflow.steps().get(name)), verdict, Edge.UNUSED));
            }
        }

        private void proceed(String name, int done) {
            Workflow.Step step = requireNonNull(workflow.steps().get(name));
            Consumer<@Nullable String> next = why -> agenda.add(() -> {
                if (why == null) {
                    proceed(name, done + 1);
                } else {
                    end(name, step, "failed: " + why, why);
                }
            });
            String mistake = failureOf(() -> {
                if (done == 0 && !holds(step.filter())) {
                    end(name, step, "passed over: its filter does not hold", null);
                } else if (done == step.activities().size()) {
                    end(name, step, "done", null);
                } else {
                    perform(step, step.activities().get(done), next);
                }
                return null;
            });
            if (mistake != null) {
                next.accept(mistake);
            }
        }

        private void perform(Workflow.Step step, Workflow.Activity activity, Consumer<@Nullable String> next) {
            String subject = activity.subject();
            switch (activity.verb()) {
                case CALL_OPERATION ->
                    world.call(repertoire.runnerOf(step, activity), subject, values(activity.inputs()), next);
                case INLINE -> agenda.add(new Frame(repertoire.get(subject), values(activity.inputs()), next)::begin);
                case SET_STATE -> {
                    states.put(step.node(), subject);
                    next.accept(null);
                }
                case DELEGATE -> {
                    if (!subject.equals("deploy") && !subject.equals("install")) {
                        next.accept("only deploy can be delegated; a node is deleted when it leaves the model");
                    } else if (world.stateOf(step.node()).equals("started")) {
                        next.accept(null);
                    } else {
                        world.call(step.node(), "Standard.start", Map.of(), next);
                    }
                }
            }
        }

        private void end(String name, Workflow.Step step, String how, @Nullable String why) {
            if (!step.activities().isEmpty()) {
                world.tell(name, how);
            }
            if (why == null) {
                settle(step, Edge.SUCCEEDED, Edge.UNUSED);
            } else {
                firstFailure = Objects.requireNonNullElse(firstFailure, "step " + name + ": " + why);
                settle(step, Edge.BARRED, Edge.ALARMED);
            }
        }

        boolean holds(Expression condition) {
            if (condition instanceof Expression.Call call
                    && Set.of("and", "or", "not", "xor").contains(call.function())) {
                List<Expression> parts = call.arguments().stream()
                        .<Expression>map(part -> new Value.Bool(holds(part)))
                        .toList();
                return Expression.call(call.function(), parts).equals(Workflow.ALWAYS);
            }
            try {
                return valueOf(condition).equals(Workflow.ALWAYS);
            } catch (EvaluationException e) {
                if (condition.references().stream()
                        .anyMatch(reference -> resolve(reference).equals(Value.NULL))) {
                    return false;
                }
                throw e;
            }
        }

        /** Those with no value are left out. */
        Map<String, Value> values(Map<String, Expression> expressions) {
            Map<String, Value> values = new LinkedHashMap<>();
            expressions.forEach((name, expression) -> values.put(name, valueOf(expression)));
            values.values().removeIf(Value.NULL::equals);
            return values;
        }

        private Value valueOf(Expression expression) {
            return expression.reduce(this::resolve) instanceof Value value ? value : Value.NULL;
        }

        private Expression resolve(Reference reference) {
            if (reference instanceof Reference.Read read) {
                return world.valueOf(read.slot());
            } else if (!(reference instanceof Reference.Input input)) {
                throw new EvaluationException("only an operation's own input can get an artifact");
            } else if (input.name().startsWith(Repertoire.STATE)) {
                String node = input.name().substring(Repertoire.STATE.length());
                return new Value.Text(Objects.requireNonNullElseGet(states.get(node), () -> world.stateOf(node)));
            } else {
                Parameter declared = workflow.inputs().get(input.name());
                return inputs.containsKey(input.name())
                        ? inputs.get(input.name())
                        : declared == null ? Value.NULL : valueOf(declared.value());
            }
        }
    }

    private static @Nullable String failureOf(Supplier<@Nullable String> work) {
        try {
            return work.get();
        } catch (EvaluationException e) {
            return e.getMessage();
        }
    }
}
