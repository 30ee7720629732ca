package dev.tutti.client.sites;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.client.RefusedException;
import dev.tutti.client.policy.Resident;
import dev.tutti.protocol.content.Buckets;
import dev.tutti.protocol.content.ChunkStore;
import dev.tutti.protocol.document.Row;
import dev.tutti.protocol.document.Sheet;
import dev.tutti.storage.Digests;
import dev.tutti.storage.Json;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Value;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The values that one agent's instances have of the inputs that differ among them. It is what a {@link Sheet} stands for.
 *
 * @param rows by instance
 */
public record Table(List<String> inputs, Map<String, String> common, SortedMap<String, Row> rows) {
    public static final Table EMPTY = new Table(List.of(), Map.of(), new TreeMap<>());

    private static final int LARGEST = 256 << 20;

    /** The same table always gives the same sheet. */
    public Sheet store(ChunkStore chunks) throws IOException {
        SortedMap<String, String> index = new TreeMap<>();
        SortedMap<String, String> whole = new TreeMap<>();
        rows.forEach((name, row) -> {
            byte[] json = Json.write(row);
            index.put(name, name + " " + Digests.of(json));
            whole.put(name, new String(json, UTF_8));
        });
        return new Sheet(inputs, common, Buckets.add(chunks, index), Buckets.add(chunks, whole));
    }

    /** Throws unless the rows are just those that the sheet's index would have gateways accept. */
    public static Table read(Sheet sheet, InputStream content, ChunkStore chunks) throws IOException {
        SortedMap<String, Row> rows = new TreeMap<>();
        for (String line : new String(content.readNBytes(LARGEST), UTF_8)
                .lines()
                .filter(each -> !each.isEmpty())
                .toList()) {
            Row row = Json.readReceived(Row.class, line.getBytes(UTF_8));
            rows.put(row.instance(), row);
        }
        var table = new Table(sheet.inputs(), sheet.common(), rows);
        if (!table.store(chunks).equals(sheet)) {
            throw new RefusedException(
                    "the inputs that it lists by instance are not those that its gateways would get");
        }
        return table;
    }

    /** JSON, by input. One that the instance lacks is left out. */
    Map<String, String> valuesOf(String instance) {
        Map<String, String> values = new TreeMap<>(common);
        Row row = rows.get(instance);
        values.putAll(row == null ? Map.of() : row.values());
        return values;
    }

    /** All that it says, for a person to read: a line for each instance. Two tables that differ only in their nonces have the same. */
    public List<String> lines() {
        List<String> lines = new ArrayList<>();
        if (!inputs.isEmpty()) {
            lines.add("inputs: "
                    + new Value.Items(
                                    inputs.stream().<Value>map(Value.Text::new).toList())
                            .json());
            lines.add("where an instance has no value: " + textOf(common));
        }
        rows.forEach((name, row) -> lines.add("instance " + name + ": " + textOf(row.values())));
        return lines;
    }

    private static String textOf(Map<String, String> values) {
        Map<String, Value> read = new TreeMap<>();
        values.forEach((input, json) -> read.put(input, Value.fromJson(json)));
        return new Value.Entries(read).json();
    }

    /** The node as each of the instances would run it, and one that has no row. Those that are alike count once. */
    public List<Resident> variantsOf(Resident node) {
        Resident.Traits traits = node.traits();
        if (traits == null || inputs.isEmpty()) {
            return List.of(node);
        }
        Set<String> read = Stream.concat(
                        Stream.of(traits.properties()),
                        traits.requirements().values().stream()
                                .flatMap(List::stream)
                                .map(Resident.Target::properties))
                .flatMap(properties -> properties.values().stream())
                .flatMap(value -> value.references().stream())
                .flatMap(each -> each instanceof Reference.Input input ? Stream.of(input.name()) : Stream.empty())
                .collect(Collectors.toSet());
        List<Resident> variants = Stream.concat(Stream.of(""), rows.keySet().stream())
                .map(this::valuesOf)
                // An instance that lacks one of these does not run it.
                .filter(values ->
                        inputs.stream().filter(traits.needs()::contains).allMatch(values::containsKey))
                .map(values -> {
                    values.keySet().retainAll(read);
                    values.keySet().retainAll(inputs);
                    return values;
                })
                .distinct()
                .map(values -> new Resident(
                        node.name(), node.change(), traits.with(value -> bound(value, values)), node.origin()))
                .toList();
        return variants.isEmpty() ? List.of(node) : variants;
    }

    /** What cannot be worked out stays unknown, which no rule lets pass. */
    private static Expression bound(Expression expression, Map<String, String> values) {
        try {
            return expression.reduce(each -> each instanceof Reference.Input input && values.containsKey(input.name())
                    ? Value.fromJson(values.get(input.name()))
                    : each);
        } catch (EvaluationException e) {
            return expression;
        }
    }
}
