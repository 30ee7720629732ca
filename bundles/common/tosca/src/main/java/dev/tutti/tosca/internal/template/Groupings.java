package dev.tutti.tosca.internal.template;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.grammar.Keynames;
import dev.tutti.tosca.internal.types.TypeDefinition;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Problems;
import dev.tutti.tosca.model.Group;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Policy;
import dev.tutti.tosca.model.Trigger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Reads groups and policies (TOSCA 2.0 sections 16.2 and 16.4). */
record Groupings(Scope scope) {
    Map<String, Group> groups(Element section) {
        Map<String, Group> groups = new LinkedHashMap<>();
        for (Element group : section.entries()) {
            Keynames.GROUP.check(group);
            TypeDefinition type = Graph.typeOf(group, Family.GROUP, scope.types);
            if (type != null) {
                check(group.get("members"), type, section);
                Assignments.checkAttributes(group, type, scope.typing(null));
                checkIsPassive(group, type);
                String name = scope.prefix + group.name();
                List<String> members = group.get("members").items().stream()
                        .flatMap(member -> scope.graph.nodesCalled(member.text(), section).stream())
                        .map(node -> node.name)
                        .distinct()
                        .toList();
                groups.put(
                        name,
                        new Group(name, type.type(), members, properties(group, type, "group "), group.position()));
            }
        }
        return Collections.unmodifiableMap(groups);
    }

    List<Policy> policies(Element section, Element groupSection, Triggers triggers) {

        List<Policy> policies = new ArrayList<>();
        for (Element policy : section.namedItems()) {
            Keynames.POLICY.check(policy);
            TypeDefinition type = Graph.typeOf(policy, Family.POLICY, scope.types);
            if (type == null) {
                continue;
            }
            check(policy.get("targets"), type, groupSection);
            Map<String, Parameter> properties = properties(policy, type, "policy ");
            List<String> targets = targets(policy.get("targets").items(), groupSection);
            // With no targets it would apply to all, so it goes when a count of 0 leaves it none.
            if (!targets.isEmpty() || (policy.get("targets").items().isEmpty() && scope.outer == null)) {
                policies.add(new Policy(
                        scope.prefix + policy.name(),
                        type.type(),
                        targets,
                        properties,
                        triggers.of(policy, type).stream()
                                .map(each -> new Trigger(
                                        each.name(),
                                        each.count(),
                                        each.condition(),
                                        scope.prefix + each.workflow(),
                                        each.position()))
                                .toList(),
                        policy.position()));
            }
        }
        return List.copyOf(policies);
    }

    private Map<String, Parameter> properties(Element template, TypeDefinition type, String label) {
        return Assignments.properties(
                type, type.features(), List.of(template), scope.typing(null), template, label + template.name());
    }

    /** What holds for a substituted node holds for its parts, and an inner policy for none but its own service's nodes. */
    private List<String> targets(List<Element> written, Element groups) {
        Set<String> names = new LinkedHashSet<>();
        List<Entity> nodes = new ArrayList<>();
        for (Element target : written) {
            boolean isNode = scope.graph.instances.containsKey(target.text());
            List<Entity> called = scope.graph.nodesCalled(target.text(), groups);
            nodes.addAll(called);
            if (isNode) {
                called.forEach(node -> names.add(node.name));
            } else if (groups.has(target.text())) {
                names.add(scope.prefix + target.text());
            }
        }
        (written.isEmpty() ? Stream.ofNullable(scope.outer) : nodes.stream())
                .flatMap(Entity::parts)
                .forEach(part -> names.add(part.name));
        return List.copyOf(names);
    }

    /** Before Simple Profile 1.3, a group could have operations and requirements (1.3 sections 3.7.11 and 3.8.5). */
    private static void checkIsPassive(Element group, TypeDefinition type) {
        for (Element each : Stream.of(group.get("interfaces"), type.inherited("interfaces"))
                .flatMap(section -> section.entries().stream())
                .toList()) {
            if (each.entries().stream()
                    .anyMatch(key -> !List.of("type", "description", "inputs").contains(key.name()))) {
                each.cannotRun("a group has no agent to run its operations; move them to a node");
            }
        }
        type.inherited("requirements")
                .namedItems()
                .forEach(each -> each.cannotRun("a group's requirement cannot be fulfilled; move it to a node type"));
    }

    /** Holds members or targets to the types that the same key lists in the type. */
    private void check(Element list, TypeDefinition type, Element groups) {
        Graph graph = scope.graph;
        Matching matching = new Matching(scope);
        Element allowed = type.inherited(list.name());
        Set<String> names = new LinkedHashSet<>();
        for (Element item : list.items()) {
            String name = Graph.nameIn(item);
            if (name == null || !names.add(name) || graph.broken.contains(name)) {
                continue;
            }
            List<Entity> nodes = graph.instances.get(name);
            Element group = groups.get(name);
            if (nodes != null) {
                nodes.stream().limit(1).forEach(node -> matching.check(allowed, node.type, Family.NODE, item::problem));
            } else if (group.exists() && list.name().equals("members")) {
                graph.nodesCalled(name, groups)
                        .forEach(node -> matching.check(allowed, node.type, Family.NODE, item::problem));
            } else if (group.exists()) {
                TypeDefinition groupType = Graph.typeOf(group, Family.GROUP, scope.types);
                if (groupType != null) {
                    matching.check(allowed, groupType, Family.GROUP, item::problem);
                }
            } else {
                item.problem("there is no node template "
                        + (groups.isEmpty() || list.name().equals("members") ? "" : "or group ") + name + "; "
                        + Problems.choices(name, graph.instances.keySet()));
            }
        }
    }
}
