package dev.tutti.planner.reconcile;

import static java.util.Objects.requireNonNull;

import dev.tutti.planner.unit.Attribute;
import dev.tutti.planner.unit.Blueprint;
import dev.tutti.planner.unit.Gathering;
import dev.tutti.planner.unit.Phase;
import dev.tutti.planner.unit.SecretNode;
import dev.tutti.planner.unit.Step;
import dev.tutti.planner.unit.Unit;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One run of one step.
 *
 * @param attributes JSON of those that the step reads, by name; one with no value is left out
 * @param readings those that the unit is known to have read once the step has succeeded
 * @param routine whether it is a running node's health check or notification, which is neither journalled nor reported
 * @param news for a link that is told of the instances of another agent
 */
public record Job(
        Blueprint blueprint,
        Unit unit,
        Step step,
        Map<String, String> attributes,
        Map<String, String> readings,
        boolean routine,
        @Nullable News news) {

    /** Those that are {@code present} are the ones that the link has once the job has succeeded. */
    public record News(Batch batch, List<String> present) {}

    /** The batch that this job's outcome settles, if there is one. */
    @Nullable
    Batch batch() {
        return news == null || news.batch().equals(Batch.NONE) ? null : news.batch();
    }

    /** For a link that is told of instances: those added, changed, removed and present. {@code self} is this one. */
    public Map<String, List<String>> instances(String self) {
        if (unit.farEnd() == null) {
            return Map.of();
        }
        List<String> here = blueprint.units().containsKey(unit.farEnd()) ? List.of(self) : List.of();
        List<String> concerned = news == null ? here : news.batch().instances();
        return Map.of(
                "added", step.phase() == Phase.CONNECT ? concerned : List.of(),
                "changed", step.phase() == Phase.CHANGE ? concerned : List.of(),
                "removed", step.phase() == Phase.STOP ? concerned : List.of(),
                "present", news != null ? news.present() : step.phase() == Phase.STOP ? List.of() : here);
    }

    public boolean isCall() {
        return step.phase() == Phase.CALL;
    }

    /** Whether this is a node's own stop or start, run on request. */
    public boolean callsOwn(String operation) {
        return isCall() && step.title().equals(operation);
    }

    public boolean listens() {
        return step.phase() == Phase.LISTEN;
    }

    /** The names of the secrets that it reads. */
    public List<String> secrets() {
        return step.reads().isEmpty()
                ? List.of()
                : step.reads().values().stream()
                        .filter(read -> blueprint.secrets().containsKey(read) && attributes.containsKey(read.name()))
                        .map(read -> SecretNode.nameIn(requireNonNull(attributes.get(read.name()))))
                        .toList();
    }

    /**
     * The step's inputs; one with no value is left out.
     *
     * @param location gives the full path of a place in the work folder
     * @param secrets their values, by name
     * @throws EvaluationException if a function cannot be applied to the values of the attributes
     */
    public Map<String, Value> inputs(UnaryOperator<String> location, Map<String, String> secrets) {
        Map<String, Value> inputs = new LinkedHashMap<>();
        step.operation().inputs().forEach((name, expression) -> {
            try {
                if (Gathering.spread(expression, this::tableOf)
                                        .reduce(reference -> resolve(reference, location, secrets))
                                instanceof Value value
                        && !value.equals(Value.NULL)) {
                    inputs.put(name, value);
                }
            } catch (EvaluationException e) {
                throw new EvaluationException("input '" + name + "': " + e.getMessage());
            }
        });
        return inputs;
    }

    private @Nullable Map<String, String> tableOf(Slot slot) {
        String table = attributes.get(Table.nameOf(requireNonNull(step.reads().get(slot))));
        return table == null ? null : Table.read(table);
    }

    private Expression resolve(Reference reference, UnaryOperator<String> location, Map<String, String> secrets) {
        if (reference instanceof Reference.ArtifactFile file) {
            String place = file.location().isEmpty() ? step.artifacts().get(file.artifact()) : file.location();
            return new Value.Text(location.apply(requireNonNull(place)));
        }
        Attribute attribute = reference instanceof Reference.Read read
                ? requireNonNull(step.reads().get(read.slot()))
                : null;
        String json = attribute == null ? null : attributes.get(attribute.name());
        if (json != null && blueprint.secrets().containsKey(attribute)) {
            String secret = secrets.get(SecretNode.nameIn(json));
            return secret == null ? reference : new Value.Text(secret);
        }
        return json == null || json.equals(Value.NULL.json()) ? reference : Value.fromJson(json);
    }
}
