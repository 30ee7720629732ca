package dev.tutti.tosca.internal.write;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.load.Library;
import dev.tutti.tosca.internal.template.Names;
import dev.tutti.tosca.model.Artifact;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Group;
import dev.tutti.tosca.model.Interface;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Operation;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Policy;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Relationship;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Type;
import dev.tutti.tosca.model.Value;
import dev.tutti.tosca.model.Values;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes the service template, which holds every value and implementation (TOSCA 2.0 section 6.9). */
public final class Templates {
    /** A node's interfaces, as they are written. */
    private record Written(Node node, Expression interfaces) {}

    private static final Expression NO_INTERFACES = new Block().map();

    private final Topology topology;
    private final Declarations declarations;
    private final Spelling spelling;
    private final Map<String, List<Relationship>> outgoing;
    private final Map<Type, Written> lastOfType = new HashMap<>();
    private final Block relationshipTemplates = new Block();
    private final Set<Expression> shareable = Collections.newSetFromMap(new IdentityHashMap<>());

    public Templates(Topology topology) {
        this.topology = topology;
        this.declarations = new Declarations(topology);
        this.spelling = new Spelling(topology);
        this.outgoing = topology.relationships().values().stream().collect(Collectors.groupingBy(Relationship::source));
    }

    public byte[] write() {
        Block templates = new Block()
                .put(
                        "node_templates",
                        Block.ordered(topology.nodes(), this::node).map())
                .section("relationship_templates", relationshipTemplates)
                .section("groups", Block.ordered(topology.groups(), this::group))
                .section(
                        "policies",
                        topology.policies().stream().map(this::policy).toList())
                .section("workflows", new Procedures(topology).workflows())
                .section(
                        "outputs",
                        Block.ordered(
                                topology.outputs(),
                                output -> parameter(output)
                                        .put("value", output.value())
                                        .map()));
        Block file = new Block().put("tosca_definitions_version", "tosca_2_0");
        file.section("metadata", new Block().put(Library.FLATTENED, new Value.Bool(true)));
        declarations.writeTo(file);
        file.section(
                "service_template",
                new Block().section("inputs", inputs(templates)).putAll(templates));
        return Emitter.emit(file.map(), spelling, shareable);
    }

    /** An input with no value is required only if something still waits for it. */
    private Block inputs(Block templates) {
        Set<String> awaited = new HashSet<>();
        boolean anyOpen = topology.inputs().values().stream().anyMatch(input -> input.value() instanceof Value.Null);
        for (Reference reference : anyOpen ? templates.map().references() : List.<Reference>of()) {
            if (reference instanceof Reference.Input input) {
                awaited.add(input.name());
            }
        }
        Block inputs = new Block();
        topology.inputs().forEach((name, input) -> {
            Block definition = parameter(input);
            if (!(input.value() instanceof Value.Null)) {
                definition.put("default", input.value());
            } else if (!awaited.contains(name)) {
                definition.put("required", new Value.Bool(false));
            }
            inputs.put(name, definition.map());
        });
        return inputs;
    }

    private static Block parameter(Parameter parameter) {
        return new Block().put("type", Declarations.typeOf(parameter.kind()));
    }

    private Expression node(Node node) {
        Block capabilities = new Block();
        new TreeMap<>(node.capabilities())
                .forEach((name, each) -> capabilities.section(name, values(node.name(), each.values())));
        Block template = new Block()
                .put("type", declarations.typeOf(node))
                .putAll(values(node.name(), node.values()))
                .section("capabilities", capabilities)
                .section(
                        "requirements",
                        outgoing.getOrDefault(node.name(), List.of()).stream()
                                .map(each -> requirement(node, each))
                                .toList());
        Expression interfaces = interfaces(node);
        if (!interfaces.equals(NO_INTERFACES)) {
            template.put("interfaces", interfaces);
        }
        return template.section("artifacts", Block.sorted(node.artifacts(), artifact -> artifact(artifact, Set.of())))
                .map();
    }

    private Expression interfaces(Node node) {
        Written last = lastOfType.get(node.type());
        if (last == null || !new Resemblance(last.node(), node).holds()) {
            last = new Written(
                    node,
                    interfaces(node.interfaces(), node.artifacts().keySet(), node.name())
                            .map());
            lastOfType.put(node.type(), last);
            shareable.add(last.interfaces());
        }
        return last.interfaces();
    }

    private Expression requirement(Node source, Relationship relationship) {
        Declarations.Requirement defined = declarations.requirement(source, relationship.requirement());
        String capabilityType = defined.capabilityType();
        boolean evident = capabilityType != null
                && topology.node(relationship.target()).capabilities().values().stream()
                                .filter(capability -> capability.type().isA(capabilityType))
                                .count()
                        == 1;
        Block assignment = new Block()
                .put("node", relationship.target())
                .put("capability", evident ? null : relationship.capability());

        String type = declarations.typeOf(relationship);
        Block content = values(relationship.name(), relationship.values())
                .section("interfaces", interfaces(relationship.interfaces(), Set.of(), null));
        Block typed = new Block().put("type", type).putAll(content);
        if (!relationship
                .name()
                .equals(Names.ofRelationship(
                        source.name(), relationship.requirement(), spelling.index(relationship)))) {
            relationshipTemplates.section(relationship.name(), typed);
            assignment.put("relationship", relationship.name());
        } else if (type.equals(defined.relationshipType())) {
            assignment.section("relationship", content);
        } else {
            assignment.put("relationship", typed.shortened("type"));
        }
        return new Block()
                .put(relationship.requirement(), assignment.shortened("node"))
                .map();
    }

    /** Leaves out each value that the reader gives anyway. */
    private static Block values(String entity, Values values) {
        Map<String, Expression> attributes = new TreeMap<>();
        values.attributes().forEach((name, attribute) -> {
            if (!attribute.value().equals(Names.initialValue(entity, name, attribute.kind()))) {
                attributes.put(name, attribute.value());
            }
        });
        return properties(values.properties()).section("attributes", Block.ordered(attributes, value -> value));
    }

    private static Block properties(Map<String, Parameter> properties) {
        Map<String, Expression> set = new TreeMap<>();
        properties.forEach((name, property) -> {
            if (!(property.value() instanceof Value.Null)) {
                set.put(name, property.value());
            }
        });
        return new Block().section("properties", Block.ordered(set, value -> value));
    }

    /** {@code self} is the node that has them, if a node does. */
    private Block interfaces(Map<String, Interface> interfaces, Set<String> artifactNames, @Nullable String self) {
        Block block = new Block();
        new TreeMap<>(interfaces)
                .forEach((name, each) -> block.section(
                        name,
                        new Block()
                                .section(
                                        "operations",
                                        Block.sorted(
                                                each.members(false),
                                                operation -> operation(operation, artifactNames, self)))
                                .section(
                                        "notifications",
                                        Block.sorted(
                                                each.members(true),
                                                operation -> operation(operation, artifactNames, self)))));
        return block;
    }

    private Expression operation(Operation operation, Set<String> artifactNames, @Nullable String self) {
        Block implementation = new Block()
                .put("primary", artifact(operation.primary(), artifactNames))
                .section(
                        "dependencies",
                        operation.dependencies().stream()
                                .map(each -> artifact(each, artifactNames))
                                .toList());
        if (operation.timeout() != null) {
            long millis = operation.timeout().toMillis();
            implementation.put(
                    "timeout",
                    millis % 1000 == 0 ? new Value.Whole(millis / 1000) : new Value.Decimal(millis / 1000.0));
        }
        if (operation.host() != Operation.Host.ANY) {
            implementation.section(
                    "metadata",
                    new Block().put("operation_host", operation.host().name()));
        }
        Block implemented = operation.primary().file().isEmpty()
                ? new Block()
                : new Block().put("implementation", implementation.shortened("primary"));
        return implemented
                .section("inputs", Block.sorted(operation.inputs(), input -> Spelling.asSeenFrom(self, input)))
                .section(
                        "outputs",
                        Block.sorted(
                                operation.outputs(),
                                slot -> Expression.list(spelling.path(Spelling.asSeenFrom(self, slot)))))
                .shortened("implementation");
    }

    /** A bare path that is also the name of one of the node's artifacts would mean that artifact. */
    private static Expression artifact(Artifact artifact, Set<String> artifactNames) {
        if (artifact.type() != null
                || artifact.checksum() != null
                || !artifact.deployPath().isEmpty()) {
            return new Block()
                    .put(
                            "type",
                            artifact.type() == null ? null : artifact.type().name())
                    .put("file", Objects.requireNonNullElse(artifact.url(), artifact.file()))
                    .put("checksum", artifact.checksum())
                    .put("checksum_algorithm", artifact.checksum() == null ? null : Artifact.CHECKSUM_ALGORITHM)
                    .section(
                            "metadata",
                            new Block()
                                    .put("deploy_path", artifact.deployPath().isEmpty() ? null : artifact.deployPath()))
                    .map();
        }
        String path = artifact.file();
        while (artifactNames.contains(path)) {
            path = "./" + path;
        }
        return new Value.Text(path);
    }

    private Expression group(Group group) {
        return grouping(Family.GROUP, group.type(), group.properties(), "members", group.members())
                .map();
    }

    private Expression policy(Policy policy) {
        return new Block()
                .put(
                        policy.name(),
                        grouping(Family.POLICY, policy.type(), policy.properties(), "targets", policy.targets())
                                .section("triggers", Procedures.triggers(policy.triggers()))
                                .map())
                .map();
    }

    private Block grouping(
            Family family, Type type, Map<String, Parameter> properties, String key, List<String> names) {
        return new Block()
                .put("type", declarations.typeOf(family, type, properties))
                .section(key, names.stream().map(Value.Text::new).toList())
                .putAll(properties(properties));
    }
}
