package dev.tutti.itest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.tutti.client.Home;
import dev.tutti.client.Operator;
import dev.tutti.client.enrolment.Administration;
import dev.tutti.client.enrolment.AgentFolder;
import dev.tutti.client.enrolment.Authority;
import dev.tutti.identity.Address;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Labels;
import dev.tutti.mqtt.PahoTransport;
import dev.tutti.protocol.trust.Keyring;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Instances of the agent {@code store}, all in one JVM of their own that runs the shipped bundles: see itest/crowd. */
final class Crowd implements AutoCloseable {
    private static final Path AGENT = Command.CHECKOUT.resolve("runtime-assembly/operator/target/tutti/agent");
    private static final Labels LABELS = new Labels(Map.of("site", "berlin"));

    /** What they have done, all together. */
    record Counts(Map<String, Long> byName) {
        long of(String name) {
            return byName.getOrDefault(name, 0L);
        }

        Counts since(Counts before) {
            Map<String, Long> more = new TreeMap<>();
            byName.forEach((name, count) -> more.put(name, count - before.of(name)));
            more.values().removeIf(count -> count == 0);
            return new Counts(more);
        }
    }

    private final Process process;
    private final BufferedReader tallies;

    /** Enrols them and starts them. Their folders and their log go into {@code folder}. */
    Crowd(LocalFleet fleet, int instances, Path folder) throws IOException, InterruptedException {
        enrol(new Home(fleet.home()), instances, folder.resolve("gateways"));
        process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin/java").toString(),
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        // Among a thousand busy threads, a compiler in the background would never get its turn.
                        "-Xbatch",
                        "-Xmn1g",
                        "-XX:+UseTransparentHugePages",
                        // Each agent would collect the heap of all.
                        "-XX:+DisableExplicitGC",
                        "-cp",
                        Command.CHECKOUT.resolve("itest/crowd/target/test-classes") + ":" + AGENT + "/bundles/*:"
                                + AGENT + "/plugins/*",
                        "dev.tutti.agent.Crowd",
                        folder.resolve("gateways").toString())
                .redirectError(folder.resolve("crowd.log").toFile())
                .start();
        tallies = process.inputReader(UTF_8);
    }

    private static void enrol(Home home, int instances, Path folder) throws IOException, InterruptedException {
        List<Credentials> all = new ArrayList<>();
        try (Operator operator = Operator.dial(home, "dev", new PahoTransport(), null);
                Administration administration = operator.administration().sync()) {
            for (int each = 1; each <= instances; each++) {
                var instance = new Instance(new Address("store", "dev"), "" + each);
                all.add(administration.authority().enrol(instance, LABELS.values(), Authority.USUAL_LIFE));
            }
            administration.publish();
        }
        Keyring keyring = home.keyringOf("dev");
        for (Credentials each : all) {
            AgentFolder.write(
                    folder.resolve(each.instance().name()), each, LABELS, keyring.fleet(), keyring.directories());
        }
    }

    long pid() {
        return process.pid();
    }

    Counts counts() throws IOException {
        process.getOutputStream().write('\n');
        process.getOutputStream().flush();
        Map<String, Long> counts = new TreeMap<>();
        for (String word : tallies.readLine().split(" ", -1)) {
            String[] parts = word.split("=", -1);
            counts.put(parts[0], Long.valueOf(parts[1]));
        }
        return new Counts(counts);
    }

    /** Waits until each of these counts is at least so high. */
    void reach(Map<String, Long> least) {
        await().atMost(Duration.ofMinutes(10)).pollInSameThread().until(() -> {
            Counts now = counts();
            return least.entrySet().stream().allMatch(each -> now.of(each.getKey()) >= each.getValue());
        });
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
