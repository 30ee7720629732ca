package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code tutti deploy}, whole process, beside Ansible with Mitogen and beside just starting the scripts. */
@Tag("fleet")
class DeployBenchmark {
    private static final int RUNS = 3;

    @Test
    void threeHundredOperations(@TempDir Path folder) throws IOException {
        var chains = new Chains(List.of("a", "b", "c"), 34, folder.resolve("model"));
        Path model = chains.write();
        Map<String, List<Double>> runs = new LinkedHashMap<>();
        try (var ansible = new AnsiblePeer(chains, folder.resolve("ansible"))) {
            for (int run = 0; run < RUNS; run++) {
                Map<String, Double> times = new LinkedHashMap<>();
                try (var fleet = new LocalFleet("a,b,c")) {
                    times.put(
                            "tutti, agents just started",
                            chains.time(() -> fleet.tutti("deploy", model, "--name", "first")
                                    .ok()));
                    times.put(
                            "tutti, second deployment",
                            chains.time(() -> fleet.tutti("deploy", model, "--name", "second")
                                    .ok()));
                }
                times.put("ansible, mitogen_linear", chains.time(() -> ansible.play("mitogen_linear")));
                times.put("ansible, mitogen_free", chains.time(() -> ansible.play("mitogen_free")));
                times.put("the scripts alone, from Java", chains.time(() -> bare(chains)));
                times.forEach((name, seconds) ->
                        runs.computeIfAbsent(name, any -> new ArrayList<>()).add(seconds));
            }
        }
        double peer = Math.min(
                Chains.median(runs.get("ansible, mitogen_linear")), Chains.median(runs.get("ansible, mitogen_free")));
        System.out.printf(
                "%d operations on the %s broker; median, range, and Ansible's best over it:%n",
                chains.operations(), LocalFleet.BROKER);
        runs.forEach((name, times) -> System.out.printf(
                "  %-30s %6.2f s  %.2f-%.2f  %5.1fx%n",
                name,
                Chains.median(times),
                Collections.min(times),
                Collections.max(times),
                peer / Chains.median(times)));
        assertThat(peer / Chains.median(runs.get("tutti, second deployment"))).isGreaterThanOrEqualTo(5);
    }

    private static void bare(Chains chains) {
        ExecutorService threads = Executors.newFixedThreadPool(chains.agents().size());
        Callable<Integer> script =
                () -> new ProcessBuilder("/bin/sh", chains.script().toString())
                        .start()
                        .waitFor();
        try {
            threads.invokeAll(Collections.nCopies(chains.operations(), script));
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        } finally {
            threads.shutdown();
        }
    }
}
