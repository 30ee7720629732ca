package dev.tutti.tosca.internal.template;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.types.RequirementDefinition;
import dev.tutti.tosca.internal.types.TypeDefinition;
import dev.tutti.tosca.internal.yaml.Element;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One requirement assignment of one node (TOSCA 2.0 section 8.5).
 *
 * @param assignment does not exist if it is implicit
 * @param first the index of its first relationship, among those of the requirement
 * @param passed the relationships of a substituted node whose targets it gets; null unless it is mapped
 */
record Demand(
        Entity source,
        Element assignment,
        RequirementDefinition definition,
        long first,
        long count,
        boolean optional,
        @Nullable List<Link> passed) {
    String requirement() {
        return assignment.name();
    }

    /** Names a node template, with or without an index, or a node type, or nothing. */
    Element target() {
        return assignment.getOrSelf("node");
    }

    /** The node type that it names, or else its definition. */
    @Nullable
    TypeDefinition wantedType() {
        Element named = target();
        return named.isEmpty()
                ? definition.node()
                : source.scope.types.lookUp(Family.NODE, named.source(), named.text());
    }

    /** Sections 8.4.1 and 8.5.2: they add up. */
    List<Element> filters() {
        return !assignment.has("node_filter")
                ? definition.filters()
                : Stream.concat(definition.filters().stream(), Stream.of(assignment.get("node_filter")))
                        .toList();
    }

    boolean hasCriteria() {
        return assignment.has("allocation") || !filters().isEmpty();
    }

    /** Whether an assignment leaves it to the orchestrator to find the target. */
    static boolean dangles(Element assignment, Map<String, Template> nodes) {
        Element named = assignment.getOrSelf("node");
        return !named.isList() && !nodes.containsKey(named.text());
    }
}
