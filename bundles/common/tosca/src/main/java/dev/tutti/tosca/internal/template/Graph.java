package dev.tutti.tosca.internal.template;

import static java.util.Objects.requireNonNull;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.grammar.Keynames;
import dev.tutti.tosca.internal.types.Features;
import dev.tutti.tosca.internal.types.TypeDefinition;
import dev.tutti.tosca.internal.types.Types;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Problems;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Value;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The nodes and relationships of a service template, before any value is read. */
final class Graph {
    final Map<String, Entity> nodes = new LinkedHashMap<>();
    final Map<String, Link> links = new LinkedHashMap<>();

    /** The nodes whose type or requirements have a problem. What goes wrong with a path through them is no news. */
    final Set<String> broken = new HashSet<>();

    /** Creates the nodes (TOSCA 2.0 sections 7.2 and 8.3). */
    Graph(Element templates, Types types) {
        for (Element template : templates.entries()) {
            Keynames.NODE_TEMPLATE.check(template);
            if (template.name().equals("SELF")) {
                template.key().problem("SELF is a keyword; give the node another name");
            }
            TypeDefinition type = typeOf(template, Family.NODE, types);
            if (type == null) {
                broken.add(template.name());
            } else {
                nodes.put(template.name(), node(template, type, types));
            }
        }
    }

    /** Null also for a template that has been refused because its content comes from elsewhere. */
    static @Nullable TypeDefinition typeOf(Element template, Family family, Types types) {
        boolean reported =
                template.has("copy") || template.has("directives") || template.isScalar() || template.isList();
        return reported ? null : types.find(family, template.get("type"));
    }

    Entity ownerOf(Slot slot) {
        return requireNonNull(
                switch (slot.owner()) {
                    case NODE -> nodes.get(slot.entity());
                    case CAPABILITY ->
                        requireNonNull(nodes.get(slot.entity())).capabilities.get(slot.capability());
                    case RELATIONSHIP ->
                        requireNonNull(links.get(slot.entity())).relationship();
                });
    }

    /** The nodes that a template's or a group's name stands for. */
    List<Entity> nodesCalled(String name, Element groups) {
        if (nodes.containsKey(name)) {
            return List.of(nodes.get(name));
        }
        return groups.get(name).get("members").items().stream()
                .flatMap(member -> nodesCalled(member.text(), Element.nothing(groups.source())).stream())
                .distinct()
                .toList();
    }

    /** The same, and a problem if there is no such template or group. */
    List<Entity> nodesCalled(Element named, Element groups) {
        String name = nameIn(named);
        if (name != null && !nodes.containsKey(name) && !groups.has(name) && !broken.contains(name)) {
            named.problem("there is no node template or group " + name + "; " + Problems.choices(nodes.keySet()));
        }
        return name == null ? List.of() : nodesCalled(name, groups);
    }

    /** The name of a template, which as a key may well look like a number. */
    static @Nullable String nameIn(Element reference) {
        return (reference.isScalar() && !(reference.scalar() instanceof Value.Text))
                ? reference.text()
                : reference.string();
    }

    private static Entity node(Element template, TypeDefinition type, Types types) {
        Features features = type.features();
        Entity node = new Entity(Slot.Owner.NODE, template.name(), "", type, features, List.of(template));
        node.interfaces = features.interfaces(node.templates, types);
        node.artifacts = features.artifacts(template);
        Map<String, Element> assigned = new HashMap<>();
        for (Element assignment : template.get("capabilities").entries()) {
            Keynames.CAPABILITY_ASSIGNMENT.check(assignment);
            assigned.put(assignment.name(), assignment);
            if (!features.capabilities().containsKey(assignment.name())) {
                assignment
                        .key()
                        .problem(type + " has no capability " + assignment.name() + "; "
                                + Problems.choices(features.capabilities().keySet()));
            }
        }
        features.capabilities()
                .forEach((name, definition) -> node.capabilities.put(
                        name,
                        new Entity(
                                Slot.Owner.CAPABILITY,
                                node.name,
                                name,
                                definition.type(),
                                definition.features(),
                                List.of(assigned.getOrDefault(name, template.key())))));
        return node;
    }
}
