package dev.tutti.tosca.internal.template;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.grammar.Keynames;
import dev.tutti.tosca.internal.types.Features;
import dev.tutti.tosca.internal.types.Occurrences;
import dev.tutti.tosca.internal.types.TypeDefinition;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Problems;
import dev.tutti.tosca.model.Slot;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Makes the nodes of a service template (TOSCA 2.0 sections 7.2, 8.3 and 14.1). */
record Population(Scope scope) {
    /** {@code given} are the nodes from outside that selectable templates stand for (section 15.5.3). */
    void create(Map<String, List<Entity>> given) {
        Graph graph = scope.graph;
        List<Entity> counted = new ArrayList<>();
        scope.blueprint.nodes().forEach((name, template) -> {
            if (name.equals("SELF")) {
                template.own().key().problem("SELF is a keyword; give the node another name");
            }
            TypeDefinition type = template.type(Family.NODE, scope.types);
            if (given.containsKey(name)) {
                graph.instances.put(name, given.get(name));
            } else if (type == null || !scope.registry.admitsNodes(1, template.own())) {
                graph.broken.add(name);
            } else {
                Entity first = node(scope.prefix + name, template, type, 0);
                graph.instances.put(name, List.of(first));
                if (template.has("count")) {
                    counted.add(first);
                    graph.uncounted.add(name);
                }
            }
        });
        // A count may read another node's property, so it waits until each template has its first node.
        counted.forEach(this::multiply);
        graph.instances.forEach((name, nodes) -> {
            if (!given.containsKey(name)) {
                nodes.forEach(node -> graph.nodes.put(node.name, node));
            }
        });
    }

    private void multiply(Entity first) {
        Template template = first.template();
        Element written = template.get("count");
        Long count = scope.registry.constants.natural(written, scope.queries(first));
        if (count == null || !scope.registry.admitsNodes(count - 1, written)) {
            return;
        }
        List<Entity> nodes = new ArrayList<>();
        for (int index = 0; index < count; index++) {
            nodes.add(index == 0 ? first : node(Names.ofNode(first.name, index), template, first.type, index));
        }
        scope.graph.instances.put(template.name(), nodes);
        scope.graph.uncounted.remove(template.name());
        if (count == 0) {
            Assignments.checkUnused(template, first.type, first.toString(), scope.blueprint);
        }
    }

    Entity node(String name, Template template, TypeDefinition type, int index) {
        Features features = type.features();
        Entity node = new Entity(scope, Slot.Owner.NODE, name, "", type, features, template.layers());
        node.index = index;
        node.selected = template.isSelected();
        node.interfaces = features.interfaces(node.templates, scope.types);
        node.artifacts = features.artifacts(template.own());
        if (template.layers().size() > 1) {
            node.artifacts =
                    new LinkedHashMap<>(features.artifacts(template.layers().get(0)));
            template.own().get("artifacts").entries().forEach(each -> node.artifacts.put(each.name(), each));
        }
        template.layers().forEach(layer -> checkCapabilities(layer, type));
        features.capabilities()
                .forEach((capability, definition) -> node.capabilities.put(
                        capability,
                        new Entity(
                                scope,
                                Slot.Owner.CAPABILITY,
                                name,
                                capability,
                                definition.type(),
                                definition.features(),
                                assignments(template, capability))));
        Entity namesake = scope.registry.nodes.put(name, node);
        scope.registry.admits(
                namesake == null,
                namesake == null ? template.own() : namesake.at(),
                "a count or a substitution makes another node that is called " + name + "; rename this one");
        return node;
    }

    private static List<Element> assignments(Template template, String capability) {
        if (!template.has("capabilities")) {
            return List.of(template.own().key());
        }
        List<Element> written = template.layers().stream()
                .flatMap(layer -> layer.get("capabilities").entries().stream())
                .filter(assignment -> assignment.name().equals(capability))
                .toList();
        return written.isEmpty() ? List.of(template.own().key()) : written;
    }

    private static void checkCapabilities(Element template, TypeDefinition type) {
        Set<String> defined = type.features().capabilities().keySet();
        for (Element assignment : template.get("capabilities").entries()) {
            Keynames.CAPABILITY_ASSIGNMENT.check(assignment);
            Directive.reachOf(assignment);
            Occurrences.assigned(assignment, Occurrences.ANY);
            if (!defined.contains(assignment.name())) {
                assignment
                        .key()
                        .problem(type + " has no capability " + assignment.name() + "; "
                                + Problems.choices(assignment.name(), defined));
            }
        }
    }
}
