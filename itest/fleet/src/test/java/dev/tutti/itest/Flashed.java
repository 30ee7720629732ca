package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** A gateway that starts with an empty folder, an image's seed, and a boot partition of its own. */
final class Flashed implements AutoCloseable {
    private static final Path PROGRAM =
            Command.CHECKOUT.resolve("runtime-assembly/operator/target/tutti/agent/bin/tutti-agent");

    final Path home;
    final Path boot;
    private final Path image;
    private final Path log;
    private Process process;

    Flashed(Path folder, Path image) throws IOException {
        this.image = image;
        home = Files.createDirectories(folder.resolve("home"));
        boot = Files.createDirectories(folder.resolve("boot"));
        log = folder.resolve("log");
    }

    /** With a new log. */
    Flashed start() throws IOException {
        var builder = new ProcessBuilder(PROGRAM.toString(), "run", home.toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().put("TUTTI_SEEDS", image + ":" + boot);
        process = builder.start();
        return this;
    }

    String log() throws IOException {
        return Files.readString(log);
    }

    void awaitLog(String... texts) {
        Await.until(() -> assertThat(log()).contains(texts));
    }

    String fingerprint() throws IOException {
        awaitLog("tutti agent accept ");
        return log().replaceFirst("(?s).*tutti agent accept (\\S+).*", "$1");
    }

    int exitCode() {
        return process.onExit().orTimeout(90, TimeUnit.SECONDS).join().exitValue();
    }

    void cutPower() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
    }

    @Override
    public void close() {
        cutPower();
    }
}
