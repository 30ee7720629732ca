package dev.tutti.itest;

import dev.tutti.client.Home;
import dev.tutti.client.Operator;
import dev.tutti.mqtt.PahoTransport;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Times commands on a fleet. A command is named as in {@code job list}, {@code tutti-agent doctor} or
 * {@code tutti:nodes}, and what follows a comma only tells its rows apart.
 */
final class Stopwatch {
    static final Path INSTALLATION = Command.CHECKOUT.resolve("runtime-assembly/operator/target/tutti");

    final LocalFleet fleet;
    final Path gateway;
    final Figures figures = new Figures();
    final Set<String> timed = new TreeSet<>();

    Stopwatch(LocalFleet fleet) {
        this.fleet = fleet;
        gateway = fleet.folderOf("a");
    }

    /** For building a large state without starting the CLI again and again. */
    Operator dial() throws IOException {
        return Operator.dial(new Home(fleet.home()), null, new PahoTransport(), Duration.ofMinutes(10));
    }

    /** A command whose work grows with the input. */
    Command.Result grows(String name, Object... arguments) {
        return time(fleet.home(), Figures.Job.GROWS, name, arguments);
    }

    /** One whose work does not. */
    Command.Result same(String name, Object... arguments) {
        return time(fleet.home(), Figures.Job.SAME, name, arguments);
    }

    Command.Result time(Path home, Figures.Job job, String name, Object... arguments) {
        String command = name.split(",", 2)[0];
        timed.add(command);
        long start = System.nanoTime();
        Command.Result result = run(home, command, arguments);
        figures.add(new Figures.Row(name, job), (System.nanoTime() - start) / 1e9);
        return result;
    }

    /** Not timed. It must succeed. */
    Command.Result run(Path home, String command, Object... arguments) {
        Stream<String> words = Stream.concat(
                Stream.of(command.split(" ")), Stream.of(arguments).map(String::valueOf));
        Stream<Object> line;
        if (command.startsWith("tutti-agent")) {
            line = Stream.concat(Stream.of(OwnAgent.PROGRAM), words.skip(1));
        } else if (command.contains(":")) {
            line = Stream.of(OwnAgent.PROGRAM, "shell", gateway, "-c", words.collect(Collectors.joining(" ")));
        } else {
            line = Stream.concat(Stream.of(INSTALLATION.resolve("bin/tutti")), words);
        }
        return new Command(home, line.map(String::valueOf).toList()).result().ok();
    }
}
