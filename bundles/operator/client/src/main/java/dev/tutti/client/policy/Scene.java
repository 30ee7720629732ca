package dev.tutti.client.policy;

import dev.tutti.client.model.Source;
import dev.tutti.planner.select.StandIn;
import dev.tutti.planner.unit.Expansion;
import dev.tutti.planner.unit.Lineage;
import dev.tutti.planner.unit.Terms;
import dev.tutti.planner.unit.Units;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Relationship;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Type;
import dev.tutti.tosca.model.Value;
import dev.tutti.tosca.model.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A model or a subgraph that is to be judged, with all worked out that is known before it runs. */
public final class Scene {
    /** What rules see in place of the type of a node that only stands for another deployment's. */
    private static final Type SELECTION = Type.of("tutti.nodes.Selection");

    private final Source source;
    private final Expansion expansion;
    private final Map<String, Set<String>> needs = new HashMap<>();
    private final Set<String> own;
    private final Collection<String> files;
    private final Map<String, List<Relationship>> outgoing;

    private Scene(Source source, Units units, Set<String> own, Collection<String> files) {
        this.source = source;
        expansion = units.expansion();
        units.byId().values().stream()
                .filter(unit -> !unit.isLink())
                .forEach(unit -> needs.put(unit.node(), unit.openInputs()));
        this.own = own;
        this.files = files;
        outgoing = topology().relationships().values().stream().collect(Collectors.groupingBy(Relationship::source));
    }

    public static Scene ofModel(Source model) {
        Topology topology = model.topology();
        return new Scene(model, Units.ofAll(topology), topology.nodes().keySet(), model.files());
    }

    /** Another organisation has made it, and its agent unpacks every file, whether or not a node names it. */
    public static Scene ofSubgraph(Source subgraph) throws IOException {
        Terms terms = Terms.of(subgraph.topology());
        var units = new Units(subgraph.topology(), terms.scope(), Lineage.of("", Map.of()));
        Path root = subgraph.model().root();
        try (Stream<Path> tree = Files.walk(root)) {
            List<String> files = tree.filter(Files::isRegularFile)
                    .map(file -> root.relativize(file).toString())
                    .toList();
            return new Scene(subgraph, units, terms.own(), files);
        }
    }

    public Source source() {
        return source;
    }

    public Topology topology() {
        return source.topology();
    }

    /** The nodes that are not mere proxies. */
    public Set<String> own() {
        return own;
    }

    /** All that travel with it. */
    public Collection<String> files() {
        return files;
    }

    public List<Relationship> outgoing(String node) {
        return outgoing.getOrDefault(node, List.of());
    }

    public Expression expand(Expression expression) {
        return expansion.expand(expression, Terms.NOWHERE);
    }

    /** Those that are set. */
    public Map<String, Expression> propertiesIn(Values values) {
        Map<String, Expression> properties = new LinkedHashMap<>();
        values.properties().forEach((name, property) -> properties.put(name, expand(property.value())));
        properties.values().removeIf(Value.NULL::equals);
        return properties;
    }

    /** Whether a node stands for another deployment's, and runs nothing of the model's. */
    public boolean isStandIn(Node node) {
        return StandIn.isInert(node) && outgoing(node.name()).isEmpty();
    }

    Resident.Traits traitsOf(String name) {
        Node node = topology().node(name);
        Map<String, List<Resident.Target>> requirements = new LinkedHashMap<>();
        for (Relationship each : outgoing(name)) {
            Node target = topology().node(each.target());
            requirements
                    .computeIfAbsent(each.requirement(), any -> new ArrayList<>())
                    .add(new Resident.Target(target.name(), target.type(), propertiesIn(target.values())));
        }
        return new Resident.Traits(
                isStandIn(node) ? SELECTION : node.type(),
                propertiesIn(node.values()),
                requirements,
                needs.getOrDefault(name, Set.of()));
    }
}
