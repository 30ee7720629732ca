package dev.tutti.planner.workflow;

import static java.util.Objects.requireNonNull;

import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Value;
import dev.tutti.tosca.model.Workflow;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One run of a workflow (TOSCA 1.3 section 7.3). A step begins once every step that names it under on_success has
 * succeeded, or one that names it under on_failure has failed. It does no I/O, and one thread owns it.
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

    /** A condition on an attribute that has no value yet does not hold. */
    public boolean holds(Expression condition) {
        return top.holds(condition);
    }

    /** The workflow itself, or one that it has inlined. */
    private final class Frame {
        private final Workflow workflow;
        private final Map<String, Value> inputs;
        private final Consumer<@Nullable String> ended;
        private final Map<String, Integer> awaited = new HashMap<>();
        private final Set<String> begun = new HashSet<>();
        private int underWay;
        private @Nullable String firstFailure;

        Frame(Workflow workflow, Map<String, Value> inputs, Consumer<@Nullable String> ended) {
            this.workflow = workflow;
            this.inputs = inputs;
            this.ended = ended;
        }

        void begin() {
            Optional<String> missing = workflow.required().stream()
                    .filter(name -> !inputs.containsKey(name))
                    .findFirst();
            String refusal = missing.isPresent()
                    ? "the input " + missing.get() + " of " + workflow.name() + " has no value"
                    : failureOf(() -> holds(workflow.precondition())
                            ? null
                            : "the precondition of " + workflow.name() + " does not hold");
            if (refusal != null || workflow.steps().isEmpty()) {
                ended.accept(refusal);
                return;
            }
            Set<String> first = new LinkedHashSet<>(workflow.steps().keySet());
            for (Workflow.Step step : workflow.steps().values()) {
                step.onSuccess().forEach(next -> awaited.merge(next, 1, Integer::sum));
                step.onSuccess().forEach(first::remove);
                step.onFailure().forEach(first::remove);
            }
            first.forEach(this::begin);
        }

        private void begin(String name) {
            if (begun.add(name)) {
                underWay++;
                agenda.add(() -> proceed(name, 0));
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
                step.onSuccess().stream()
                        .filter(next -> awaited.merge(next, -1, Integer::sum) == 0)
                        .forEach(this::begin);
            } else {
                firstFailure = Objects.requireNonNullElse(firstFailure, "step " + name + ": " + why);
                step.onFailure().forEach(this::begin);
            }
            if (--underWay == 0) {
                ended.accept(firstFailure);
            }
        }

        boolean holds(Expression condition) {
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
