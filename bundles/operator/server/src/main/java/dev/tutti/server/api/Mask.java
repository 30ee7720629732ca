package dev.tutti.server.api;

import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import dev.tutti.tosca.model.Values;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Hides the tokens of credentials, as a plan does, and also where they have come from or gone to: an input, or another
 * value. Real secrets are never in a model to begin with.
 */
final class Mask {
    private static final String HIDDEN = "(hidden)";
    private static final String TOKEN = "token";
    private static final Pattern ENTRY =
            Pattern.compile("(\\btoken\"?: ?)(\"(?:[^\"\\\\]++|\\\\.)*+\"|[^\\s,{}\\[\\]]+)");

    /** A shorter text occurs everywhere by chance, and is hidden only where it stands as a token. */
    private static final int SHORTEST = 4;

    private static final Comparator<String> LONGEST_FIRST =
            Comparator.comparing(String::length).reversed().thenComparing(Comparator.naturalOrder());

    /** By their last characters, in which tokens differ more than in their first. */
    private final Map<String, Set<String>> byEnding = new HashMap<>();

    void learn(Topology model) {
        Stream<Values> values = Stream.concat(
                model.nodes().values().stream()
                        .flatMap(node -> Stream.concat(
                                Stream.of(node.values()),
                                node.capabilities().values().stream().map(each -> each.values()))),
                model.relationships().values().stream().map(each -> each.values()));
        Set<Expression> followed = new HashSet<>();
        Stream.concat(
                        values.flatMap(each -> Stream.of(each.properties(), each.attributes())),
                        Stream.of(model.inputs()))
                .flatMap(parameters -> parameters.values().stream())
                .forEach(parameter -> search(parameter.value(), false, model, followed));
    }

    void learn(Mask other) {
        other.texts().forEach(this::add);
    }

    void learn(Value value) {
        search(value, false, Topology.NOTHING, new HashSet<>());
    }

    /** Call it after the model, whose tokens may have been put together from these. They are JSON, by name. */
    void learnInputs(Map<String, String> inputs) {
        for (String json : inputs.values()) {
            Value value = Value.fromJson(json);
            learn(value);
            if (value instanceof Value.Text part && texts().anyMatch(token -> token.contains(part.text()))) {
                add(part);
            }
        }
    }

    private void search(Expression expression, boolean secret, Topology model, Set<Expression> followed) {
        Map<String, ? extends Expression> entries = expression instanceof Value.Entries map
                ? map.entries()
                : expression instanceof Expression.MapOf map ? map.entries() : Map.<String, Expression>of();
        entries.forEach((key, entry) -> search(entry, secret || key.equals(TOKEN), model, followed));
        if (expression instanceof Value.Items list) {
            list.items().forEach(item -> search(item, secret, model, followed));
        } else if (expression instanceof Expression.ListOf list) {
            list.items().forEach(item -> search(item, secret, model, followed));
        } else if (expression instanceof Expression.Call call) {
            call.arguments().forEach(item -> search(item, secret, model, followed));
        } else if (secret && expression instanceof Value.Text text) {
            add(text);
        } else if (secret && expression instanceof Reference && followed.add(expression)) {
            Parameter source = expression instanceof Reference.Input input
                    ? model.inputs().get(input.name())
                    : expression instanceof Reference.Read read ? model.find(read.slot()) : null;
            if (source != null) {
                search(source.value(), true, model, followed);
            }
        }
    }

    /** As it stands, and as JSON and YAML quote it. */
    private void add(Value.Text token) {
        String json = token.json();
        Stream.concat(
                        Stream.of(
                                json.substring(1, json.length() - 1),
                                token.text().replace("'", "''")),
                        token.text().lines().map(String::strip))
                .filter(form -> form.length() >= SHORTEST)
                .forEach(this::add);
    }

    private void add(String form) {
        byEnding.computeIfAbsent(form.substring(form.length() - SHORTEST), any -> new HashSet<>())
                .add(form);
    }

    private Stream<String> texts() {
        return byEnding.values().stream().flatMap(Set::stream);
    }

    /** Those that may occur in a text. A diff has too many lines to search each for every token. */
    Set<String> suspectsIn(String text) {
        Set<String> suspects = new TreeSet<>(LONGEST_FIRST);
        for (int end = SHORTEST; end <= text.length() && !byEnding.isEmpty(); end++) {
            suspects.addAll(byEnding.getOrDefault(text.substring(end - SHORTEST, end), Set.of()));
        }
        return suspects;
    }

    @Nullable
    String overAny(@Nullable String text) {
        return text == null ? null : over(text);
    }

    String over(String text) {
        String masked = text;
        for (String token : suspectsIn(text)) {
            masked = masked.replace(token, HIDDEN);
        }
        return ENTRY.matcher(masked).replaceAll("$1\"" + HIDDEN + '"');
    }
}
