package dev.tutti.itest;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tables of many rows, of which one is for a real gateway. */
class SitesBenchmark {
    @TempDir
    Path folder;

    @Test
    void planAndDeployByTheNumberOfRows() throws IOException {
        try (var fleet = new LocalFleet("store")) {
            for (int rows : List.of(1, 10_000, 40_000)) {
                App app = new App(fleet, Files.createDirectories(folder.resolve("of" + rows)))
                        .with(
                                "inputs:\n  setting: {type: string, constraints: [max_length: 40]}\n  image: {type: string}")
                        .node("web", "store", "properties: {setting: {get_input: setting}, image: {get_input: image}}");
                Path all = Files.writeString(
                        folder.resolve("all.csv"),
                        "instance,setting,image\n"
                                + IntStream.rangeClosed(1, rows)
                                        .mapToObj(each -> "store/%1$d,site %1$d,v1\n".formatted(each))
                                        .collect(joining()));
                Path one = Files.writeString(folder.resolve("one.csv"), "instance,setting\nstore/1,changed\n");
                System.out.printf(
                        "%,d rows: plan %.1f s, deploy %.1f s, change one %.1f s%n",
                        rows,
                        seconds(() -> app.plan("--instance-inputs", all).ok()),
                        seconds(() -> app.deploy("--instance-inputs", all).ok()),
                        seconds(() -> app.deploy("--instance-inputs", one).ok()));
            }
        }
    }

    private static double seconds(Runnable command) {
        long start = System.nanoTime();
        command.run();
        return (System.nanoTime() - start) / 1e9;
    }
}
