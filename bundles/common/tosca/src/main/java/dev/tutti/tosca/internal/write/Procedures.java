package dev.tutti.tosca.internal.write;

import dev.tutti.tosca.internal.values.Clauses;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Trigger;
import dev.tutti.tosca.model.Value;
import dev.tutti.tosca.model.Workflow;
import java.util.List;

/** Writes workflows and triggers (TOSCA 2.0 sections 13.2 and 16.5). */
record Procedures(Topology topology) {
    Block workflows() {
        return Block.ordered(topology.workflows(), this::workflow);
    }

    static Block triggers(List<Trigger> triggers) {
        Block block = new Block();
        for (Trigger trigger : triggers) {
            block.put(
                    trigger.name(),
                    condition("condition", trigger.condition())
                            .put("event", trigger.count().name())
                            .section(
                                    "metadata",
                                    new Block()
                                            .put(
                                                    Trigger.COUNTED_AT,
                                                    trigger.count().entity()))
                            .section(
                                    "action",
                                    List.of(new Block()
                                            .put(Workflow.Verb.INLINE.keyname(), trigger.workflow())
                                            .map()))
                            .map());
        }
        return block;
    }

    private Expression workflow(Workflow workflow) {
        Block inputs = new Block();
        workflow.inputs().forEach((name, input) -> {
            Block definition = new Block()
                    .put("type", Declarations.typeOf(input.kind()))
                    .put("required", new Value.Bool(workflow.required().contains(name)))
                    .putAll(condition(
                            "validation", asClause(name, workflow.validations().getOrDefault(name, Workflow.ALWAYS))));
            inputs.put(
                    name,
                    (input.value() instanceof Value.Null ? definition : definition.put("default", input.value()))
                            .map());
        });
        return condition("precondition", workflow.precondition())
                .section("inputs", inputs)
                .section("steps", Block.ordered(workflow.steps(), this::step))
                .section(
                        "outputs",
                        Block.ordered(
                                workflow.outputs(),
                                value -> new Block().put("value", value).map()))
                .map();
    }

    private static Expression asClause(String input, Expression validation) {
        return validation.reduce(reference ->
                reference instanceof Reference.Input read && read.name().equals(input)
                        ? new Reference.Input(Clauses.SUBJECT, List.of(), read.position())
                        : reference);
    }

    private Expression step(Workflow.Step step) {
        Block block = new Block().put("target", step.node());
        if (!step.relationship().isEmpty()) {
            block.put(
                            "target_relationship",
                            topology.relationship(step.relationship()).requirement())
                    .section("metadata", new Block().put("relationship", step.relationship()));
        }
        return block.putAll(condition("filter", step.filter()))
                .put(
                        "activities",
                        Expression.list(step.activities().stream()
                                .map(Procedures::activity)
                                .toList()))
                .section(
                        "on_success",
                        step.onSuccess().stream().map(Value.Text::new).toList())
                .section(
                        "on_failure",
                        step.onFailure().stream().map(Value.Text::new).toList())
                .map();
    }

    private static Expression activity(Workflow.Activity activity) {
        String key = activity.verb() == Workflow.Verb.CALL_OPERATION ? "operation" : "workflow";
        Block body = new Block()
                .put(key, activity.subject())
                .section("inputs", Block.ordered(activity.inputs(), value -> value));
        return new Block().put(activity.verb().keyname(), body.shortened(key)).map();
    }

    private static Block condition(String key, Expression condition) {
        return condition.equals(Workflow.ALWAYS) ? new Block() : new Block().put(key, condition);
    }
}
