package dev.tutti.planner.split;

import dev.tutti.tosca.model.Interface;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Operation;
import dev.tutti.tosca.model.Relationship;
import dev.tutti.tosca.model.Topology;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiFunction;

/** A change to each operation of a topology. */
@FunctionalInterface
public interface Rewrite {
    /** {@code runner} is the node in whose folder the operation runs. */
    Operation of(Operation operation, String name, String runner);

    default Topology applyTo(Topology topology) {
        Map<String, Node> nodes = mapped(
                topology.nodes(),
                (name, node) -> new Node(
                        node.name(),
                        node.type(),
                        node.values(),
                        node.capabilities(),
                        within(node.interfaces(), (title, operation) -> of(operation, title, name)),
                        node.artifacts(),
                        node.selector(),
                        node.position()));
        Map<String, Relationship> relationships = mapped(
                topology.relationships(),
                (name, each) -> new Relationship(
                        each.name(),
                        each.type(),
                        each.source(),
                        each.requirement(),
                        each.target(),
                        each.capability(),
                        each.values(),
                        within(
                                each.interfaces(),
                                (title, operation) -> of(operation, title, Placement.runnerOf(each, title))),
                        each.position()));
        return topology.with(nodes, relationships);
    }

    private static Map<String, Interface> within(
            Map<String, Interface> interfaces, BiFunction<String, Operation, Operation> change) {
        return mapped(interfaces, (name, each) -> each.with(mapped(each.operations(), change)));
    }

    private static <T> Map<String, T> mapped(Map<String, T> map, BiFunction<String, T, T> change) {
        Map<String, T> changed = new LinkedHashMap<>(map);
        changed.replaceAll(change);
        return changed;
    }
}
