package dev.tutti.itest;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** How many seconds commands have taken on a small input, and on one ten times as large. */
final class Figures {
    static final String HEAD = "| Command | Input | Small | Large | Ratio |\n|---|---|---|---|---|";

    /** By how much a command's work may grow with the input. */
    enum Job {
        SAME(2),
        GROWS(10);

        private final int mostRatio;

        Job(int mostRatio) {
            this.mostRatio = mostRatio;
        }
    }

    record Row(String command, Job job) {}

    private final Map<Row, List<Double>> rows = new LinkedHashMap<>();
    private final List<String> runaways = new ArrayList<>();

    /** The commands that have grown twice as much as they may, which is more than a single run's noise. */
    List<String> runaways() {
        return runaways;
    }

    void add(Row row, double seconds) {
        rows.computeIfAbsent(row, any -> new ArrayList<>()).add(seconds);
    }

    /** Of those that have been timed once, which it then forgets. */
    void printLine() {
        System.out.println(rows.entrySet().stream()
                .map(each -> "%s %.2f"
                        .formatted(
                                quoted(each.getKey().command()), each.getValue().get(0)))
                .collect(joining(", ", "Timed once, since their input is small by nature or by a limit: ", ".\n")));
        rows.clear();
    }

    /** Of those that have been timed on both sizes of an input, which it then forgets. */
    void printRows(String input) {
        String cell = input;
        for (Map.Entry<Row, List<Double>> each : rows.entrySet()) {
            Row row = each.getKey();
            List<Double> times = each.getValue();
            if (times.size() == 2) {
                System.out.printf(
                        "| %s | %s | %.2f | %.2f | %s |%n",
                        quoted(row.command()),
                        cell,
                        times.get(0),
                        times.get(1),
                        verdict(times.get(1) / times.get(0), row.job()));
                cell = "";
                if (times.get(1) > 2 * row.job().mostRatio * times.get(0)) {
                    runaways.add(row.command() + " of " + input);
                }
            }
        }
        rows.clear();
    }

    private static String quoted(String command) {
        return command.replaceFirst("[^,]+", "`$0`");
    }

    private static String verdict(double ratio, Job job) {
        return "%.1f of %d%s".formatted(ratio, job.mostRatio, ratio > job.mostRatio ? ": missed" : "");
    }
}
