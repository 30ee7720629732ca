package dev.tutti.tosca.internal.template;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.grammar.Header;
import dev.tutti.tosca.internal.grammar.Keynames;
import dev.tutti.tosca.internal.load.Library;
import dev.tutti.tosca.internal.types.Property;
import dev.tutti.tosca.internal.types.TypeDefinition;
import dev.tutti.tosca.internal.types.Types;
import dev.tutti.tosca.internal.values.Clauses;
import dev.tutti.tosca.internal.values.Resolver;
import dev.tutti.tosca.internal.values.Typing;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.model.Capability;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Policy;
import dev.tutti.tosca.model.Relationship;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Values;
import dev.tutti.tosca.model.Workflow;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts a service template together (TOSCA 2.0 section 6.9): first the graph, then the values that refer to it. */
public final class Assembly {
    private final Element template;
    private final Types types;
    private final Clauses clauses;
    private final InputValues inputs;
    private final Graph graph;
    private final Paths paths;
    private final Artifacts artifacts;
    private final List<Values> values = new ArrayList<>();

    public Assembly(Library library, Types types, Clauses clauses, InputValues inputs) {
        this.template = Header.serviceTemplate(library.main());
        this.types = types;
        this.clauses = clauses;
        this.inputs = inputs;
        this.graph = new Graph(template.get("node_templates"), types);
        this.paths = new Paths(graph);
        this.artifacts = new Artifacts(library, types);
    }

    /** Only sound if no problem has been recorded. */
    public Topology topology() {
        Keynames.SERVICE_TEMPLATE.check(template);
        if (template.isTosca2()
                && template.isMap()
                && template.get("node_templates").isEmpty()) {
            template.problem("a service template needs node_templates; add them");
        }
        Linker linker = new Linker(graph, template.get("relationship_templates"), types);
        linker.link();
        linker.unusedTemplates().forEach(this::checkUnused);
        Stream.concat(
                        graph.nodes.values().stream(),
                        graph.links.values().stream().map(Link::relationship))
                .forEach(entity -> Operations.mapOutputs(entity, queries(entity)));

        // Triggers come before the nodes, to which they add the attributes that count their events.
        Map<String, Workflow> workflows = new Workflows(graph, template, types, clauses, this::queries).read();
        Groupings groupings = new Groupings(graph, types, typing(null));
        List<Policy> policies = groupings.policies(
                template.get("policies"),
                template.get("groups"),
                new Triggers(graph, template, this::queries, workflows));

        Map<String, Node> nodes = new LinkedHashMap<>();
        graph.nodes.forEach((name, node) -> nodes.put(name, node(node)));
        Map<String, Relationship> relationships = new LinkedHashMap<>();
        graph.links.forEach((name, link) -> relationships.put(name, relationship(link)));
        Topology topology = new Topology(
                inputs.parameters(),
                Collections.unmodifiableMap(nodes),
                Collections.unmodifiableMap(relationships),
                groupings.groups(template.get("groups")),
                policies,
                outputs(),
                Collections.unmodifiableMap(workflows));
        values.forEach(new Cycles(topology, template.source().problems())::check);
        return topology;
    }

    private Node node(Entity node) {
        Element at = node.templates.get(0);
        Map<String, Capability> capabilities = new LinkedHashMap<>();
        node.capabilities.forEach((name, capability) -> capabilities.put(
                name, new Capability(capability.type.type(), values(capability, capability.templates.get(0)))));
        return new Node(
                node.name,
                node.type.type(),
                values(node, at),
                Collections.unmodifiableMap(capabilities),
                new Operations(artifacts).interfaces(node, typing(node)),
                artifacts.of(node, typing(node)),
                null,
                at.position());
    }

    private Relationship relationship(Link link) {
        Entity relationship = link.relationship();
        return new Relationship(
                relationship.name,
                relationship.type.type(),
                link.source().name,
                link.requirement(),
                link.target().name,
                link.capability().capability,
                values(relationship, relationship.templates.get(0)),
                new Operations(artifacts).interfaces(relationship, typing(relationship)),
                link.position());
    }

    /** The attributes are a view, which still takes in those that a later template turns out to need. */
    private Values values(Entity entity, Element at) {
        Typing typing = typing(entity);
        Map<String, Parameter> properties =
                Assignments.properties(entity.type, entity.features, entity.templates, typing, at, entity);
        entity.attributes.putAll(Assignments.attributes(entity, typing));
        MappedParts.apply(entity, at.source().problems());
        Values read = new Values(properties, Collections.unmodifiableMap(entity.attributes));
        values.add(read);
        return read;
    }

    private void checkUnused(Element relationship) {
        TypeDefinition type = Graph.typeOf(relationship, Family.RELATIONSHIP, types);
        if (type != null) {
            Typing unbound = new Typing(types, clauses, Resolver.UNBOUND);
            Assignments.properties(
                    type,
                    type.features(),
                    List.of(relationship),
                    unbound,
                    relationship,
                    "relationship " + relationship.name());
            type.features().interfaces(List.of(relationship), types);
        }
    }

    /** Section 6.9.5. */
    private Map<String, Parameter> outputs() {
        Map<String, Parameter> outputs = new LinkedHashMap<>();
        for (Element output : template.get("outputs").entries()) {
            Property definition = Property.define(null, output, Keynames.PARAMETER, types);
            Element mapping = (output.isList() && output.isTosca2()) ? output : output.get("mapping");
            Expression value = mapping.exists()
                    ? queries(null).mapped(mapping)
                    : typing(null).value(definition, definition.value(), "output " + output.name());
            outputs.put(
                    output.name(),
                    new Parameter(
                            definition.schema().kind(), value, output.key().position()));
        }
        return Collections.unmodifiableMap(outputs);
    }

    private Queries queries(@Nullable Entity self) {
        return new Queries(paths, inputs, self);
    }

    private Typing typing(@Nullable Entity self) {
        return new Typing(types, clauses, queries(self));
    }
}
