package dev.tutti.tosca.internal.values;

import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a value and the functions in it (TOSCA 2.0 section 10.1; Simple Profile 1.3 section 4). */
public final class Expressions {
    private static final Set<String> QUERIES =
            Set.of("get_input", "get_property", "get_attribute", "get_artifact", "get_operation_output", "value");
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
    private static final Set<String> REFUSED =
            Set.of("get_nodes_of_type", "node_index", "relationship_index", "available_allocation");

    private Expressions() {}

    /** Stands for a value that is not to be had, so that one mistake is not reported again by all that use it. */
    public static Expression unknown(Element at) {
        return new Reference.Input("", List.of(), at.position());
    }

    public static boolean isUnknown(Expression expression) {
        return expression instanceof Reference.Input input && input.name().isEmpty();
    }

    public static Expression read(Element element, Resolver resolver) {
        if (element.isList()) {
            return Expression.list(readAll(element.items(), resolver));
        } else if (!element.isMap()) {
            String function = element.isTosca2() ? function(element) : null;
            return function == null ? element.scalar() : call(function, List.of(), element, resolver);
        }
        Map<String, Expression> entries = new LinkedHashMap<>();
        for (Element entry : element.entries()) {
            // With no dollar to tell them apart, only its list makes token a function and not a credential's property.
            boolean data = !entry.isList() && !entry.isTosca2() && !entry.name().startsWith("get_");
            String function = data ? null : function(entry.key());
            if (function != null && element.entries().size() == 1) {
                List<Element> arguments = entry.isList() ? entry.items() : entry.isEmpty() ? List.of() : List.of(entry);
                return call(function, arguments, entry.key(), resolver);
            } else if (function != null && element.isTosca2()) {
                entry.key().unsupported("a function beside other keys", "if it is text, write $" + entry.name());
                return unknown(element);
            }
            entries.put(entry.name(), read(entry, resolver));
        }
        return Expression.map(entries);
    }

    /** Where nothing says that it is a number, {@code 3.10} or {@code 0644} keeps its spelling, as text. */
    public static Expression asWritten(Element at, Expression value) {
        boolean respelled = (value instanceof Value.Whole
                        || (value instanceof Value.Decimal decimal && Double.isFinite(decimal.value())))
                && at.isScalar()
                && !((Value) value).text().equals(at.text());
        return respelled ? new Value.Text(at.text()) : value;
    }

    private static Expression readAsText(Element element, Resolver resolver) {
        return element.isList()
                ? Expression.list(element.items().stream()
                        .map(item -> readAsText(item, resolver))
                        .toList())
                : asWritten(element, read(element, resolver));
    }

    private static List<Expression> readAll(List<Element> elements, Resolver resolver) {
        return elements.stream().map(element -> read(element, resolver)).toList();
    }

    private static @Nullable String function(Element name) {
        String text = name.text();
        return switch (name.source().grammar()) {
            case TOSCA_2 -> (text.startsWith("$") && !text.startsWith("$$")) ? text.substring(1) : null;
            case SIMPLE -> SIMPLE.contains(text) ? text : null;
            case DATA -> null;
        };
    }

    private static Expression call(String function, List<Element> written, Element at, Resolver resolver) {
        try {
            if (REFUSED.contains(function)) {
                at.unsupported("the function " + function, "write the value itself");
            } else if (function.equals("concat") || function.equals("join")) {
                return Expression.call(
                        function,
                        written.stream().map(each -> readAsText(each, resolver)).toList());
            } else if (Expression.Call.isBuiltIn(function)) {
                return Expression.call(function, readAll(written, resolver));
            } else if (!QUERIES.contains(function)) {
                at.unsupported(
                        "the custom function $" + function,
                        "use a built-in one, or if it is text, write $$" + function);
            } else {
                List<Expression> arguments = readAll(written, resolver);
                if (Expression.list(arguments) instanceof Value.Items constants) {
                    return resolver.resolve(function, constants.items(), at);
                } else if (arguments.stream().noneMatch(Expressions::isUnknown)) {
                    at.unsupported(
                            function + " with an argument that has no value yet",
                            "use a constant, or an input with a default");
                }
            }
        } catch (EvaluationException e) {
            at.problem(String.valueOf(e.getMessage()));
        }
        return unknown(at);
    }
}
