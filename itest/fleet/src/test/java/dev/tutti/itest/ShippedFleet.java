package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Agents that run from the gateway's package, and the CLI as it is installed: without the checkout's look for changes. */
final class ShippedFleet implements AutoCloseable {
    private static final Path CLI = Command.CHECKOUT.resolve("runtime-assembly/operator/target/tutti/bin/tutti");

    private final Path folder;
    private final Path program;
    private final LocalFleet fleet;
    private final Map<String, Process> agents = new LinkedHashMap<>();
    private final Map<String, Relay> relays = new LinkedHashMap<>();

    /** The property {@code tutti.agent} names a {@code tutti-agent} to run instead, which saves making the package. */
    ShippedFleet(Path folder, List<String> names) throws IOException {
        this.folder = folder;
        String given = System.getProperty("tutti.agent");
        program = given != null ? Path.of(given) : unpackedIn(folder);
        fleet = new LocalFleet("other");
        try {
            fleet.dev("stop", "other");
            for (String name : names) {
                tutti("agent", "enroll", name, "--out", folderOf(name));
                start(name);
            }
        } catch (IOException | AssertionError e) {
            close();
            throw e;
        }
    }

    private static Path unpackedIn(Path folder) {
        var bench = new Bench(folder);
        String architecture = System.getProperty("os.arch").replace("aarch64", "arm64");
        bench.sh("tar -xf \"$1\"", bench.packaged("--no-deb", architecture));
        return folder.resolve("tutti-agent/bin/tutti-agent");
    }

    /** It must succeed. */
    Command.Result tutti(Object... arguments) {
        Stream<Object> words = Stream.concat(Stream.of(CLI), Stream.of(arguments));
        return new Command(fleet.home(), words.map(String::valueOf).toList())
                .result()
                .ok();
    }

    /** The CPU time that the agents have used so far, without that of their scripts. */
    Duration cpu() {
        return agents.values().stream()
                .map(agent -> agent.info().totalCpuDuration().orElseThrow())
                .reduce(Duration.ZERO, Duration::plus);
    }

    /** Puts a relay before the operator, once. */
    Relay operatorsLink() throws IOException {
        if (!relays.containsKey("")) {
            relays.put("", new Relay(fleet.home()));
        }
        return relays.get("");
    }

    /** The same for an agent, which takes a restart. */
    Relay linkOf(String agent) throws IOException {
        if (!relays.containsKey(agent)) {
            stop(agents.get(agent));
            relays.put(agent, new Relay(folderOf(agent)));
            start(agent);
        }
        return relays.get(agent);
    }

    private Path folderOf(String agent) {
        return folder.resolve(agent);
    }

    private void start(String name) throws IOException {
        Path log = folder.resolve(name + ".log");
        agents.put(
                name,
                new ProcessBuilder(program.toString(), "run", folderOf(name).toString())
                        .redirectErrorStream(true)
                        .redirectOutput(log.toFile())
                        .start());
        Await.until(() -> assertThat(log).content().contains("Z connected"));
    }

    private static void stop(Process agent) {
        agent.destroy();
        agent.onExit().join();
    }

    @Override
    public void close() throws IOException {
        agents.values().forEach(ShippedFleet::stop);
        fleet.close();
        for (Relay relay : relays.values()) {
            relay.close();
        }
    }
}
