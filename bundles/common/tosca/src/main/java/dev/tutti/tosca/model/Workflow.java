package dev.tutti.tosca.model;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * An imperative workflow. A step that the model aims at a group, or at several nodes, is one step for each here.
 *
 * @param inputs its expressions refer to these as inputs; a parameter's value is its default
 * @param required the inputs that must be given
 * @param validations what an input must meet if it has a value, for those that have constraints
 * @param outputs worked out once it has ended
 */
public record Workflow(
        String name,
        Map<String, Parameter> inputs,
        Set<String> required,
        Map<String, Expression> validations,
        Expression precondition,
        Map<String, Step> steps,
        Map<String, Expression> outputs,
        Position position) {
    public static final Value ALWAYS = new Value.Bool(true);

    /**
     * Activities that run one after another on a node.
     *
     * @param relationship one that starts at the node and takes its place, or nothing
     * @param filter unless this holds, the activities are passed over
     */
    public record Step(
            String node,
            String relationship,
            Expression filter,
            List<Activity> activities,
            List<String> onSuccess,
            List<String> onFailure,
            Position position) {}

    /**
     * One thing that a step does.
     *
     * @param subject an operation as {@code Interface.operation}, a state, or a workflow
     */
    public record Activity(Verb verb, String subject, Map<String, Expression> inputs) {}

    /** The kinds of activity, by their keynames. */
    public enum Verb {
        CALL_OPERATION,
        SET_STATE,
        DELEGATE,
        INLINE;

        public String keyname() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The names of the workflows that it inlines itself. */
    public List<String> inlined() {
        return steps.values().stream()
                .flatMap(step -> step.activities().stream())
                .filter(activity -> activity.verb() == Verb.INLINE)
                .map(Activity::subject)
                .distinct()
                .toList();
    }

    public List<Expression> expressions() {
        List<Expression> all = new ArrayList<>();
        map(each -> {
            all.add(each);
            return each;
        });
        return all;
    }

    public Workflow with(Map<String, Step> otherSteps, Map<String, Expression> otherOutputs) {
        return new Workflow(name, inputs, required, validations, precondition, otherSteps, otherOutputs, position);
    }

    /** The same, with each expression changed. */
    public Workflow map(UnaryOperator<Expression> change) {
        Map<String, Step> changed = new LinkedHashMap<>(steps);
        changed.replaceAll((any, step) -> new Step(
                step.node(),
                step.relationship(),
                change.apply(step.filter()),
                step.activities().stream()
                        .map(each -> new Activity(each.verb(), each.subject(), map(each.inputs(), change)))
                        .toList(),
                step.onSuccess(),
                step.onFailure(),
                step.position()));
        Map<String, Parameter> presets = new LinkedHashMap<>(inputs);
        presets.replaceAll((any, input) -> new Parameter(input.kind(), change.apply(input.value()), input.position()));
        return new Workflow(
                name,
                presets,
                required,
                map(validations, change),
                change.apply(precondition),
                changed,
                map(outputs, change),
                position);
    }

    /** The same, with a prefix on its name and on those of the workflows that it inlines. */
    public Workflow within(String prefix) {
        Map<String, Step> renamed = new LinkedHashMap<>(steps);
        renamed.replaceAll((any, step) -> new Step(
                step.node(),
                step.relationship(),
                step.filter(),
                step.activities().stream()
                        .map(each -> each.verb() == Verb.INLINE
                                ? new Activity(each.verb(), prefix + each.subject(), each.inputs())
                                : each)
                        .toList(),
                step.onSuccess(),
                step.onFailure(),
                step.position()));
        return new Workflow(prefix + name, inputs, required, validations, precondition, renamed, outputs, position);
    }

    private static Map<String, Expression> map(Map<String, Expression> expressions, UnaryOperator<Expression> change) {
        Map<String, Expression> changed = new LinkedHashMap<>(expressions);
        changed.replaceAll((any, each) -> change.apply(each));
        return changed;
    }
}
