package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.itest.Crowd.Counts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A {@link Crowd} on Mosquitto, through the real CLI. {@code -Dtutti.instances} gives another size than 1,000. */
@Tag("fleet")
class ScaleBenchmark {
    private static final int INSTANCES = Integer.getInteger("tutti.instances", 1_000);
    private static final int NODES = 10;

    /** What one command has cost. CPU is in seconds; the bytes are those of TLS. */
    private record Cost(Command.Result result, double seconds, double cpu, long upload, long download) {
        @Override
        public String toString() {
            return "%.1f s, %.1f s of CPU, %,d bytes up, %,d down".formatted(seconds, cpu, upload, download);
        }
    }

    @Test
    void aThousandInstancesAreDeployedReportedAndOutlastTheBroker(@TempDir Path folder) throws Exception {
        List<Long> uploads = new ArrayList<>();
        for (int size : List.of(INSTANCES / 100, INSTANCES / 10, INSTANCES)) {
            try (var fleet = new LocalFleet("idle", "mosquitto")) {
                fleet.dev("stop", "idle");
                long bare = residentOf(brokerOf(fleet));
                try (var crowd = new Crowd(fleet, size, folder.resolve("of" + size));
                        var relay = new Relay(fleet.home())) {
                    var trial = new Trial(fleet, crowd, relay, size);
                    trial.connect();
                    uploads.add(trial.deploy(folder.resolve("model")));
                    if (size == INSTANCES) {
                        Target.print(
                                "The operator's upload, for %,d instances".formatted(size),
                                "%,d bytes".formatted(uploads.get(2)),
                                "%,d for %d; %,d for %d"
                                        .formatted(uploads.get(0), size / 100, uploads.get(1), size / 10),
                                "does not grow",
                                uploads.get(2) < uploads.get(0) * 11 / 10);
                        trial.rest(bare);
                        trial.read();
                        trial.serve();
                        trial.restartBroker();
                    }
                    assertThat(crowd.counts().of("faults")).isZero();
                }
            }
        }
        // A run on a busy machine has a few roll calls more.
        assertThat(uploads.get(2)).isLessThan(2 * uploads.get(0));
    }

    private record Trial(LocalFleet fleet, Crowd crowd, Relay relay, long size) {
        private long operations() {
            return size * NODES * Chains.OPERATIONS.size();
        }

        void connect() throws IOException {
            crowd.reach(Map.of("online", size, "sent.facts", size));
            printEach("connecting", crowd.counts());
        }

        /** Returns the operator's upload. */
        long deploy(Path folder) throws IOException {
            Path model = new Chains(List.of("store"), NODES, folder).write();
            Counts before = crowd.counts();
            double agents = cpuOf(crowd.pid());
            double broker = cpuOf(brokerOf(fleet));
            Cost cost = run("deploy", model, "--name", "tills", "--require-all", "--json");
            System.out.printf("deploy to %,d instances: %s%n", size, cost);
            String cpu = "CPU: the agents %.1f s, the CLI %.1f s, the broker %.1f s"
                    .formatted(cpuOf(crowd.pid()) - agents, cost.cpu(), cpuOf(brokerOf(fleet)) - broker);
            if (size == INSTANCES) {
                print(
                        "%,d instances with 10 nodes each, deployed and reported".formatted(size),
                        cost.seconds(),
                        cpu,
                        30);
            }
            printEach("deploying", crowd.counts().since(before));
            checkDeployed(cost.result());
            return cost.upload();
        }

        /** The audit trail follows a deployment by a few seconds. */
        void rest(long bareBroker) throws IOException {
            crowd.reach(Map.of("sent.audit", 2 * size));
            printEach("at rest, in all", crowd.counts());
            System.out.printf(
                    "the broker's memory: %,d kB bare, and %d kB for each instance%n",
                    bareBroker, (residentOf(brokerOf(fleet)) - bareBroker) / size);
        }

        void read() throws IOException {
            Cost status = run("status", "tills", "--json");
            System.out.printf("status: %s%n", status);
            checkDeployed(status.result());

            Counts before = crowd.counts();
            Cost agents = run("agents", "(&(online=true)(site=berlin)(memory.free>=1))", "--json");
            print("`tutti agents` over %,d instances".formatted(size), agents.seconds(), "the CLI: " + agents, 3);
            printEach("answering", crowd.counts().since(before));
            assertThat(agents.result().json().items()).hasSize((int) size);
        }

        void serve() throws IOException {
            long start = System.nanoTime();
            try (var served = new Served(fleet).live()) {
                System.out.printf(
                        "serve: its first picture after %.1f s, %.1f s of CPU, %,d kB resident%n",
                        (System.nanoTime() - start) / 1e9, cpuOf(served.pid()), residentOf(served.pid()));
                assertThat(served.get("/api/deployments/tills").text("state")).isEqualTo("deployed");
            }
        }

        void restartBroker() throws IOException {
            Counts before = crowd.counts();
            double agents = cpuOf(crowd.pid());
            long start = System.nanoTime();
            fleet.kill("broker");
            fleet.dev("start", "broker");
            crowd.reach(Map.of(
                    "arrivals",
                    before.of("arrivals") + size,
                    "online",
                    size,
                    "sent.report",
                    before.of("sent.report") + size));
            double seconds = (System.nanoTime() - start) / 1e9;
            String cpu = "CPU: the agents %.1f s, the broker %.1f s"
                    .formatted(cpuOf(crowd.pid()) - agents, cpuOf(brokerOf(fleet)));
            Command.Result status = run("status", "tills", "--json").result();
            Tree online = run("agents", "(online=true)", "--json").result().json();
            print(
                    "The broker is killed under them, and started: all back",
                    seconds,
                    "%d operations run again; %s".formatted(crowd.counts().of("operations") - operations(), cpu),
                    60);
            printEach("returning, and answering", crowd.counts().since(before));
            assertThat(online.items()).hasSize((int) size);
            checkDeployed(status);
        }

        private void checkDeployed(Command.Result status) throws IOException {
            assertThat(status.json().text("state")).isEqualTo("deployed");
            assertThat(status.json().get("nodes").items())
                    .hasSize((int) size * NODES)
                    .allMatch(node -> node.text("state").equals("started"));
            assertThat(crowd.counts().of("operations")).isEqualTo(operations());
        }

        private Cost run(Object... arguments) throws IOException {
            long upload = relay.fromAgent.get();
            long download = relay.toAgent.get();
            double cpu = cpuOfChildren();
            long start = System.nanoTime();
            Command.Result result = fleet.tutti(arguments).ok();
            return new Cost(
                    result,
                    (System.nanoTime() - start) / 1e9,
                    cpuOfChildren() - cpu,
                    relay.fromAgent.get() - upload,
                    relay.toAgent.get() - download);
        }

        private void printEach(String what, Counts counts) {
            var line = new StringBuilder("  each instance, " + what + ":");
            counts.byName().forEach((name, count) -> line.append(" %s=%.1f".formatted(name, (double) count / size)));
            System.out.println(line.toString().replace(".0", ""));
        }
    }

    private static void print(String work, double seconds, String beside, int aim) {
        Target.print(work, "%.1f s".formatted(seconds), beside, "within " + aim + " s", seconds <= aim);
    }

    private static long brokerOf(LocalFleet fleet) {
        return Long.parseLong(fleet.member("broker").text("pid"));
    }

    private static double cpuOf(long pid) {
        return ProcessHandle.of(pid)
                        .orElseThrow()
                        .info()
                        .totalCpuDuration()
                        .orElseThrow()
                        .toMillis()
                / 1e3;
    }

    /** Of those that have ended. */
    private static double cpuOfChildren() throws IOException {
        String stat = Files.readString(Path.of("/proc/self/stat"));
        String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
        return (Long.parseLong(fields[13]) + Long.parseLong(fields[14])) / 100.0;
    }

    /** In kB. */
    private static long residentOf(long pid) throws IOException {
        return Long.parseLong(
                Files.readString(Path.of("/proc/" + pid + "/status")).replaceFirst("(?s).*VmRSS:\\s*(\\d+).*", "$1"));
    }
}
