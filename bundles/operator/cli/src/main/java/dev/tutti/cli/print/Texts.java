package dev.tutti.cli.print;

import dev.tutti.client.deployment.Logs;
import dev.tutti.identity.Address;
import dev.tutti.identity.Instance;
import dev.tutti.tosca.model.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Small results as lines. */
public final class Texts {
    private Texts() {}

    public static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    /** These fields of each row, under their names. No rows give no table. */
    public static List<String> table(List<Map<String, @Nullable Object>> rows, String... fields) {
        List<List<String>> cells = new ArrayList<>();
        cells.add(Stream.of(fields).map(field -> field.toUpperCase(Locale.ROOT)).toList());
        rows.forEach(row -> cells.add(Stream.of(fields)
                .map(field -> Objects.toString(row.get(field), ""))
                .toList()));
        return rows.isEmpty() ? List.of() : aligned(cells);
    }

    static List<String> aligned(List<List<String>> rows) {
        Map<Integer, Integer> widths = new HashMap<>();
        rows.forEach(row -> IntStream.range(0, row.size())
                .forEach(column -> widths.merge(column, row.get(column).length(), Math::max)));
        List<String> lines = new ArrayList<>();
        for (List<String> row : rows) {
            var line = new StringBuilder();
            for (int column = 0; column < row.size(); column++) {
                line.append(row.get(column))
                        .append(" "
                                .repeat(widths.getOrDefault(column, 0)
                                        - row.get(column).length()
                                        + 2));
            }
            lines.add(line.toString().stripTrailing());
        }
        return lines;
    }

    public static List<String> outputs(Map<String, Value> outputs) {
        return outputs.entrySet().stream()
                .map(output -> output.getKey() + ": " + output.getValue().text())
                .toList();
    }

    public static List<String> logs(List<Logs.Log> logs) {
        List<String> lines = new ArrayList<>();
        for (Logs.Log log : logs) {
            if (!log.text().isEmpty()) {
                if (logs.size() > 1) {
                    lines.add("== " + log.node() + " on " + new Instance(Address.parse(log.agent()), log.instance()));
                }
                lines.add(log.text());
            }
        }
        return lines;
    }
}
