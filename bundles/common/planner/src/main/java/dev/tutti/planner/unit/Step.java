package dev.tutti.planner.unit;

import dev.tutti.planner.TuttiTypes;
import dev.tutti.tosca.model.Artifact;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Operation;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Value;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * An operation, ready to run once the attributes that it reads are known.
 *
 * @param woven whether it is a relationship's operation in a node's lane
 * @param fingerprint differs if, and only if, the operation would do something else
 * @param operation its inputs refer to nothing but {@code reads} and the node's artifacts
 * @param files the model's files that it finds in its work folder, by their place there
 * @param artifacts the places in the work folder of the node's artifacts, by name
 * @param outputs the attributes that it sets; those that the operation does not map, it need not set
 */
public record Step(
        String title,
        Phase phase,
        boolean woven,
        String fingerprint,
        Operation operation,
        Map<String, Artifact> files,
        Map<String, String> artifacts,
        Map<Slot, Attribute> reads,
        Map<String, Attribute> outputs) {
    /** The operation's name within its interface. */
    public String name() {
        int of = title.indexOf(" of ");
        String own = of < 0 ? title : title.substring(0, of);
        return own.substring(own.lastIndexOf('.') + 1);
    }

    /** The attributes that it reads from all instances. */
    public List<Attribute> gathered() {
        return readsBy(Gathering::gatheredIn);
    }

    /** The attributes that it reads from one instance. */
    public List<Attribute> picked() {
        return readsBy(Gathering::pickedIn);
    }

    private List<Attribute> readsBy(Function<Expression, Stream<Slot>> slots) {
        return reads.isEmpty()
                ? List.of()
                : operation.inputs().values().stream()
                        .flatMap(slots)
                        .map(reads::get)
                        .filter(Objects::nonNull)
                        .distinct()
                        .toList();
    }

    /** Whether there is no implementation to run. */
    public boolean isNothing() {
        return TuttiTypes.typeOf(operation.primary()).equals(TuttiTypes.NO_SCRIPT)
                || awaitsSecret()
                || describesInstance();
    }

    /** Whether it is the start of a {@code tutti.nodes.Instance}, whose outputs the agent supplies. */
    public boolean describesInstance() {
        return TuttiTypes.typeOf(operation.primary()).isA(TuttiTypes.INSTANCE_STEP);
    }

    /** Whether it is a notification whose outputs a plugin keeps up to date. */
    public boolean feeds() {
        return phase == Phase.LISTEN && TuttiTypes.typeOf(operation.primary()).isA(TuttiTypes.FEED);
    }

    boolean awaitsSecret() {
        return TuttiTypes.typeOf(operation.primary()).isA(TuttiTypes.SECRET_STEP);
    }

    /** Whether it may leave out the outputs that the model maps. */
    public boolean hasOptionalOutputs() {
        return phase == Phase.LISTEN || TuttiTypes.typeOf(operation.primary()).isA(TuttiTypes.SELECTION);
    }

    public boolean changesSettings() {
        return TuttiTypes.typeOf(operation.primary()).isA(TuttiTypes.SETTINGS);
    }

    public boolean installsPlugin() {
        return Stream.of(TuttiTypes.INSTALLER, TuttiTypes.RUNTIME)
                .anyMatch(TuttiTypes.typeOf(operation.primary())::isA);
    }

    /** The same, to be run on request and with some inputs given. */
    public Step called(Map<String, Value> given) {
        Map<String, Expression> inputs = new TreeMap<>(operation.inputs());
        inputs.putAll(given);
        return new Step(
                title, Phase.CALL, woven, fingerprint, operation.with(inputs), files, artifacts, reads, outputs);
    }
}
