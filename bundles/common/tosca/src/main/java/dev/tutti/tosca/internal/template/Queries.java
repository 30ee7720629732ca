package dev.tutti.tosca.internal.template;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.types.Schema;
import dev.tutti.tosca.internal.types.TypeDefinition;
import dev.tutti.tosca.internal.values.Expressions;
import dev.tutti.tosca.internal.values.Resolver;
import dev.tutti.tosca.internal.values.Signatures;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Problems;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Kind;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Value;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns the functions that ask about the graph into references (TOSCA 2.0 section 10.2.1; Simple Profile 1.3 section 4). */
record Queries(Paths paths, InputValues inputs, @Nullable Entity self) implements Resolver {
    @Override
    public Expression resolve(String function, List<Value> arguments, Element at) {
        return switch (function) {
            case "get_input" -> inputs.get(arguments, at);
            case "get_property", "get_attribute" -> read(function.equals("get_attribute"), arguments, at);
            case "get_artifact" -> artifact(arguments, at);
            case "get_operation_output" -> operationOutput(arguments, at);
            case "get_nodes_of_type" -> nodesOfType(arguments, at);
            default -> Resolver.UNBOUND.resolve(function, arguments, at);
        };
    }

    @Override
    public Schema schemaOf(Reference reference) {
        return reference instanceof Reference.Read read
                ? ownerOf(read.slot()).schemaOf(read.slot()).at(read.path())
                : inputs.schemaOf(reference);
    }

    @Override
    public Signatures signatures() {
        return inputs.signatures();
    }

    Entity ownerOf(Slot slot) {
        return paths.graph.ownerOf(slot);
    }

    /** Section 4.7.1 of 1.3. A node stands for itself by its name. */
    private Expression nodesOfType(List<Value> arguments, Element at) {
        TypeDefinition type = inputs.types.lookUp(
                Family.NODE,
                at.source(),
                arguments.size() == 1 ? arguments.get(0).text() : "");
        if (type == null) {
            throw new EvaluationException("get_nodes_of_type takes the name of a node type; correct it");
        }
        return Expression.list(paths.graph.nodes.values().stream()
                .filter(node -> node.type.isA(type))
                .map(node -> new Value.Text(node.name))
                .toList());
    }

    /** The attribute that a parameter is mapped to (TOSCA 2.0 section 9.9). */
    Expression mapped(Element path) {
        try {
            return read(true, path.items().stream().map(Element::scalar).toList(), path);
        } catch (EvaluationException e) {
            path.problem(String.valueOf(e.getMessage()));
            return Expressions.unknown(path);
        }
    }

    private Expression read(boolean attribute, List<Value> path, Element at) {
        if (paths.startsAtHost(path)) {
            return read(attribute, paths.findOnHost(self, attribute, path.subList(1, path.size())), at);
        }
        Paths.Reached reached = paths.walk(self, path);
        if (reached == null) {
            return Expressions.unknown(at);
        }
        List<Expression> reads = reached.entities().stream()
                .map(entity -> read(attribute, paths.find(entity, attribute, reached.rest(), at.isTosca2()), at))
                .toList();
        return reached.many() ? Expression.list(reads) : reads.get(0);
    }

    private static Expression read(boolean attribute, Paths.Found found, Element at) {
        return new Reference.Read(found.entity().provide(attribute, found.name()), found.path(), at.position());
    }

    private Expression artifact(List<Value> arguments, Element at) {
        Paths.Reached reached = paths.walk(self, arguments);
        if (reached == null) {
            return Expressions.unknown(at);
        }
        List<Value> rest = reached.rest();
        if (reached.many() || rest.size() > 3 || (rest.size() == 3 && !(rest.get(2) instanceof Value.Bool))) {
            throw new EvaluationException(
                    "get_artifact takes one node, an artifact, a location and true or false; give the first two at least");
        }
        // LOCAL_FILE leaves the place to the orchestrator, as no location does (1.3 section 4.8.1).
        String location = rest.size() == 1 || rest.get(1).text().equals("LOCAL_FILE")
                ? ""
                : ArtifactSource.place(rest.get(1).text());
        Entity node = reached.entities().get(0);
        String name = rest.get(0).text();
        if (!node.artifacts.containsKey(name)) {
            throw new EvaluationException(
                    node + " has no artifact " + name + "; " + Problems.choices(node.artifacts.keySet()));
        }
        return new Reference.ArtifactFile(node.name, name, location, at.position());
    }

    /** Section 4.6.1 of 1.3. The output becomes an attribute, so that values reach their readers in only one way. */
    private Expression operationOutput(List<Value> arguments, Element at) {
        Paths.Reached reached = paths.walk(self, arguments);
        if (reached == null) {
            return Expressions.unknown(at);
        }
        List<String> names = reached.rest().stream().map(Value::text).toList();
        if (reached.many() || names.size() != 3) {
            throw new EvaluationException(
                    "get_operation_output takes a node, an interface, an operation and an output, as in [SELF, Standard, create, id]");
        }
        Entity entity = reached.entities().get(0);
        Map<String, Slot> outputs = entity.outputs.get(names.subList(0, 2));
        if (outputs == null) {
            throw new EvaluationException(entity + " does not implement " + names.get(0) + "." + names.get(1)
                    + "; name an operation that it does");
        }
        Slot slot = outputs.computeIfAbsent(names.get(2), unmapped -> {
            String attribute = String.join(".", names);
            entity.attributes.put(attribute, new Parameter(Kind.STRING, Value.NULL, at.position()));
            return entity.slot(true, attribute);
        });
        return new Reference.Read(slot, List.of(), at.position());
    }
}
