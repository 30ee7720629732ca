package dev.tutti.planner.split;

import static java.util.stream.Collectors.joining;

import dev.tutti.planner.TuttiTypes;
import dev.tutti.planner.unit.Expansion;
import dev.tutti.planner.unit.Fingerprint;
import dev.tutti.planner.unit.Step;
import dev.tutti.planner.unit.Unit;
import dev.tutti.tosca.model.Artifact;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Value;
import dev.tutti.tosca.model.Values;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A node's values as short texts, so that a plan can show which of them differ. */
final class Summary {
    private static final int LONGEST = 200;
    private static final String HIDDEN = "(hidden)";
    private static final String ENVIRONMENT = "environment";

    private final Map<String, String> values = new LinkedHashMap<>();
    private final Expansion expansion;

    private Summary(Expansion expansion) {
        this.expansion = expansion;
    }

    /** {@code units} are the node itself and the links that run as it. */
    static Map<String, String> of(Node node, List<Unit> units, Expansion expansion, Map<String, String> digests) {
        var summary = new Summary(expansion);
        summary.add("", node.values());
        node.capabilities().forEach((name, capability) -> summary.add(name + ".", capability.values()));
        for (Unit unit : units) {
            for (Step step : unit.steps()) {
                Artifact primary = step.operation().primary();
                if (TuttiTypes.isFile(primary) || primary.isImage()) {
                    summary.values.put(step.title(), describe(primary, digests));
                }
                step.files().forEach((place, file) -> summary.values.put("file " + place, describe(file, digests)));
                step.operation().inputs().forEach((name, input) -> summary.add(step.title() + ": " + name, input));
            }
        }
        return summary.values;
    }

    private void add(String prefix, Values of) {
        of.properties()
                .forEach((name, property) ->
                        add(prefix + name, expansion.expand(property.value(), property.position())));
    }

    private void add(String name, Expression expression) {
        if (expression.equals(Value.NULL)) {
            return;
        } else if (name.equals(ENVIRONMENT) || name.endsWith(": " + ENVIRONMENT)) {
            addVariables(name, expression);
            return;
        }
        String text = describe(withoutTokens(expression));
        values.put(name, text.length() <= LONGEST ? text : text.substring(0, LONGEST) + "... (" + brief(text) + ")");
    }

    /** Passwords are passed in variables of any name, and plans end up in logs. A digest tells which have changed. */
    private void addVariables(String name, Expression environment) {
        Map<String, ? extends Expression> variables = entriesOf(environment);
        if (variables == null) {
            values.put(name, hidden(environment));
        } else {
            variables.forEach((variable, value) -> values.put(name + "." + variable, hidden(value)));
        }
    }

    private static String hidden(Expression value) {
        return value instanceof Reference ? describe(value) : HIDDEN + brief(describe(value));
    }

    /** Without the digest of a hidden value, by which a guess could be checked. */
    static @Nullable String shown(@Nullable String text) {
        return text != null && text.startsWith(HIDDEN) ? HIDDEN : text;
    }

    private static @Nullable Map<String, ? extends Expression> entriesOf(Expression expression) {
        return expression instanceof Value.Entries map
                ? map.entries()
                : expression instanceof Expression.MapOf map ? map.entries() : null;
    }

    /** Hides the token of each tosca.datatypes.Credential, which is known here only by its shape. */
    static Expression withoutTokens(Expression expression) {
        if (expression instanceof Value.Items list) {
            return Expression.list(
                    list.items().stream().map(Summary::withoutTokens).toList());
        }
        Map<String, ? extends Expression> given = entriesOf(expression);
        if (given == null) {
            return expression;
        }
        Map<String, Expression> entries = new LinkedHashMap<>(given);
        entries.replaceAll((key, entry) -> key.equals("token") ? new Value.Text(HIDDEN) : withoutTokens(entry));
        return Expression.map(entries);
    }

    private static String describe(Expression expression) {
        if (expression instanceof Value value) {
            return value.json();
        } else if (expression instanceof Reference.Read read) {
            return "<" + read.slot()
                    + read.path().stream().map(part -> "." + part.text()).collect(joining()) + ">";
        } else if (expression instanceof Reference.ArtifactFile file) {
            return "<artifact " + file.artifact() + ">";
        } else if (expression instanceof Expression.ListOf list) {
            return list.items().stream().map(Summary::describe).collect(joining(", ", "[", "]"));
        } else if (expression instanceof Expression.MapOf map) {
            return map.entries().entrySet().stream()
                    .map(entry -> entry.getKey() + ": " + describe(entry.getValue()))
                    .collect(joining(", ", "{", "}"));
        } else if (expression instanceof Expression.Call call) {
            return call.function() + describe(new Expression.ListOf(call.arguments()));
        }
        return "<input " + ((Reference.Input) expression).name() + ">";
    }

    private static String describe(Artifact artifact, Map<String, String> digests) {
        String digest = digests.get(artifact.file());
        return digest == null ? artifact.file() : artifact.file() + " (" + digest.substring(0, 8) + ")";
    }

    private static String brief(String text) {
        return new Fingerprint().add(text).finish().substring(0, 8);
    }
}
