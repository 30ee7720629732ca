package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a server's calls and pages have taken on a small input, and then on a large one. */
final class Timetable {
    private static final Path SERVER = Command.CHECKOUT.resolve("bundles/operator");
    private static final Pattern ROUTE = Pattern.compile("\"(/(?:api|hooks)/[^\" ]+|/healthz|/metrics)\"");
    private static final Pattern PAGE = Pattern.compile("(?m)^  '([^']+)': \\w+,$");

    private record Row(String what, String input) {}

    private final Map<Row, List<Double>> rows = new LinkedHashMap<>();
    private final Set<String> reached = new TreeSet<>();

    void add(String what, String input, double seconds) {
        rows.computeIfAbsent(new Row(what, input), any -> new ArrayList<>()).add(seconds * 1_000);
    }

    /** By its pattern in the server's source. That of a page begins with {@code #/}. */
    void reach(String route) {
        reached.add(route);
    }

    void print() {
        System.out.println("| Call or page | Input | Small, ms | Large, ms | Ratio |\n|---|---|---|---|---|");
        String above = "";
        for (Map.Entry<Row, List<Double>> row : rows.entrySet()) {
            String input = row.getKey().input();
            double small = row.getValue().get(0);
            double large =
                    row.getValue().size() < 2 ? Double.NaN : row.getValue().get(1);
            System.out.printf(
                    "| %s | %s | %,.0f | %,.0f | %.1f |%n",
                    row.getKey().what(), input.equals(above) ? "" : input, small, large, large / small);
            above = input;
        }
    }

    /** It leaves room for a single run's noise, of which there is most in the shortest times. */
    void checkGrowth() {
        assertThat(rows)
                .allSatisfy((row, millis) -> assertThat(millis.get(millis.size() - 1))
                        .as("%s", row)
                        .isLessThan(20 * Math.max(millis.get(0), 10)));
    }

    void checkComplete() throws IOException {
        Set<String> all = new TreeSet<>();
        for (String module : List.of("server", "cli")) {
            try (Stream<Path> files = Files.walk(SERVER.resolve(module + "/src/main/java"))) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    ROUTE.matcher(Files.readString(file)).results().forEach(each -> all.add(each.group(1)));
                }
            }
        }
        PAGE.matcher(Files.readString(SERVER.resolve("server/src/main/resources/dashboard/routes.js")))
                .results()
                .forEach(each -> all.add("#/" + each.group(1)));
        assertThat(reached).as("the routes and pages that are timed").containsExactlyElementsOf(all);
    }
}
