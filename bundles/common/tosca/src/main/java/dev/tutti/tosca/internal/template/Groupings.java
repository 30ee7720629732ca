package dev.tutti.tosca.internal.template;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.grammar.Keynames;
import dev.tutti.tosca.internal.types.TypeDefinition;
import dev.tutti.tosca.internal.types.Types;
import dev.tutti.tosca.internal.values.Typing;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Problems;
import dev.tutti.tosca.model.Group;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Policy;
import dev.tutti.tosca.model.Slot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Reads groups and policies (TOSCA 2.0 sections 16.2 and 16.4). */
record Groupings(Graph graph, Types types, Typing typing) {
    Map<String, Group> groups(Element section) {
        Map<String, Group> groups = new LinkedHashMap<>();
        for (Element group : section.entries()) {
            Keynames.GROUP.check(group);
            TypeDefinition type = Graph.typeOf(group, Family.GROUP, types);
            if (type != null) {
                List<String> members = listed(group.get("members"), type, Map.of());
                checkUnread(group, type);
                groups.put(
                        group.name(),
                        new Group(
                                group.name(),
                                type.type(),
                                members,
                                properties(group, type, "group "),
                                group.position()));
            }
        }
        return Collections.unmodifiableMap(groups);
    }

    List<Policy> policies(Element section, Element groupSection, Triggers triggers) {
        Map<String, Element> groups = new HashMap<>();
        groupSection.entries().forEach(group -> groups.put(group.name(), group));
        List<Policy> policies = new ArrayList<>();
        for (Element policy : section.namedItems()) {
            Keynames.POLICY.check(policy);
            TypeDefinition type = Graph.typeOf(policy, Family.POLICY, types);
            if (type != null) {
                List<String> targets = listed(policy.get("targets"), type, groups);
                policies.add(new Policy(
                        policy.name(),
                        type.type(),
                        targets,
                        properties(policy, type, "policy "),
                        triggers.of(policy, type),
                        policy.position()));
            }
        }
        return List.copyOf(policies);
    }

    /** No path leads to a group's attributes, and no agent stands for a group to run its operations. */
    private void checkUnread(Element group, TypeDefinition type) {
        if (group.has("attributes")) {
            Assignments.attributes(
                    new Entity(Slot.Owner.NODE, group.name(), "", type, type.features(), List.of(group)), typing);
        }
        Stream.of(group.get("interfaces"), type.inherited("interfaces"))
                .filter(interfaces -> !interfaces.entries().isEmpty())
                .forEach(interfaces -> interfaces
                        .key()
                        .cannotRun("the operations of a group cannot be run; give them to its members"));
    }

    private Map<String, Parameter> properties(Element template, TypeDefinition type, String label) {
        return Assignments.properties(
                type, type.features(), List.of(template), typing, template, label + template.name());
    }

    /** Members or targets, held to the types that the same key lists in the type. */
    private List<String> listed(Element list, TypeDefinition type, Map<String, Element> groups) {
        Matching matching = new Matching(types);
        Element allowed = type.inherited(list.name());
        Set<String> names = new LinkedHashSet<>();
        for (Element item : list.items()) {
            String name = Graph.nameIn(item);
            if (name == null || !names.add(name) || graph.broken.contains(name)) {
                continue;
            }
            Entity node = graph.nodes.get(name);
            Element group = groups.get(name);
            if (node != null) {
                matching.check(allowed, node.type, item, Family.NODE);
            } else if (group != null) {
                TypeDefinition groupType = Graph.typeOf(group, Family.GROUP, types);
                if (groupType != null) {
                    matching.check(allowed, groupType, item, Family.GROUP);
                }
            } else {
                item.problem("there is no node template " + (groups.isEmpty() ? "" : "or group ") + name + "; "
                        + Problems.choices(graph.nodes.keySet()));
            }
        }
        return List.copyOf(names);
    }
}
