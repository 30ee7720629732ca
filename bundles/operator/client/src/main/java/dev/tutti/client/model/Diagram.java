package dev.tutti.client.model;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.tutti.planner.split.Placement;
import dev.tutti.tosca.Model;
import dev.tutti.tosca.model.Problem;
import dev.tutti.tosca.model.Topology;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * What a picture of a model shows. One that cannot be deployed yet has a picture too.
 *
 * @param warnings why it may lack parts, or show a node with no agent
 */
public record Diagram(List<Box> boxes, List<Arrow> arrows, List<Problem> warnings) {
    /** A node. */
    public record Box(String name, String type, Optional<String> agent) {}

    /** A relationship. */
    public record Arrow(String source, String requirement, String target, boolean crossesAgents) {}

    public static Diagram of(Model model, Placement.Agents naming) {
        Topology topology = model.topology();
        List<Problem> warnings = new ArrayList<>();
        Map<String, String> agents = Placement.of(topology, naming, warnings).agents();
        warnings.addAll(0, model.obstacles());
        return of(topology, agents, warnings);
    }

    /** {@code agents} are by node. */
    public static Diagram of(Topology topology, Map<String, String> agents, List<Problem> warnings) {
        return new Diagram(
                topology.nodes().values().stream()
                        .map(node ->
                                new Box(node.name(), node.type().name(), Optional.ofNullable(agents.get(node.name()))))
                        .toList(),
                topology.relationships().values().stream()
                        .map(each -> new Arrow(
                                each.source(),
                                each.requirement(),
                                each.target(),
                                !Objects.equals(agents.get(each.source()), agents.get(each.target()))))
                        .toList(),
                warnings);
    }

    public Map<Optional<String>, List<Box>> byAgent() {
        return boxes.stream().collect(groupingBy(Box::agent, LinkedHashMap::new, toList()));
    }
}
