package dev.tutti.client.catalogue;

import dev.tutti.client.policy.Scene;
import dev.tutti.planner.TuttiTypes;
import dev.tutti.planner.unit.Expansion;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Relationship;
import dev.tutti.tosca.model.Value;
import dev.tutti.tosca.model.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Writes the model that a consumer would, who gives some nodes their properties and requirements and leaves all else
 * to a published profile. Reading it also holds those properties against the profile's own constraints.
 *
 * @param namespace what the names of the profile's types begin with in the scene: nothing, or a word and a colon
 */
record Twin(Scene scene, Listing listing, String namespace) {
    static final String PROPERTY = " ".repeat(8);

    boolean covers(Node node) {
        return declares(node.type().name());
    }

    private boolean declares(String type) {
        return type.startsWith(namespace) && listing.types().contains(type.substring(namespace.length()));
    }

    /** One that runs nothing and tells its source nothing is only a matter of order. */
    boolean matters(Relationship relationship) {
        return Provenance.operationsIn(relationship.interfaces()).findAny().isPresent()
                || covers(scene.topology().node(relationship.target()))
                || readsThrough(scene.topology().node(relationship.source()), relationship);
    }

    static boolean readsThrough(Node source, Relationship relationship) {
        return Stream.concat(
                        Provenance.operationsIn(source.interfaces()),
                        Provenance.operationsIn(relationship.interfaces()))
                .flatMap(operation -> operation.inputs().values().stream())
                .flatMap(input -> Expansion.reads(input).stream())
                .map(read -> read.slot().entity())
                .anyMatch(entity -> entity.equals(relationship.target()) || entity.equals(relationship.name()));
    }

    /** Each property has a line of its own, which begins with {@link #PROPERTY}. */
    List<String> lines() {
        List<String> lines = new ArrayList<>(List.of(
                "tosca_definitions_version: tosca_2_0",
                "imports:",
                "- profile: " + quoted(TuttiTypes.PROFILE.name()),
                "- profile: " + quoted(listing.name().toString())));
        if (!namespace.isEmpty()) {
            lines.add("  namespace: " + quoted(namespace.substring(0, namespace.length() - 1)));
        }
        lines.addAll(List.of("service_template:", " node_templates:"));
        Map<String, Node> outsiders = new LinkedHashMap<>();
        for (Node node : scene.topology().nodes().values()) {
            if (covers(node)) {
                add(node, lines);
                scene.outgoing(node.name()).stream()
                        .filter(this::matters)
                        .map(each -> scene.topology().node(each.target()))
                        .filter(target -> !covers(target))
                        .forEach(target -> outsiders.put(target.name(), target));
            }
        }
        outsiders.forEach((name, node) ->
                lines.add("  %s: {type: %s, directives: [select]}".formatted(quoted(name), quoted(nearestType(node)))));
        return lines;
    }

    private void add(Node node, List<String> lines) {
        lines.addAll(List.of(
                "  " + quoted(node.name()) + ":",
                "   type: " + quoted(node.type().name()),
                "   properties:"));
        lines.addAll(known(node.values()));
        lines.add("   capabilities:");
        node.capabilities().forEach((name, each) -> {
            if (!known(each.values()).isEmpty()) {
                lines.addAll(List.of("    " + quoted(name) + ":", "     properties:"));
                lines.addAll(known(each.values()));
            }
        });
        if (scene.isStandIn(node) || !scene.own().contains(node.name())) {
            lines.add("   directives: [select]");
            return;
        }
        lines.add("   requirements:");
        for (Relationship each : scene.outgoing(node.name())) {
            if (matters(each)) {
                lines.addAll(
                        List.of("   - " + quoted(each.requirement()) + ":", "      node: " + quoted(each.target())));
                if (!known(each.values()).isEmpty()) {
                    lines.addAll(List.of("      relationship:", "       properties:"));
                    lines.addAll(known(each.values()));
                }
            }
        }
    }

    /** For a target whose type is not the profile's: the nearest one that the profile can know. */
    private String nearestType(Node node) {
        return node.type().lineage().stream()
                .filter(name -> name.startsWith("tosca.") || declares(name))
                .findFirst()
                .orElse("tosca.nodes.Root");
    }

    /** No constraint can be checked of the others, so they have to be the type's own defaults. */
    private List<String> known(Values values) {
        List<String> lines = new ArrayList<>();
        scene.propertiesIn(values).forEach((name, expression) -> {
            if (expression instanceof Value value) {
                lines.add(PROPERTY + quoted(name) + ": " + escaped(value).json());
            }
        });
        return lines;
    }

    private static String quoted(String text) {
        return escaped(text(text)).json();
    }

    /** Text that begins with a dollar would be read as a function (TOSCA 2.0 section 10.1). */
    private static Value escaped(Value value) {
        if (value instanceof Value.Items list) {
            return new Value.Items(list.items().stream().map(Twin::escaped).toList());
        } else if (value instanceof Value.Entries map) {
            Map<String, Value> entries = new LinkedHashMap<>();
            map.entries().forEach((key, entry) -> entries.put(escaped(text(key)).text(), escaped(entry)));
            return new Value.Entries(entries);
        }
        return value instanceof Value.Text text && text.value().startsWith("$") ? text("$" + text.value()) : value;
    }

    private static Value text(String text) {
        return new Value.Text(text);
    }
}
