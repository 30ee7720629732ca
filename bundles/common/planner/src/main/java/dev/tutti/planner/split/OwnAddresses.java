package dev.tutti.planner.split;

import dev.tutti.planner.TuttiTypes;
import dev.tutti.planner.unit.Expansion;
import dev.tutti.tosca.model.Artifact;
import dev.tutti.tosca.model.Capability;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Interface;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Operation;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Relationship;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Type;
import dev.tutti.tosca.model.Value;
import dev.tutti.tosca.model.Values;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A Compute with no operations stands for its agent's gateway. TOSCA has the orchestrator supply its private_address
 * (1.3 section 5.9.3), so one that is read and has no value gets an operation that finds it out.
 */
public final class OwnAddresses {
    private static final String ADDRESS = "private_address";
    private static final Type INTERFACE = Type.of("tutti.interfaces.Gateway");

    private OwnAddresses() {}

    static Topology of(Topology model, Placement placement) {
        Map<Slot, Node> wanting = new HashMap<>();
        for (Node node : model.nodes().values()) {
            if (isLackedBy(node.type(), node.values())
                    && placement.agents().containsKey(node.name())
                    && operationsOf(node.interfaces()).findAny().isEmpty()) {
                wanting.put(slotOf(node), node);
            }
        }
        if (wanting.isEmpty()) {
            return model;
        }
        operationsOf(model).forEach(operation -> operation.outputs().values().forEach(wanting::remove));
        Map<String, Node> nodes = new LinkedHashMap<>(model.nodes());
        expressionsOf(model).flatMap(each -> Expansion.reads(each).stream()).forEach(read -> {
            Node node = wanting.remove(read.slot());
            if (node != null) {
                nodes.put(node.name(), finding(node));
            }
        });
        return model.with(nodes, model.relationships());
    }

    public static boolean isLackedBy(Type type, Values values) {
        Parameter address = values.attributes().get(ADDRESS);
        return address != null && address.value().equals(Value.NULL) && TuttiTypes.isCalled(type, "Compute");
    }

    public static Operation finderFor(Node node) {
        var artifact = new Artifact(TuttiTypes.builtin(TuttiTypes.ADDRESS), "address", node.position());
        return new Operation(artifact, List.of(), null, Map.of(), Map.of("address", slotOf(node)), node.position());
    }

    private static Slot slotOf(Node node) {
        return new Slot(Slot.Owner.NODE, node.name(), "", true, ADDRESS);
    }

    private static Node finding(Node node) {
        Map<String, Interface> interfaces =
                Map.of("Standard", new Interface(INTERFACE, Map.of("start", finderFor(node)), Set.of()));
        return new Node(
                node.name(),
                node.type(),
                node.values(),
                node.capabilities(),
                interfaces,
                node.artifacts(),
                null,
                node.position());
    }

    private static Stream<Expression> expressionsOf(Topology model) {
        Stream<Values> values = Stream.concat(
                model.nodes().values().stream()
                        .flatMap(node -> Stream.concat(
                                Stream.of(node.values()),
                                node.capabilities().values().stream().map(Capability::values))),
                model.relationships().values().stream().map(Relationship::values));
        return Stream.of(
                        Stream.concat(
                                        values.flatMap(each -> Stream.of(each.properties(), each.attributes())),
                                        Stream.of(model.outputs()))
                                .flatMap(parameters ->
                                        parameters.values().stream().map(Parameter::value)),
                        operationsOf(model).flatMap(operation -> operation.inputs().values().stream()),
                        model.workflows().values().stream().flatMap(workflow -> workflow.expressions().stream()))
                .flatMap(Function.identity());
    }

    private static Stream<Operation> operationsOf(Topology model) {
        return Stream.concat(
                        model.nodes().values().stream().map(Node::interfaces),
                        model.relationships().values().stream().map(Relationship::interfaces))
                .flatMap(OwnAddresses::operationsOf);
    }

    private static Stream<Operation> operationsOf(Map<String, Interface> interfaces) {
        return interfaces.values().stream().flatMap(each -> each.operations().values().stream());
    }
}
