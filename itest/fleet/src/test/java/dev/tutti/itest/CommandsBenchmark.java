package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each command, whole process, on a small model and on one ten times as large. */
class CommandsBenchmark {
    @Test
    void costGrowsNoFasterThanTheModel(@TempDir Path folder) throws IOException {
        Map<String, List<Double>> table = new LinkedHashMap<>();
        try (var fleet = new LocalFleet("a,b")) {
            for (int nodes : List.of(100, 1000)) {
                var chains = new Chains(List.of("a", "b"), nodes / 2, folder.resolve("model" + nodes));
                Path model = chains.write();
                String id = "app" + nodes;
                Map<String, List<Object>> commands = new LinkedHashMap<>();
                commands.put("--help", List.of("--help"));
                commands.put("validate", List.of("validate", model));
                commands.put("split", List.of("split", model, "--out", folder.resolve("parts")));
                commands.put("deploy", List.of("deploy", model, "--name", id));
                commands.put("deploy, unchanged", List.of("deploy", model, "--name", id));
                commands.put("plan", List.of("plan", model, "--name", id, "--input", "last=new"));
                commands.put("deploy, one node changed", List.of("deploy", model, "--name", id, "--input", "last=new"));
                Stream.of("status", "wait", "outputs", "logs", "history", "retry", "rollback")
                        .forEach(name -> commands.put(name, List.of(name, id)));
                commands.put("agents", List.of("agents"));
                commands.put("undeploy", List.of("undeploy", id, "--yes"));
                commands.forEach((name, words) -> table.computeIfAbsent(name, any -> new ArrayList<>())
                        .add(Chains.seconds(() -> fleet.tutti(words.toArray()).ok())));
                assertThat(Files.readAllLines(chains.marks()))
                        .as("only the changed node ran again")
                        .hasSize(chains.operations() + 6);
            }
        }
        System.out.printf("  %-26s %9s %12s%n", "seconds, one run", "100 nodes", "1,000 nodes");
        table.forEach((name, times) -> System.out.printf("  %-26s %9.2f %12.2f%n", name, times.get(0), times.get(1)));
        table.forEach((name, times) -> assertThat(times.get(1)).as(name).isLessThan(10 * times.get(0)));
    }
}
