package dev.tutti.tosca.internal.template;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.types.TypeDefinition;
import dev.tutti.tosca.internal.types.Types;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Problems;
import dev.tutti.tosca.model.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The nodes and relationships of one use of a service template, before any value is read. */
final class Graph {
    /** By their names in the flat topology. */
    final Map<String, Entity> nodes = new LinkedHashMap<>();

    final List<Link> links = new ArrayList<>();

    /** The nodes that each template's name stands for. They are from outside if a requirement is mapped to it. */
    final Map<String, List<Entity>> instances = new LinkedHashMap<>();

    /** The relationships made from each relationship template. */
    final Map<String, List<Link>> uses = new HashMap<>();

    /** The templates whose type has a problem. What goes wrong with a path through them is no news. */
    final Set<String> broken = new HashSet<>();

    /** The templates whose count is not known. One node stands in for them all. */
    final Set<String> uncounted = new HashSet<>();

    static @Nullable TypeDefinition typeOf(Element template, Family family, Types types) {
        return (template.isScalar() || template.isList()) ? null : types.find(family, template.get("type"));
    }

    /**
     * The nodes that a template's or a group's name stands for: all that a count makes, and a substituted node without
     * its inner ones, which are not seen from here (TOSCA 2.0 section 7.2.1).
     */
    List<Entity> nodesCalled(String name, Element groups) {
        if (instances.containsKey(name)) {
            return instances.get(name).stream()
                    .filter(node -> nodes.containsKey(node.name))
                    .toList();
        }
        // TOSCA 2.0 section 16.2: a member may be a group.
        Set<String> reached = new LinkedHashSet<>(List.of(name));
        for (Deque<String> next = new ArrayDeque<>(reached); !next.isEmpty(); ) {
            groups.get(next.remove()).get("members").items().stream()
                    .map(Element::text)
                    .filter(member -> reached.add(member) && !instances.containsKey(member))
                    .forEach(next::add);
        }
        return reached.stream()
                .filter(instances::containsKey)
                .flatMap(member -> nodesCalled(member, groups).stream())
                .distinct()
                .toList();
    }

    /** The same, and a problem if there is no such template or group. */
    List<Entity> nodesCalled(Element named, Element groups) {
        String name = nameIn(named);
        if (name != null && !instances.containsKey(name) && !groups.has(name) && !broken.contains(name)) {
            named.problem(
                    "there is no node template or group " + name + "; " + Problems.choices(name, instances.keySet()));
        }
        return name == null ? List.of() : nodesCalled(name, groups);
    }

    /** The name of a template, which as a key may well look like a number. */
    static @Nullable String nameIn(Element reference) {
        return (reference.isScalar() && !(reference.scalar() instanceof Value.Text))
                ? reference.text()
                : reference.string();
    }
}
