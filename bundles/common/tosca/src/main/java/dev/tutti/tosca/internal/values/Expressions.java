package dev.tutti.tosca.internal.values;

import dev.tutti.tosca.internal.types.Schema;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Problems;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a value and the functions in it (TOSCA 2.0 section 10.1; Simple Profile 1.3 section 4). */
public final class Expressions {
    private static final List<String> QUERIES = List.of(
            "get_input",
            "get_property",
            "get_attribute",
            "get_artifact",
            "value",
            "node_index",
            "relationship_index",
            "available_allocation",
            "get_operation_output");
    private static final Set<String> SIMPLE = Set.of(
            "get_input",
            "get_property",
            "get_attribute",
            "get_artifact",
            "get_operation_output",
            "get_nodes_of_type",
            "concat",
            "join",
            "token");

    private Expressions() {}

    /** Stands for a value that is not to be had, so that one mistake is not reported again by all that use it. */
    public static Expression unknown(Element at) {
        return new Reference.Input("", List.of(), at.position());
    }

    public static boolean isUnknown(Expression expression) {
        return expression instanceof Reference.Input input && input.name().isEmpty();
    }

    public static Expression read(Element element, Resolver resolver) {
        return read(element, resolver, Schema.ANY);
    }

    /** Calls a built-in function on values of one type, which may have units. */
    public static Expression apply(String function, List<Expression> arguments, Schema type) {
        return Operators.call(
                        function,
                        arguments.stream()
                                .map(each -> new Operand(each, () -> type))
                                .toList(),
                        type)
                .value();
    }

    /** Where nothing says that it is a number, {@code 3.10} or {@code 0644} keeps its spelling, as text. */
    public static Expression asWritten(Element at, Expression value) {
        boolean respelled = (value instanceof Value.Whole
                        || (value instanceof Value.Decimal decimal && Double.isFinite(decimal.value())))
                && at.isScalar()
                && function(at) == null
                && at.scalar().equals(value)
                && !((Value) value).text().equals(at.text());
        return respelled ? new Value.Text(at.text()) : value;
    }

    /** Reads a value that has to be of some type. Holding it to that type is the caller's job. */
    static Expression read(Element element, Resolver resolver, Schema wanted) {
        return operand(element, resolver, wanted).value();
    }

    private static Operand operand(Element element, Resolver resolver, Schema wanted) {
        if (element.isList()) {
            Schema entries = wanted.entries();
            return Operand.untyped(Expression.list(element.items().stream()
                    .map(item -> read(item, resolver, entries))
                    .toList()));
        } else if (!element.isMap()) {
            String function = element.isTosca2() ? function(element) : null;
            return function == null
                    ? Operand.untyped(element.scalar())
                    : call(function, List.of(), element, resolver, wanted);
        }
        for (Element entry : element.entries()) {
            String function = functionIn(entry);
            if (function != null && element.entries().size() == 1) {
                List<Element> arguments = entry.isList() ? entry.items() : entry.isEmpty() ? List.of() : List.of(entry);
                return call(function, arguments, entry.key(), resolver, wanted);
            } else if (function != null && element.isTosca2()) {
                entry.key()
                        .problem("a function must be the only key of its map; if it is text, write $" + entry.name());
                return Operand.untyped(unknown(element));
            }
        }
        return Operand.untyped(map(element, resolver, wanted));
    }

    private static Expression map(Element element, Resolver resolver, Schema wanted) {
        if (element.entries().stream().noneMatch(entry -> entry.key().isMap())) {
            Map<String, Expression> entries = new LinkedHashMap<>();
            element.entries()
                    .forEach(entry -> entries.put(entry.name(), read(entry, resolver, wanted.at(entry.name()))));
            return Expression.map(entries);
        }
        List<Expression> keys = new ArrayList<>();
        List<Expression> values = new ArrayList<>();
        for (Element entry : element.entries()) {
            Element key = entry.key();
            keys.add(key.isMap() ? read(key, resolver) : new Value.Text(entry.name()));
            values.add(read(entry, resolver, wanted.entries()));
        }
        try {
            return Expression.call("map.of", List.of(Expression.list(keys), Expression.list(values)));
        } catch (EvaluationException e) {
            element.problem("a key of " + element.name() + " is wrong: " + e.getMessage());
            return unknown(element);
        }
    }

    private static Expression readAsText(Element element, Resolver resolver) {
        return element.isList()
                ? Expression.list(element.items().stream()
                        .map(item -> readAsText(item, resolver))
                        .toList())
                : asWritten(element, read(element, resolver));
    }

    private static @Nullable String functionIn(Element entry) {
        // With no dollar to tell them apart, only its list makes token a function and not a credential's property.
        boolean data = !entry.isList() && !entry.isTosca2() && !entry.name().startsWith("get_");
        return data || entry.key().text().contains(" ") ? null : function(entry.key());
    }

    private static @Nullable String function(Element name) {
        String text = name.escaped();
        return switch (name.source().grammar()) {
            // A second dollar starts a suffix, which only keeps the keys of a map apart.
            case TOSCA_2 -> (text.startsWith("$") && !text.startsWith("$$")) ? text.split("\\$", 3)[1] : null;
            case SIMPLE -> SIMPLE.contains(text) ? text : null;
            case DATA -> null;
        };
    }

    private static Operand call(String function, List<Element> written, Element at, Resolver resolver, Schema wanted) {
        try {
            if (function.equals("concat") || function.equals("join")) {
                return Operand.untyped(Expression.call(
                        function,
                        written.stream().map(each -> readAsText(each, resolver)).toList()));
            }
            Schema passed = Operators.ARITHMETIC.contains(function) ? wanted : Schema.ANY;
            List<Operand> operands = written.stream()
                    .map(each -> operand(each, resolver, passed))
                    .toList();
            if (Expression.Call.isBuiltIn(function)) {
                return Operators.call(function, operands, wanted);
            } else if (QUERIES.contains(function) || !at.isTosca2()) {
                return query(function, Operand.values(operands), at, resolver);
            }
            Signatures signatures = resolver.signatures();
            Schema result = signatures == null ? null : signatures.call(function, operands, at, wanted);
            if (result != null) {
                return new Operand(unknown(at), () -> result);
            }
            List<String> known = Stream.concat(QUERIES.stream(), Expression.Call.standardNames().stream())
                    .toList();
            at.problem("unknown function $" + function + "; "
                    + Problems.nearestOr(
                            "$" + function,
                            known.stream().map(name -> "$" + name).toList(),
                            "define it under functions, or if it is text, write $$" + function));
        } catch (EvaluationException e) {
            at.problem(String.valueOf(e.getMessage()));
        }
        return Operand.untyped(unknown(at));
    }

    /** Only a path with ALL has a list for an answer. */
    private static Expression marked(String function, Expression answer) {
        return function.equals("get_attribute") && answer instanceof Expression.ListOf all
                ? Expression.list(all.items().stream()
                        .map(item -> item instanceof Reference.Read
                                ? Expression.call(Expression.Call.EACH, List.of(item))
                                : item)
                        .toList())
                : answer;
    }

    /** Section 10.2.1. The way to a value must be known now, but the way on into it need not be. */
    private static Operand query(String function, List<Expression> arguments, Element at, Resolver resolver) {
        List<Value> known = arguments.stream()
                .takeWhile(Value.class::isInstance)
                .map(Value.class::cast)
                .toList();
        if (known.size() == arguments.size()) {
            Expression answer = marked(function, resolver.resolve(function, known, at));
            Expression asked = function.equals("get_input") && !known.isEmpty()
                    ? new Reference.Input(known.get(0).text(), known.subList(1, known.size()), at.position())
                    : answer;
            return new Operand(
                    answer, () -> asked instanceof Reference reference ? resolver.schemaOf(reference) : Schema.ANY);
        } else if (arguments.stream().anyMatch(Expressions::isUnknown)) {
            return Operand.untyped(unknown(at));
        }
        try {
            Expression whole = resolver.resolve(function, known, at);
            if (!(whole instanceof Reference.ArtifactFile)) {
                return Operand.untyped(Expression.call(
                        "part.of",
                        Stream.concat(Stream.of(whole), arguments.stream().skip(known.size()))
                                .toList()));
            }
        } catch (EvaluationException e) {
            if (function.equals("get_input") && !known.isEmpty()) {
                throw e;
            }
        }
        at.cannotRun("what " + function
                + " reads must be known before anything runs; name it by constants, or by inputs that have values");
        return Operand.untyped(unknown(at));
    }
}
