package dev.tutti.tosca.internal.template;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.yaml.Problems;
import dev.tutti.tosca.model.Artifact;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Position;
import dev.tutti.tosca.model.Relationship;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Each substituting template reads its own types. In one topology, a name can have only one parent. */
final class Lineages {
    private record Name(Family family, String name) {}

    private final Problems problems;
    private final Map<Name, List<String>> parents = new HashMap<>();

    Lineages(Problems problems) {
        this.problems = problems;
    }

    void check(Topology topology) {
        for (Node node : topology.nodes().values()) {
            check(Family.NODE, node.type(), node.position());
            node.capabilities().values().forEach(each -> check(Family.CAPABILITY, each.type(), node.position()));
            node.interfaces().values().forEach(each -> check(Family.INTERFACE, each.type(), node.position()));
        }
        for (Relationship relationship : topology.relationships().values()) {
            check(Family.RELATIONSHIP, relationship.type(), relationship.position());
            relationship
                    .interfaces()
                    .values()
                    .forEach(each -> check(Family.INTERFACE, each.type(), relationship.position()));
        }
        for (Artifact artifact : artifactsOf(topology)) {
            if (artifact.type() != null) {
                check(Family.ARTIFACT, artifact.type(), artifact.position());
            }
        }
        topology.groups().values().forEach(group -> check(Family.GROUP, group.type(), group.position()));
        topology.policies().forEach(policy -> check(Family.POLICY, policy.type(), policy.position()));
    }

    private static List<Artifact> artifactsOf(Topology topology) {
        Stream<Artifact> implementing = Stream.concat(
                        topology.nodes().values().stream().map(Node::interfaces),
                        topology.relationships().values().stream().map(Relationship::interfaces))
                .flatMap(interfaces -> interfaces.values().stream())
                .flatMap(each -> each.operations().values().stream())
                .flatMap(operation -> Stream.concat(Stream.of(operation.primary()), operation.dependencies().stream()));
        return Stream.concat(
                        implementing,
                        topology.nodes().values().stream().flatMap(node -> node.artifacts().values().stream()))
                .toList();
    }

    private void check(Family family, Type type, Position position) {
        List<String> lineage = type.lineage();
        for (int i = 0; i < lineage.size(); i++) {
            List<String> parent = lineage.subList(i + 1, Math.min(i + 2, lineage.size()));
            if (!parents.computeIfAbsent(new Name(family, lineage.get(i)), first -> parent)
                    .equals(parent)) {
                problems.addObstacle(
                        position,
                        family.label() + " " + lineage.get(i)
                                + " has another parent in another of the model's templates; define it in one file that both import");
            }
        }
    }
}
