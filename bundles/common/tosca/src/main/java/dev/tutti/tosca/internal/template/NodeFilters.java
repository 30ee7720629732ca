package dev.tutti.tosca.internal.template;

import dev.tutti.tosca.internal.grammar.Keynames;
import dev.tutti.tosca.internal.types.CapabilityDefinition;
import dev.tutti.tosca.internal.types.Property;
import dev.tutti.tosca.internal.types.Schema;
import dev.tutti.tosca.internal.types.TypeDefinition;
import dev.tutti.tosca.internal.values.Clauses;
import dev.tutti.tosca.internal.values.Expressions;
import dev.tutti.tosca.internal.values.Resolver;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Kind;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads a node filter of either grammar as a condition (TOSCA 2.0 section 8.6; Simple Profile 1.3 sections 3.6.4 and 3.6.5). */
record NodeFilters(Resolver resolver, List<Value> node) {
    /** Asks whether the node at a path has a capability. Only the Simple Profile's filters can. */
    static final String HAS_CAPABILITY = "has_capability";

    private static final Value CAPABILITY = new Value.Text("CAPABILITY");

    /** {@code node} is the path to the node that the filter is about. */
    static Expression read(Element filter, Resolver resolver, List<Value> node) {
        return filter.isTosca2()
                ? Assertions.of(filter, resolver, node)
                : new NodeFilters(resolver, node).translate(filter);
    }

    /** A filter in which SELF is the node itself. One that it cannot answer is for a node of another type. */
    static Expression about(Entity node, Element filter, Queries queries, Consumer<String> unanswered) {
        Resolver answers = (function, arguments, at) -> {
            try {
                return queries.answer(function, arguments, at);
            } catch (EvaluationException | Paths.Dangling e) {
                if (arguments.isEmpty() || !arguments.get(0).text().equals("SELF")) {
                    return queries.resolve(function, arguments, at);
                }
                unanswered.accept("this filter cannot be applied to " + node + ": " + e.getMessage());
                return Expressions.unknown(at);
            }
        };
        return read(filter, queries.answering(answers, node.scope.registry::schemaOf), Workflows.SELF);
    }

    /** Checks the form of a filter on the nodes of a type, with none of them at hand. */
    static void check(Element filter, TypeDefinition type, Clauses clauses) {
        Resolver answers = (function, path, at) -> path.isEmpty()
                ? Resolver.UNBOUND.resolve(function, path, at)
                : new Reference.Input(path.get(path.size() - 1).text(), List.of(), at.position());
        Function<Reference, Schema> types =
                reference -> reference instanceof Reference.Input input ? schemaIn(type, input.name()) : Schema.ANY;
        read(filter, new Resolver.Layered(answers, types, clauses.signatures()), Workflows.SELF);
    }

    /** Of the property of this name that a type has, or one of its capabilities. Comparing needs it, for the units. */
    static Schema schemaIn(TypeDefinition type, String property) {
        return Stream.concat(
                        Stream.of(type.features()),
                        type.features().capabilities().values().stream().map(CapabilityDefinition::features))
                .flatMap(features -> Stream.ofNullable(features.properties().get(property)))
                .map(Property::schema)
                .findFirst()
                .orElse(Schema.ANY);
    }

    private Expression translate(Element filter) {
        Keynames.NODE_FILTER.check(filter);
        List<Expression> tests = new ArrayList<>();
        addProperties(filter, node, tests);
        for (Element capability : namedIn(filter.get("capabilities"))) {
            Value name = new Value.Text(capability.isScalar() ? capability.text() : capability.name());
            tests.add(ask(HAS_CAPABILITY, plus(node, name), capability));
            if (!capability.isScalar()) {
                Keynames.CAPABILITY_FILTER.check(capability);
                addProperties(capability, plus(plus(node, CAPABILITY), name), tests);
            }
        }
        return Assertions.all(tests);
    }

    private void addProperties(Element filter, List<Value> owner, List<Expression> tests) {
        for (Element property : namedIn(filter.get("properties"))) {
            Expression subject = ask("get_property", plus(owner, new Value.Text(property.name())), property.key());
            Schema schema = subject instanceof Reference reference ? resolver.schemaOf(reference) : Schema.ANY;
            if (property.isScalar() || isFunction(property)) {
                // The standard's own examples write a bare value for equal.
                Expression value = (property.isScalar() && schema.kind() == Kind.STRING)
                        ? new Value.Text(property.text())
                        : Expressions.read(property, resolver);
                tests.add(equal(subject, value, schema, property));
            } else {
                namedIn(property).forEach(constraint -> tests.add(Clauses.test(constraint, subject, schema, resolver)));
            }
        }
    }

    private static Expression equal(Expression subject, Expression value, Schema schema, Element at) {
        try {
            return Expressions.apply("equal", List.of(subject, value), schema);
        } catch (EvaluationException e) {
            at.problem(String.valueOf(e.getMessage()));
            return Expressions.unknown(at);
        }
    }

    private static boolean isFunction(Element value) {
        return value.has("get_input") || value.has("get_property") || value.has("concat");
    }

    private Expression ask(String function, List<Value> path, Element at) {
        return resolver.resolve(function, path, at);
    }

    /** Models write these as maps, too. */
    private static List<Element> namedIn(Element listOrMap) {
        return listOrMap.isMap()
                ? List.copyOf(listOrMap.entries())
                : listOrMap.items().stream()
                        .flatMap(item -> item.isScalar() ? Stream.of(item) : item.entries().stream())
                        .toList();
    }

    private static List<Value> plus(List<Value> path, Value step) {
        return Stream.concat(path.stream(), Stream.of(step)).toList();
    }
}
