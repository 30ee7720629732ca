package dev.tutti.tosca.internal.template;

import dev.tutti.tosca.internal.grammar.Keynames;
import dev.tutti.tosca.internal.types.Property;
import dev.tutti.tosca.internal.types.Types;
import dev.tutti.tosca.internal.values.Typing;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.model.Capability;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Interface;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Policy;
import dev.tutti.tosca.model.Relationship;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Values;
import dev.tutti.tosca.model.Workflow;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the values of one use of a service template, once its graph stands (TOSCA 2.0 section 6.9). */
final class Assembly {
    private final Scope scope;
    private final Element template;
    private final Types types;
    private final Graph graph;
    private final Artifacts artifacts;
    private final List<Values> values = new ArrayList<>();
    private final Map<String, Mirror> mirrors = new HashMap<>();

    Assembly(Scope scope) {
        this.scope = scope;
        this.template = scope.blueprint.template();
        this.types = scope.types;
        this.graph = scope.graph;
        this.artifacts = new Artifacts(scope.blueprint.library(), types);
    }

    /** Its own nodes and relationships, under their flat names. They may refer to those of other service templates. */
    Topology topology() {
        Stream.concat(graph.nodes.values().stream(), graph.links.stream().map(Link::relationship))
                .filter(Entity::isCreated)
                .forEach(this::mapOutputs);

        // Triggers come before the nodes, to which they add the attributes that count their events.
        Map<String, Workflow> workflows =
                new Workflows(graph, template, types, scope.blueprint.clauses(), this::queries).read();
        Groupings groupings = new Groupings(scope);
        List<Policy> policies = groupings.policies(
                template.get("policies"),
                template.get("groups"),
                new Triggers(artifacts, graph, template, this::queries, workflows));

        Map<String, Node> nodes = new LinkedHashMap<>();
        graph.nodes.forEach((name, node) -> nodes.put(name, node(node)));
        Map<String, Relationship> relationships = new LinkedHashMap<>();
        graph.links.forEach(link -> relationships.put(link.relationship().name, relationship(link)));
        return new Topology(
                scope.inputs.parameters(),
                Collections.unmodifiableMap(nodes),
                Collections.unmodifiableMap(relationships),
                groupings.groups(template.get("groups")),
                policies,
                outputs(),
                flatNames(workflows));
    }

    private void mapOutputs(Entity entity) {
        Operations.mapOutputs(entity, queries(entity));
        Mirror mirror = entity.link == null ? Mirror.of(entity) : null;
        if (mirror != null) {
            mirror.mapOutputs();
            mirrors.put(entity.name, mirror);
        }
    }

    List<Values> values() {
        return values;
    }

    private Map<String, Workflow> flatNames(Map<String, Workflow> workflows) {
        Map<String, Workflow> named = new LinkedHashMap<>();
        workflows.forEach((name, workflow) -> named.put(scope.prefix + name, workflow.within(scope.prefix)));
        return Collections.unmodifiableMap(named);
    }

    private Node node(Entity node) {
        Element at = node.at();
        checkHasNoWorkflows(node);
        Map<String, Capability> capabilities = new LinkedHashMap<>();
        node.capabilities.forEach((name, capability) ->
                capabilities.put(name, new Capability(capability.type.type(), values(capability, capability.at()))));
        return new Node(
                node.name,
                node.type.type(),
                values(node, at),
                Collections.unmodifiableMap(capabilities),
                node.isCreated() ? interfaces(node) : Map.of(),
                node.selected ? Map.of() : artifacts.of(node, typing(node)),
                selector(node),
                at.position());
    }

    private Map<String, Interface> interfaces(Entity node) {
        Map<String, Interface> written = new Operations(artifacts).interfaces(node, typing(node));
        Mirror mirror = mirrors.get(node.name);
        return mirror == null ? written : mirror.complete(written);
    }

    /** Section 8.6. Without the directive, a filter has no effect. */
    private @Nullable Expression selector(Entity node) {
        if (!node.selected) {
            return null;
        }
        List<Directive> directives = node.template().directives();
        if (!directives.isEmpty() && directives.get(directives.size() - 1) != Directive.SELECT) {
            node.template()
                    .get("directives")
                    .cannotRun(
                            "no directive after select is tried when nothing is on offer; end the list with select, or leave select out");
        }
        Element filter = node.template().get("node_filter");
        List<Expression> tests = new ArrayList<>(node.conditions);
        tests.add(NodeFilters.about(node, filter, queries(node), filter::cannotRun));
        node.capabilities
                .values()
                .forEach(capability -> tests.addAll(capability.allocations().conditions()));
        return Assertions.all(tests.stream()
                .filter(test -> !test.equals(Workflow.ALWAYS))
                .distinct()
                .toList());
    }

    /** Simple Profile 1.1 and 1.2 had them, and no later version says how they are woven. */
    private static void checkHasNoWorkflows(Entity entity) {
        if (entity.isCreated()) {
            entity.type
                    .inherited("workflows")
                    .entries()
                    .forEach(workflow ->
                            workflow.cannotRun("a type's workflow cannot be run; move it to the topology's workflows"));
        }
    }

    private Relationship relationship(Link link) {
        Entity relationship = link.relationship();
        checkHasNoWorkflows(relationship);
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
        return scope.queries(self);
    }

    private Typing typing(@Nullable Entity self) {
        return scope.typing(self);
    }
}
