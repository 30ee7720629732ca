package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code tutti deploy} of 30 one-task playbooks on 10 nodes, whole process, beside as many cold runs of Ansible. */
class PlaybookBenchmark {
    private static final int RUNS = 3;
    private static final int NODES = 10;
    private static final int PLAYBOOKS = 3 * NODES;
    private static final String FIRST = "tutti, nothing warm";
    private static final String PEER = "ansible-playbook, 4 at a time";
    private static final String PLAYBOOK = """
            - hosts: all
              gather_facts: false
              tasks:
                - shell: echo {{ mark }} >> '%s'
            """;

    /** The peer is spared the search for a Python, and the copying of modules. */
    private static final String COLD = """
            seq "$1" | ANSIBLE_PIPELINING=1 xargs -P 4 -I N ansible-playbook -i localhost, -c local -e mark=N \\
              -e '{"ansible_python_interpreter": "{{ ansible_playbook_python }}"}' step.yaml
            """;

    @TempDir
    Path folder;

    @Test
    void thirtyPlaybooks() throws IOException {
        String playbook = PLAYBOOK.formatted(folder.resolve("marks"));
        Files.writeString(folder.resolve("step.yaml"), playbook);
        var peer = List.of("sh", "-c", COLD, "sh", String.valueOf(PLAYBOOKS));
        Map<String, List<Double>> runs = new LinkedHashMap<>();
        for (int run = 0; run < RUNS; run++) {
            try (var fleet = new LocalFleet("a")) {
                for (String name : List.of(FIRST, "tutti, second deployment")) {
                    Plays plays = model(fleet, playbook);
                    runs.computeIfAbsent(name, any -> new ArrayList<>())
                            .add(time(() -> plays.deploy().ok()));
                }
            }
            runs.computeIfAbsent(PEER, any -> new ArrayList<>())
                    .add(time(() -> new Command(folder, peer).result().ok()));
        }
        double cold = Chains.median(runs.get(PEER));
        System.out.printf("%d playbooks on %d nodes; median, range, and Ansible's over it:%n", PLAYBOOKS, NODES);
        runs.forEach((name, times) -> System.out.printf(
                "  %-30s %6.2f s  %.2f-%.2f  %5.1fx%n",
                name,
                Chains.median(times),
                Collections.min(times),
                Collections.max(times),
                cold / Chains.median(times)));
        assertThat(cold / Chains.median(runs.get(FIRST))).isGreaterThanOrEqualTo(2);
    }

    private Plays model(LocalFleet fleet, String playbook) {
        String step = "{implementation: step.yaml, inputs: {mark: done}}";
        String operations = "create: %s, configure: %1$s, start: %1$s".formatted(step);
        return new Plays(fleet, folder)
                .file("step.yaml", playbook)
                .nodes(Collections.nCopies(NODES, operations).toArray(String[]::new));
    }

    private double time(Runnable work) throws IOException {
        Files.deleteIfExists(folder.resolve("marks"));
        double seconds = Chains.seconds(work);
        assertThat(Files.readAllLines(folder.resolve("marks"))).hasSize(PLAYBOOKS);
        return seconds;
    }
}
