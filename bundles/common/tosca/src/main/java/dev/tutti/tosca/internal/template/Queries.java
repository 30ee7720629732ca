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
record Queries(Scope scope, @Nullable Entity self) implements Resolver {
    static final String AVAILABLE_ALLOCATION = "available_allocation";

    @Override
    public Expression resolve(String function, List<Value> arguments, Element at) {
        try {
            return answer(function, arguments, at);
        } catch (Paths.Dangling dangling) {
            return dangling.valueAt(at);
        }
    }

    /** For a graph that is not complete yet: what has no answer may get one, so nothing is told. */
    Resolver quiet() {
        return answering(
                (function, arguments, at) -> {
                    try {
                        return answer(function, arguments, at);
                    } catch (EvaluationException | Paths.Dangling e) {
                        return Expressions.unknown(at);
                    }
                },
                this::schemaOf);
    }

    /** The types of another template's values are not this one's, though they may have the same names. */
    @Override
    public Schema schemaOf(Reference reference) {
        if (!(reference instanceof Reference.Read read)) {
            return scope.inputs.schemaOf(reference);
        }
        return ownerOf(read.slot()).scope.equals(scope) ? scope.registry.schemaOf(read) : Schema.ANY;
    }

    @Override
    public Signatures signatures() {
        return scope.inputs.signatures();
    }

    Entity ownerOf(Slot slot) {
        return scope.registry.ownerOf(slot);
    }

    /** Throws {@link Paths.Dangling} too. */
    Expression answer(String function, List<Value> arguments, Element at) {
        return switch (function) {
            case "get_input" -> scope.inputs.get(arguments, at);
            case "get_property", "get_attribute" -> read(function.equals("get_attribute"), arguments, at);
            case "get_artifact" -> artifact(arguments, at);
            case "get_operation_output" -> operationOutput(arguments, at);
            case "get_nodes_of_type" -> nodesOfType(arguments, at);
            case "node_index", "relationship_index" -> index(function, arguments, at);
            case AVAILABLE_ALLOCATION -> available(arguments, at);
            case NodeFilters.HAS_CAPABILITY -> hasCapability(arguments, at);
            default -> Resolver.UNBOUND.resolve(function, arguments, at);
        };
    }

    /** The attribute that a parameter is mapped to (TOSCA 2.0 section 9.9). */
    Expression mapped(Element path) {
        try {
            return resolve(
                    "get_attribute", path.items().stream().map(Element::scalar).toList(), path);
        } catch (EvaluationException e) {
            path.problem(String.valueOf(e.getMessage()));
            return Expressions.unknown(path);
        }
    }

    private Expression read(boolean attribute, List<Value> path, Element at) {
        if (scope.paths.startsAtHost(path)) {
            return read(attribute, scope.paths.findOnHost(self, attribute, path.subList(1, path.size())), at);
        }
        Paths.Reached reached = scope.registry.isFull() ? null : scope.paths.walk(self, path);
        if (reached == null
                || (reached.many()
                        && !scope.registry.admitsReads(reached.entities().size(), at))) {
            return Expressions.unknown(at);
        }
        return reached.map(
                entity -> read(attribute, scope.paths.find(entity, attribute, reached.rest(), at.isTosca2()), at));
    }

    private static Expression read(boolean attribute, Paths.Found found, Element at) {
        Entity holder = found.entity().holderOf(attribute, found.name());
        return new Reference.Read(holder.provide(attribute, found.name()), found.path(), at.position());
    }

    private Expression artifact(List<Value> arguments, Element at) {
        Paths.Reached reached = scope.paths.walk(self, arguments);
        if (reached == null) {
            return Expressions.unknown(at);
        }
        List<Value> rest = reached.rest();
        if (rest.size() > 3 || (rest.size() == 3 && !(rest.get(2) instanceof Value.Bool))) {
            throw new EvaluationException(
                    "get_artifact takes a node, an artifact, a location and true or false; give the first two at least");
        }
        // LOCAL_FILE leaves the place to the orchestrator, as no location does (1.3 section 4.8.1).
        String location = rest.size() == 1 || rest.get(1).text().equals("LOCAL_FILE")
                ? ""
                : ArtifactSource.place(rest.get(1).text());
        String name = rest.get(0).text();
        return reached.map(node -> {
            if (!node.artifacts.containsKey(name)) {
                throw new EvaluationException(
                        node + " has no artifact " + name + "; " + Problems.choices(name, node.artifacts.keySet()));
            } else if (node.selected) {
                at.cannotRun("the artifacts of a selected node stay with its own service; give this node one");
                return Expressions.unknown(at);
            }
            return new Reference.ArtifactFile(node.name, name, location, at.position());
        });
    }

    /** Section 4.7.1 of 1.3: their names. */
    private Expression nodesOfType(List<Value> arguments, Element at) {
        TypeDefinition type = arguments.size() == 1
                ? scope.types.lookUp(Family.NODE, at.source(), arguments.get(0).text())
                : null;
        if (type == null) {
            throw new EvaluationException("get_nodes_of_type takes one node type; name one that is defined");
        }
        return Expression.list(scope.graph.nodes.values().stream()
                .filter(node -> node.type.isA(type))
                .map(node -> new Value.Text(node.name))
                .toList());
    }

    /** Sections 10.2.1.6 and 10.2.1.7. In a relationship, the node is its source. */
    private Expression index(String function, List<Value> arguments, Element at) {
        boolean ofNode = function.equals("node_index");
        if (!arguments.isEmpty()) {
            throw new EvaluationException("$" + function + " takes no arguments; remove them");
        } else if (self == null || (!ofNode && self.link == null)) {
            throw new EvaluationException(
                    "$" + function + " has a meaning only in a " + (ofNode ? "node" : "relationship") + "; remove it");
        }
        Entity node = self.node();
        return (ofNode && node.scope.graph.uncounted.contains(node.at().name()))
                ? Expressions.unknown(at)
                : new Value.Whole(ofNode ? node.index : self.index);
    }

    /** Section 10.2.1.8. What other services have taken of a selected node is not known here. */
    private Expression available(List<Value> arguments, Element at) {
        Paths.Reached reached = scope.paths.walk(self, arguments);
        return reached == null
                ? Expressions.unknown(at)
                : reached.map(capability -> {
                    String name = reached.rest().get(0).text();
                    if (capability.owner != Slot.Owner.CAPABILITY
                            || reached.rest().size() != 1) {
                        throw new EvaluationException(
                                "$available_allocation needs a capability's property; write it as [SELF, CAPABILITY, host, num_cpus]");
                    }
                    capability.allocations().check(name, complaint -> {
                        throw new EvaluationException(complaint);
                    });
                    return capability.allocations().available(name);
                });
    }

    private Expression hasCapability(List<Value> arguments, Element at) {
        Paths.Reached reached = scope.paths.walk(self, arguments);
        return reached == null
                ? Expressions.unknown(at)
                : reached.map(node -> new Value.Bool(
                        Paths.capabilityCalled(node, reached.rest().get(0).text()) != null));
    }

    /** Section 4.6.1 of 1.3. The output becomes an attribute, so that values reach their readers in only one way. */
    private Expression operationOutput(List<Value> arguments, Element at) {
        Paths.Reached reached = scope.paths.walk(self, arguments);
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
