package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Every command, whole process, on a small input and on one ten times as large. {@code -Dtutti.shapes=chain,jobs} runs
 * only those, and {@code -Dtutti.times=3} makes their inputs so many times as large.
 */
class CommandsBenchmark {
    private static final String CHOSEN = System.getProperty("tutti.shapes", "");
    private static final int TIMES = Integer.getInteger("tutti.times", 1);

    /** With the reason. */
    private static final Map<String, String> NOT_TIMED = Map.ofEntries(
            Map.entry("serve", "it does not end; DashboardBenchmark and WebhookBenchmark time it"),
            Map.entry("broker run", "it does not end; ScaleBenchmark loads a broker"),
            Map.entry("tutti-agent run", "it does not end; `dev start` waits for it"),
            Map.entry("twin watch", "it does not end, and repeats `twin get`"),
            Map.entry("job resend", "it needs a broker that has lost its store, and then does as `job submit`"));

    private interface Trial {
        void run(int size, Path folder) throws Exception;
    }

    private record Shape(String name, String unit, int small, Trial trial) {}

    @TempDir
    Path folder;

    @Test
    void noCommandGrowsFasterThanItsJob() throws Exception {
        List<AssertionError> failures = new ArrayList<>();
        try (var fleet = new LocalFleet("a,b,c@other")) {
            var watch = new Stopwatch(fleet);
            if (isChosen("fixed")) {
                new FixedCommands(watch, folder).time();
                watch.figures.printLine();
            }
            System.out.println(Figures.HEAD);
            for (Shape shape : shapesFor(watch)) {
                try {
                    measure(shape, watch);
                } catch (AssertionError failure) {
                    failures.add(failure);
                }
            }

            assertThat(failures).isEmpty();
            assertThat(watch.figures.runaways()).isEmpty();
            if (CHOSEN.isEmpty()) {
                watch.timed.addAll(NOT_TIMED.keySet());
                watch.timed.remove("--help");
                assertThat(watch.timed).containsExactlyInAnyOrderElementsOf(allCommands(watch));
            }
        }
    }

    /** Those that leave most behind come last, but the trail is first, since all others add to it. */
    private static List<Shape> shapesFor(Stopwatch watch) {
        var models = new ModelShapes(watch);
        var state = new StateShapes(watch);
        var gateway = new GatewayShapes(watch);
        List<Shape> shapes = new ArrayList<>(List.of(
                new Shape("trail", "segments of the audit trail", 100, state::trail),
                new Shape("shared", "files, for another organisation", 90, models::shared),
                new Shape("wide", "nodes, each with a script, an output and a step", 60, models::wide),
                new Shape("logs", "lines in each of 40 logs", 8_000, models::logs)));
        for (WideModel model : WideModel.values()) {
            shapes.add(new Shape(
                    model.name().toLowerCase(Locale.ROOT),
                    model.unit,
                    model.small,
                    (size, in) -> models.topology(model, size, in)));
        }
        shapes.addAll(List.of(
                new Shape("devices", "devices", 30, models::devices),
                new Shape("secrets", "secrets", 30, gateway::secrets),
                new Shape("plugins", "plugins", 3, gateway::plugins),
                new Shape("history", "revisions", 10, state::history),
                new Shape("jobs", "jobs", 18, state::jobs),
                new Shape("deployments", "deployments", 30, state::deployments),
                new Shape("applicants", "applicants", 30, state::applicants),
                new Shape("members", "gateways", 100, state::members)));
        return shapes.stream().filter(shape -> isChosen(shape.name())).toList();
    }

    private static boolean isChosen(String shape) {
        return CHOSEN.isEmpty() || List.of(CHOSEN.split(",")).contains(shape);
    }

    private void measure(Shape shape, Stopwatch watch) throws Exception {
        int small = shape.small() * TIMES;
        try {
            for (int size : List.of(small, 10 * small)) {
                shape.trial().run(size, Files.createDirectories(folder.resolve(shape.name() + size)));
            }
        } finally {
            watch.figures.printRows("%,d; %,d %s".formatted(small, 10 * small, shape.unit()));
        }
    }

    private Set<String> allCommands(Stopwatch watch) throws IOException {
        Set<String> all = new TreeSet<>(commandsOfTheCli());
        all.addAll(found("tutti-agent [a-z]+(?= [A-Z\\[]| set)", watch.run(folder, "tutti-agent", "--help")));
        all.addAll(found("tutti:\\w+", watch.run(folder, "felix:help")));
        return all;
    }

    /** The man pages are made from picocli's tree, one for each command and each group of them. */
    private List<String> commandsOfTheCli() throws IOException {
        String java = System.getProperty("java.home") + "/bin/java";
        new Command(folder, List.of(java, "-cp", Stopwatch.INSTALLATION + "/lib/*", "dev.tutti.cli.Manuals", "share"))
                .result()
                .ok();
        List<String> pages = Disk.list(folder.resolve("share/man/man1")).stream()
                .map(page -> page.getFileName().toString().replace(".1", "").replace('-', ' '))
                .toList();
        return pages.stream()
                .filter(page -> pages.stream().noneMatch(other -> other.startsWith(page + " ")))
                .map(page -> page.substring("tutti ".length()))
                .toList();
    }

    private static List<String> found(String pattern, Command.Result help) {
        return Pattern.compile(pattern)
                .matcher(help.out())
                .results()
                .map(MatchResult::group)
                .toList();
    }
}
