package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** The commands that users wait for most, as whole processes. The small models come first, since all share one fleet. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class HotPathBenchmark {
    private static final int RUNS = Integer.getInteger("tutti.runs", 5);
    private static final List<String> AGENTS = List.of("a", "b", "c");

    /** As many operations as an agent runs at once. */
    private static final int SIDE_BY_SIDE = 16;

    /** Longer than an agent gathers events for its audit trail, which it then sends. */
    private static final Duration AFTERMATH = Duration.ofSeconds(6);

    @TempDir
    static Path folder;

    private static ShippedFleet fleet;
    private static int made;

    @BeforeAll
    static void start() throws IOException {
        fleet = new ShippedFleet(folder, AGENTS);
    }

    @AfterAll
    static void stop() throws IOException {
        fleet.close();
    }

    @Test
    @Order(1)
    void besideAnsible() throws Exception {
        Chains model = model(AGENTS, 34, Chains.Shape.CHAINED);
        double first = deploy(model);
        Duration before = fleet.cpu();
        double tutti = median(RUNS, () -> deploy(model));
        System.out.printf(
                "%.2f s on agents that have just started; later they use %d ms of CPU in all. The scripts alone take %.2f s.%n",
                first, fleet.cpu().minus(before).toMillis() / RUNS, bare(model, AGENTS.size()));
        try (var ansible = new AnsiblePeer(model, folder.resolve("ansible"))) {
            double peer = Math.min(
                    model.time(() -> ansible.play("mitogen_linear")), model.time(() -> ansible.play("mitogen_free")));
            Target.print(
                    "306 operations on 3 agents",
                    "%.2f s, %.1fx as fast".formatted(tutti, peer / tutti),
                    "Ansible with Mitogen: %.2f s".formatted(peer),
                    "10x",
                    peer / tutti >= 10);
        }
    }

    @Test
    @Order(2)
    void helpAndStatus() throws Exception {
        Chains model = model(AGENTS, 34, Chains.Shape.CHAINED);
        deploy(model);
        List<String> java = List.of(ProcessHandle.current().info().command().orElseThrow(), "-version");
        String floor = "`java -version`: %.2f s"
                .formatted(median(
                        RUNS,
                        () -> Chains.seconds(
                                () -> new Command(folder, java).result().ok())));
        double help = median(RUNS, () -> Chains.seconds(() -> fleet.tutti("--help")));
        double status = median(RUNS, () -> Chains.seconds(() -> fleet.tutti("status", lastName())));
        Target.print("`tutti --help`", "%.2f s".formatted(help), floor, "0.25 s", help <= 0.25);
        Target.print("`tutti status`, 102 nodes", "%.2f s".formatted(status), floor, "0.8 s", status <= 0.8);
        assertThat(fleet.tutti("status", lastName()).out()).contains("deployed");
    }

    @Test
    @Order(3)
    void hops() throws Exception {
        Chains whole = model(List.of("a", "b"), 50, Chains.Shape.ALTERNATING);
        Chains ends = model(List.of("a", "b"), 1, Chains.Shape.ALTERNATING);
        Chains local = model(List.of("a"), 100, Chains.Shape.CHAINED);
        int runs = Math.min(RUNS, 3);
        double fixed = median(runs, () -> deploy(ends));
        double hop = (median(runs, () -> deploy(whole)) - fixed) * 1000 / 98;
        assertThat(Files.readAllLines(whole.marks()).stream().distinct()).startsWith("a0", "b0", "a1", "b1");
        Target.print(
                "100 nodes that alternate between 2 agents",
                "%.1f ms a hop, with its node's 3 scripts".formatted(hop),
                "on one agent: %.1f ms".formatted((median(runs, () -> deploy(local)) - fixed) * 1000 / 98),
                "15 ms",
                hop <= 15);
    }

    @Test
    @Order(4)
    void slowLinks() throws Exception {
        Chains model = model(AGENTS, 34, Chains.Shape.CHAINED);
        int roundTrip = Integer.getInteger("tutti.roundTrip", 100);
        List<Relay> links = List.of(fleet.operatorsLink(), fleet.linkOf("a"), fleet.linkOf("b"), fleet.linkOf("c"));
        deploy(model);
        List<Double> near = new ArrayList<>();
        List<Double> far = new ArrayList<>();
        for (int run = 0; run < 2 * Math.min(RUNS, 3); run++) {
            int delay = run % 2 * roundTrip;
            links.forEach(relay -> relay.roundTripMillis.set(delay));
            (delay == 0 ? near : far).add(deploy(model));
        }
        links.forEach(relay -> relay.roundTripMillis.set(0));
        double longer = Chains.median(far) - Chains.median(near);
        Target.print(
                "306 operations, with round trips of %d ms on every link".formatted(roundTrip),
                "%.2f s longer".formatted(longer),
                "no delay: %.2f s".formatted(Chains.median(near)),
                "1 s longer",
                longer <= 1);
    }

    @Test
    @Order(5)
    void threeThousandOperationsSideBySide() throws Exception {
        besideBareLoop(model(List.of("b"), 1000, Chains.Shape.APART), SIDE_BY_SIDE);
    }

    @Test
    @Order(6)
    void threeThousandOperationsInTurnAndThenOneProperty() throws Exception {
        Chains model = model(List.of("a"), 1000, Chains.Shape.CHAINED);
        Relay operator = fleet.operatorsLink();
        Relay gateway = fleet.linkOf("a");
        besideBareLoop(model, 1);
        Files.delete(model.marks());
        double seconds = median(RUNS, () -> change(model));
        Thread.sleep(AFTERMATH.toMillis());
        operator.countAfresh();
        gateway.countAfresh();
        change(model);
        Thread.sleep(AFTERMATH.toMillis());

        String work = "One property changed among 1,000 nodes";
        double floor = Chains.seconds(() -> fleet.tutti("validate", model.folder()));
        Target.print(work, "%.2f s".formatted(seconds), "`validate`: %.2f s".formatted(floor), "1.5 s", seconds < 1.5);
        printBytes(work + ", the gateway's link", gateway, model);
        printBytes(work + ", the operator's link", operator, model);
        assertThat(Files.readAllLines(model.marks()))
                .as("only the changed node ran again")
                .hasSize((RUNS + 1) * Chains.OPERATIONS.size());
    }

    /** Of a node in the middle. */
    private static double change(Chains model) throws IOException {
        Path file = model.folder().resolve("service.yaml");
        Files.writeString(file, Files.readString(file).replace("label: a500", "label: a500+"));
        return Chains.seconds(() -> fleet.tutti("deploy", file, "--name", lastName()));
    }

    private static void printBytes(String work, Relay link, Chains model) throws IOException {
        double up = link.fromAgent.get() / 1e3;
        double down = link.toAgent.get() / 1e3;
        Target.print(
                work,
                "%.1f kB: %.1f up, %.1f down".formatted(up + down, up, down),
                "the model: %.0f kB".formatted(Files.size(model.folder().resolve("service.yaml")) / 1e3),
                "20 kB",
                up + down < 20);
    }

    private static void besideBareLoop(Chains model, int atOnce) throws IOException {
        double tutti = deploy(model);
        double floor = bare(model, atOnce);
        Target.print(
                "3,000 operations on one agent, %d at a time".formatted(atOnce),
                "%.2f s, %.2fx".formatted(tutti, tutti / floor),
                "a bare Java loop: %.2f s".formatted(floor),
                "2x",
                tutti <= 2 * floor);
    }

    private static Chains model(List<String> agents, int length, Chains.Shape shape) throws IOException {
        var model = new Chains(agents, length, Files.createTempDirectory(folder, "model"));
        model.write(shape);
        return model;
    }

    /** Seconds, for a new deployment. */
    private static double deploy(Chains model) throws IOException {
        made++;
        return model.time(() -> fleet.tutti("deploy", model.folder(), "--name", lastName()));
    }

    private static String lastName() {
        return "app" + made;
    }

    private static double median(int runs, Callable<Double> run) throws Exception {
        List<Double> times = new ArrayList<>();
        while (times.size() < runs) {
            times.add(run.call());
        }
        return Chains.median(times);
    }

    private static double bare(Chains model, int atOnce) throws IOException {
        ExecutorService threads = Executors.newFixedThreadPool(atOnce);
        Callable<Integer> script = () ->
                new ProcessBuilder("/bin/sh", model.script().toString()).start().waitFor();
        return model.time(() -> {
            try {
                threads.invokeAll(Collections.nCopies(model.operations(), script));
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            } finally {
                threads.shutdown();
            }
        });
    }
}
