package dev.tutti.tosca.internal.template;

import dev.tutti.tosca.internal.types.OperationDefinition;
import dev.tutti.tosca.internal.types.Property;
import dev.tutti.tosca.internal.values.Expressions;
import dev.tutti.tosca.internal.values.Typing;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Problems;
import dev.tutti.tosca.model.Artifact;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Interface;
import dev.tutti.tosca.model.Operation;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Value;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the implemented operations of a node or relationship (TOSCA 2.0 sections 11.3 to 11.8). */
record Operations(Artifacts artifacts) {
    private static final double MAX_SECONDS = 1e9;

    /** Comes before any value is read, since get_operation_output adds to these outputs. */
    static void mapOutputs(Entity entity, Queries queries) {
        entity.interfaces.forEach((name, definition) -> definition.members().forEach((operationName, operation) -> {
            Map<String, Slot> outputs = new LinkedHashMap<>();
            operation.outputs().forEach((output, path) -> {
                Expression mapped = queries.mapped(path);
                if (mapped instanceof Reference.Read read && read.path().isEmpty()) {
                    outputs.put(output, read.slot());
                } else if (mapped instanceof Reference.Read read) {
                    outputs.put(output, MappedParts.add(queries.ownerOf(read.slot()), read));
                } else if (!Expressions.isUnknown(mapped)) {
                    path.cannotRun("an output can set only one attribute; name one, as in [SELF, address]");
                }
            });
            if (operation.primary() != null
                    || (!outputs.isEmpty() && definition.notifications().containsKey(operationName))) {
                entity.outputs.put(List.of(name, operationName), outputs);
            } else if (!operation.implementations().isEmpty()) {
                operation.implementations().get(0).cannotRun("this implementation has no artifact to run; add primary");
            }
        }));
    }

    Map<String, Interface> interfaces(Entity entity, Typing typing) {
        Map<String, Interface> interfaces = new LinkedHashMap<>();
        // Each operation has a definition of its own for an input of its interface.
        Map<Property, Expression> known = new HashMap<>();
        entity.interfaces.forEach((name, definition) -> {
            Map<String, Operation> operations = new LinkedHashMap<>();
            Set<String> notifications = new HashSet<>();
            definition.members().forEach((operationName, operation) -> {
                Element primary = operation.primary();
                if (primary == null && name.equals("Standard") && operationName.equals("create")) {
                    primary = artifacts.onlyImageOf(entity);
                }
                Map<String, Slot> outputs = entity.outputs.get(List.of(name, operationName));
                if (outputs != null && definition.notifications().containsKey(operationName)) {
                    notifications.add(operationName);
                    operations.put(operationName, Triggers.unimplemented(entity, outputs));
                }
                if (primary != null) {
                    operations.put(
                            operationName,
                            new Operation(
                                    artifacts.implementing(entity, primary),
                                    dependencies(operation, entity),
                                    operation
                                            .setting("timeout")
                                            .map(Operations::timeout)
                                            .orElse(null),
                                    inputs(operation, artifacts.inputs(entity, primary, typing), typing, known),
                                    outputs == null ? Map.of() : Collections.unmodifiableMap(outputs),
                                    host(operation, entity),
                                    primary.position()));
                }
            });
            interfaces.put(
                    name,
                    new Interface(
                            definition.type().type(),
                            Collections.unmodifiableMap(operations),
                            Set.copyOf(notifications)));
        });
        Triggers.addOutside(entity, interfaces);
        return Collections.unmodifiableMap(interfaces);
    }

    private List<Artifact> dependencies(OperationDefinition operation, Entity entity) {
        return operation
                .setting("dependencies")
                .map(written -> written.items().stream()
                        .map(each -> artifacts.implementing(entity, each))
                        .toList())
                .orElse(List.of());
    }

    /** An input that is defined and never assigned is left out: whoever invokes the operation may supply it. */
    private static Map<String, Expression> inputs(
            OperationDefinition operation,
            Map<String, Expression> ofArtifact,
            Typing typing,
            Map<Property, Expression> known) {
        Map<String, Expression> inputs = new LinkedHashMap<>(ofArtifact);
        operation.inputs().forEach((name, input) -> {
            if (input.value().exists()) {
                inputs.put(name, known.computeIfAbsent(input, first -> valueOf(first, "input " + name, typing)));
            }
        });
        return Collections.unmodifiableMap(inputs);
    }

    private static Expression valueOf(Property input, String what, Typing typing) {
        Expression value = typing.value(input, input.value(), what);
        Element preset = input.definition().get("default");
        boolean unset = value instanceof Value.Null
                && input.schema().type() != null
                && !input.value().isEmpty();
        return (unset && preset.exists()) ? typing.value(input, preset, what) : value;
    }

    /** Simple Profile 1.3 section 3.6.16. A node and its hosts are on one agent, which is also their orchestrator. */
    private static Operation.Host host(OperationDefinition operation, Entity entity) {
        Element host = operation
                .setting("operation_host")
                .or(() ->
                        operation.setting("metadata").filter(Element::isTosca2).map(each -> each.get("operation_host")))
                .filter(Element::exists)
                .orElse(null);
        List<String> valid = entity.link == null
                ? List.of("SELF", "HOST", "ORCHESTRATOR")
                : List.of("SOURCE", "TARGET", "SELF", "HOST", "ORCHESTRATOR");
        if (host != null && !valid.contains(host.text())) {
            host.problem("an operation of " + entity + " cannot run on " + host.text() + "; "
                    + Problems.choices(host.text(), valid));
        }
        return switch (host == null ? "" : host.text()) {
            case "SOURCE" -> Operation.Host.SOURCE;
            case "TARGET" -> Operation.Host.TARGET;
            default -> Operation.Host.ANY;
        };
    }

    private static @Nullable Duration timeout(Element timeout) {
        if (timeout.scalar().plain() instanceof Number seconds
                && seconds.doubleValue() > 0
                && seconds.doubleValue() <= MAX_SECONDS) {
            return Duration.ofMillis((long) Math.ceil(seconds.doubleValue() * 1000 - 1e-3));
        }
        timeout.problem("timeout must be a positive number of seconds, such as 300");
        return null;
    }
}
