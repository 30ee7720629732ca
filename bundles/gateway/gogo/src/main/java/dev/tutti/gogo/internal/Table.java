package dev.tutti.gogo.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Rows in aligned columns, each on one line so that {@code grep} finds it whole. */
final class Table {
    private final List<List<String>> rows = new ArrayList<>();

    Table row(Object... cells) {
        rows.add(Stream.of(cells)
                .map(cell -> cell.toString().replace("\n", "\\n"))
                .toList());
        return this;
    }

    void print() {
        int[] widths = new int[rows.get(0).size()];
        for (List<String> row : rows) {
            Arrays.setAll(
                    widths, column -> Math.max(widths[column], row.get(column).length()));
        }
        for (List<String> row : rows) {
            var line = new StringBuilder();
            for (int column = 0; column < widths.length; column++) {
                line.append(String.format("%-" + (widths[column] + 2) + "s", row.get(column)));
            }
            System.out.println(line.toString().stripTrailing());
        }
    }
}
