package dev.tutti.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.agent.download.HttpsCourier;
import dev.tutti.agent.operation.Operations;
import dev.tutti.agent.platform.Facts;
import dev.tutti.agent.platform.Platform;
import dev.tutti.agent.platform.Sensors;
import dev.tutti.agent.plugin.Switchboard;
import dev.tutti.api.operation.Executor;
import dev.tutti.api.operation.OperationContext;
import dev.tutti.identity.Labels;
import dev.tutti.identity.Settings;
import dev.tutti.mqtt.PahoTransport;
import dev.tutti.process.internal.ChildProcesses;
import dev.tutti.protocol.trust.Keyring;
import dev.tutti.storage.Disk;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Runs an agent for each folder in the one that it is given, as {@link AgentComponent} does but for the framework. They
 * share only the JVM: each has its own keys, threads, journal and TLS connection. It prints the {@link Tally} for each
 * line of its input, and ends with that input.
 */
public final class Crowd {
    private final Tally tally = new Tally();

    private Crowd() {}

    public static void main(String[] arguments) throws IOException {
        Thread.currentThread().setUncaughtExceptionHandler((any, fault) -> {
            fault.printStackTrace();
            System.exit(1);
        });
        try (var input = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
            var crowd = new Crowd();
            for (Path home : Disk.list(Path.of(arguments[0]))) {
                crowd.start(home);
            }
            while (input.readLine() != null) {
                System.out.println(crowd.tally);
            }
        }
        System.exit(0);
    }

    private void start(Path home) throws IOException {
        Consumer<String> log = line -> System.err.println(home.getFileName() + ": " + line);
        Keyring keyring = Keyring.ofAgent(home, log);
        var thread = new AgentThread();
        var switchboard = new Switchboard(() -> {});
        switchboard.add(1, new Counter());
        switchboard.add(1, Set.of(Dialling.TRANSPORT), tally.watching(new PahoTransport()));
        var operations = new Operations(
                keyring.self(),
                home,
                () -> Settings.USUAL,
                Map::of,
                Gateway.boot(),
                new ChildProcesses(),
                switchboard,
                thread::post,
                Duration.ofSeconds(20));
        var platform = new Platform(
                Disk.REAL,
                home.resolve("state"),
                InstantSource.system(),
                thread::millis,
                new SecureRandom(),
                Gateway.boot(),
                operations,
                new HttpsCourier(thread::post, log),
                () -> Settings.USUAL,
                new Facts(Labels.readFrom(home).values(), new Sensors(Path.of("/"), home)),
                log);
        var agent = new Agent(keyring, platform, kind -> null, thread::post);
        thread.start(agent, fault -> {
            tally.add("faults", 1);
            fault.printStackTrace();
        });
        new Dialling(keyring, agent, thread).follow(switchboard);
    }

    /** Counts scripts in place of starting them. */
    private final class Counter implements Executor {
        @Override
        public Set<String> artifactTypes() {
            return Set.of("tosca.artifacts.Implementation.Bash");
        }

        @Override
        public Map<String, String> execute(OperationContext operation) {
            tally.add("operations", 1);
            return Map.of();
        }
    }
}
