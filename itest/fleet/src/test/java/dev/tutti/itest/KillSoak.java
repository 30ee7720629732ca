package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** SIGKILLs real agents and the broker at random moments, while deployments are made, updated and undeployed. */
@Tag("fleet")
class KillSoak {
    private static final int KILLS = 200;
    private static final int KILLS_PER_ROUND = 4;
    private static final int NODES = 9;

    private final Random random = new Random(Long.getLong("tutti.seed", 1));

    @TempDir
    Path folder;

    @Test
    void everyDeploymentConvergesAndNothingIsLost() throws IOException, InterruptedException {
        int interrupted = 0;
        int rounds = 0;
        try (var fleet = new LocalFleet("a,b,c")) {
            App app = null;
            for (; rounds * KILLS_PER_ROUND < KILLS; rounds++) {
                int stage = rounds % 4;
                app = stage == 0 ? slowApp(fleet, rounds) : app.forgetEvents();
                if (stage < 3) {
                    app.node("n0", "a", "properties: {setting: round" + rounds + "}")
                            .deploy("--no-wait")
                            .ok();
                } else {
                    app.run("undeploy", "--yes", "--no-wait").ok();
                }
                Map<String, Long> kills = killAtRandom(fleet);
                app.run("wait", "--require-all", "--timeout", 200).ok();
                interrupted += check(app, stage, kills);
            }
        }
        System.out.printf(
                "%d SIGKILLs on %s in %d rounds: all converged; %d interrupted operations ran again.%n",
                KILLS, LocalFleet.BROKER, rounds, interrupted);
        assertThat(interrupted).as("kills that hit an operation").isPositive();
    }

    /** A chain across all three agents, slow enough to be under way for most of a round's kills. */
    private App slowApp(LocalFleet fleet, int round) throws IOException {
        var app = new App(fleet, folder.resolve("round" + round)).node("n0", "a");
        app.file(
                "step.sh",
                Files.readString(app.model.resolve("step.sh"))
                        .replace("case $operation", "sleep 0.15\ncase $operation"));
        IntStream.range(1, NODES).forEach(node -> app.client("n" + node, agentOf(node), "n" + (node - 1)));
        return app;
    }

    private static String agentOf(int node) {
        return List.of("a", "b", "c").get(node % 3);
    }

    private Map<String, Long> killAtRandom(LocalFleet fleet) throws InterruptedException {
        Map<String, Long> kills = new HashMap<>();
        for (int kill = 0; kill < KILLS_PER_ROUND; kill++) {
            Thread.sleep(random.nextInt(600));
            String victim = List.of("a", "b", "c", "broker").get(random.nextInt(4));
            fleet.kill(victim);
            fleet.dev("start", victim);
            kills.merge(victim, 1L, Long::sum);
        }
        return kills;
    }

    /** Each operation ran once, in order. Only one that a kill cut short ran again, at once. Returns how many did. */
    private static int check(App app, int stage, Map<String, Long> kills) throws IOException {
        List<String> expected =
                List.of("create configure start", "stop configure start", "stop configure start", "stop delete");
        Map<String, Integer> repeats = new HashMap<>();
        for (int node = 0; node < NODES; node++) {
            List<String> ran = app.operationsOf("n" + node);
            List<String> once = IntStream.range(0, ran.size())
                    .filter(at -> at == 0 || !ran.get(at).equals(ran.get(at - 1)))
                    .mapToObj(ran::get)
                    .toList();
            assertThat(String.join(" ", once))
                    .as("n%d in %s", node, app.events())
                    .isEqualTo(expected.get(stage));
            repeats.merge(agentOf(node), ran.size() - once.size(), Integer::sum);
            if (node > 0 && stage < 3) {
                long starts = Files.readAllLines(
                                Path.of(app.read("n" + (node - 1) + ".data").strip(), "starts"))
                        .size();
                assertThat(app.events()).contains("n" + node + " configure n" + (node - 1) + ":" + starts);
            }
            if (node > 0) {
                String before = stage < 3 ? "n" + (node - 1) + " start" : "n" + node + " delete";
                String after = stage < 3 ? "n" + node + " configure" : "n" + (node - 1) + " stop";
                assertThat(app.operations().lastIndexOf(before))
                        .isLessThan(app.operations().indexOf(after));
            }
        }
        repeats.forEach((agent, count) -> assertThat((long) count).isLessThanOrEqualTo(kills.getOrDefault(agent, 0L)));
        return repeats.values().stream().mapToInt(Integer::intValue).sum();
    }
}
