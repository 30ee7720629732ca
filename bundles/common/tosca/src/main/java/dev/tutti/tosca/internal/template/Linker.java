package dev.tutti.tosca.internal.template;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.grammar.Keynames;
import dev.tutti.tosca.internal.types.RequirementDefinition;
import dev.tutti.tosca.internal.types.TypeDefinition;
import dev.tutti.tosca.internal.types.Types;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Problems;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes a relationship of each requirement assignment (TOSCA 2.0 section 8.5; Simple Profile 1.3 section 3.8.2). */
final class Linker {
    private final Graph graph;
    private final Types types;
    private final Matching matching;
    private final Map<String, Element> templates = new LinkedHashMap<>();
    private final Map<String, Integer> uses = new HashMap<>();

    Linker(Graph graph, Element relationshipTemplates, Types types) {
        this.graph = graph;
        this.types = types;
        this.matching = new Matching(types);
        for (Element template : relationshipTemplates.entries()) {
            Keynames.RELATIONSHIP_TEMPLATE.check(template);
            templates.put(template.name(), template);
        }
    }

    void link() {
        for (Entity node : graph.nodes.values()) {
            assignments(node).stream()
                    .map(this::templateOf)
                    .filter(Objects::nonNull)
                    .forEach(template -> uses.merge(template.name(), 1, Integer::sum));
        }
        for (Entity node : graph.nodes.values()) {
            for (Element assignment : assignments(node)) {
                if (!link(node, assignment)) {
                    graph.broken.add(node.name);
                }
            }
        }
    }

    List<Element> unusedTemplates() {
        return templates.values().stream()
                .filter(template -> !uses.containsKey(template.name()))
                .toList();
    }

    private static List<Element> assignments(Entity node) {
        return node.templates.get(0).get("requirements").namedItems();
    }

    /** Of a type and a template with one name, TOSCA 2.0 section 8.5.2 takes the type. */
    private @Nullable Element templateOf(Element assignment) {
        Element named = assignment.get("relationship").getOrSelf("type");
        if (!(named.scalar() instanceof Value.Text name) || !templates.containsKey(name.value())) {
            return null;
        }
        boolean isType = named.isTosca2() && types.lookUp(Family.RELATIONSHIP, named.source(), name.value()) != null;
        return isType ? null : templates.get(name.value());
    }

    private boolean link(Entity source, Element assignment) {
        if (assignment.isMap()) {
            Keynames.REQUIREMENT_ASSIGNMENT.check(assignment);
        }
        Element inline = assignment.get("relationship");
        Keynames.RELATIONSHIP.checkIfLong(inline);
        String requirement = assignment.name();
        RequirementDefinition definition = source.features.requirements().get(requirement);
        if (definition == null) {
            assignment
                    .key()
                    .problem(source.type + " has no requirement " + requirement + "; "
                            + Problems.choices(source.features.requirements().keySet()));
            return false;
        }
        Element template = templateOf(assignment);
        Entity target = target(assignment);
        TypeDefinition type =
                template != null ? Graph.typeOf(template, Family.RELATIONSHIP, types) : typeOf(assignment, definition);
        Entity capability =
                (target == null || type == null) ? null : matching.match(source, assignment, definition, type, target);
        if (target == null || type == null || capability == null) {
            return false;
        }
        List<Link> siblings = source.requirements.computeIfAbsent(requirement, first -> new ArrayList<>());
        if (siblings.size() >= definition.most()) {
            assignment
                    .key()
                    .problem(source.type + " allows at most " + definition.most() + " of requirement " + requirement
                            + "; remove this one");
        }
        Entity relationship = new Entity(
                Slot.Owner.RELATIONSHIP,
                name(source, requirement, siblings.size(), template),
                "",
                type,
                definition.features(type, types),
                template == null ? List.of(inline) : List.of(template, inline));
        relationship.interfaces = relationship.features.interfaces(relationship.templates, types);
        Link link = new Link(
                relationship,
                source,
                requirement,
                target,
                capability,
                assignment.key().position());
        relationship.link = link;
        siblings.add(link);
        capability.incoming.add(link);
        graph.links.put(relationship.name, link);
        return true;
    }

    private String name(Entity source, String requirement, int index, @Nullable Element template) {
        if (template != null && uses.getOrDefault(template.name(), 0) == 1) {
            return template.name();
        }
        for (int free = index; ; free++) {
            String name = Names.ofRelationship(source.name, requirement, free);
            if (!graph.links.containsKey(name) && uses.getOrDefault(name, 0) != 1) {
                return name;
            }
        }
    }

    private @Nullable Entity target(Element assignment) {
        Element named = assignment.getOrSelf("node");
        if (named.isEmpty() || named.isList()) {
            if (!assignment.has("node_filter")) {
                named.unsupported(
                        named.isList() ? "a target with an index" : "a requirement that names no node template",
                        "name the template that fulfils it");
            }
            return null;
        }
        String name = Graph.nameIn(named);
        if (name == null || graph.nodes.containsKey(name)) {
            return graph.nodes.get(name);
        } else if (types.lookUp(Family.NODE, named.source(), name) != null) {
            named.unsupported(
                    "a requirement that names a node type (" + name + ")", "name the template that fulfils it");
        } else if (!graph.broken.contains(name)) {
            named.problem("there is no node template " + name + "; " + Problems.choices(graph.nodes.keySet()));
        }
        return null;
    }

    private @Nullable TypeDefinition typeOf(Element assignment, RequirementDefinition definition) {
        Element named = assignment.get("relationship").getOrSelf("type");
        if (named.exists()) {
            return types.find(Family.RELATIONSHIP, named);
        }
        TypeDefinition type = definition.relationship() != null
                ? definition.relationship()
                : types.lookUp(Family.RELATIONSHIP, named.source(), Family.RELATIONSHIP.normativeRoot());
        if (type == null) {
            assignment
                    .key()
                    .unsupported("a requirement with no relationship type", "name one here or in its definition");
        }
        return type;
    }
}
