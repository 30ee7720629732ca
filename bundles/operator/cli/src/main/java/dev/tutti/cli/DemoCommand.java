package dev.tutti.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tutti.client.Home;
import dev.tutti.client.Operator;
import dev.tutti.client.RefusedException;
import dev.tutti.client.deployment.Audience;
import dev.tutti.client.summary.Shapes;
import dev.tutti.devfleet.DevFleet;
import dev.tutti.mqtt.PahoTransport;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine.Command;

/** Types the commands that a user would, in a home of its own. */
@Command(
        name = "demo",
        description = "Run the temperature example on a throw-away fleet, and show its readings.",
        footer = "  tutti demo")
final class DemoCommand extends Action {
    private static final String ID = "temperature";
    private static final String AGENTS = "TemperaturAgent,DataProcessingAgent,DatabaseAgent";

    @Override
    public Integer call() throws IOException, InterruptedException {
        Path example = Tutti.installation().resolve("examples/temperature");
        var home = new Home(Files.createTempDirectory("tutti-demo"));
        // A hook, so that Ctrl-C leaves no process behind either.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> cleanUp(home)));
        String timeout = "--timeout="
                + Objects.requireNonNullElse(tutti().timeout, Duration.ofMinutes(5))
                        .toSeconds();
        int code = type(home, "dev", "up", "--agents", AGENTS);
        code = code != Tutti.DONE ? code : type(home, "deploy", example.toString(), "--name", ID, timeout);
        if (code != Tutti.DONE) {
            return code;
        }
        terminal().note("\nReadings, queried from the database:");
        List<String> readings = readings(example, databaseUrl(home));
        print(() -> Shapes.object("readings", readings), () -> readings);
        return type(home, "undeploy", ID, "--yes", timeout);
    }

    private int type(Home home, String... arguments) {
        terminal().note("\n$ tutti " + String.join(" ", arguments));
        return Tutti.run(home, terminal().allToErr(), arguments);
    }

    private static String databaseUrl(Home home) throws IOException, InterruptedException {
        try (Operator operator = Operator.dial(home, null, new PahoTransport(), Duration.ofMinutes(1))) {
            return requireNonNull(
                            operator.deployment(ID).outputs(Audience.USUAL).get("database_url"))
                    .text();
        }
    }

    private static List<String> readings(Path example, String url) throws IOException, InterruptedException {
        var query = new ProcessBuilder("sh", example.resolve("readings.sh").toString(), url)
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        query.environment()
                .merge(
                        "PATH",
                        Path.of(System.getProperty("java.home"), "bin").toString(),
                        (path, jdk) -> jdk + ":" + path);
        Process process = query.start();
        List<String> lines = process.inputReader(UTF_8).lines().toList();
        if (process.waitFor() != 0) {
            throw new RefusedException("the database gave no readings");
        }
        return lines;
    }

    private void cleanUp(Home home) {
        try {
            terminal().note("\n$ tutti dev down");
            new DevFleet(home, Tutti.installation()).down();
            Disk.REAL.delete(home.folder());
        } catch (IOException e) {
            terminal().note("tutti: cannot clean up " + home.folder() + ": " + e.getMessage());
        }
    }
}
