package dev.tutti.devfleet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A process that outlives the command that started it, known by the folder in which it runs. */
record Daemon(Path folder) {
    private static final int LAST_BYTES = 4096;
    private static final int LAST_LINES = 20;

    Optional<Pid> running() throws IOException {
        try {
            return Optional.of(Json.read(Pid.class, pidFile())).filter(Pid::alive);
        } catch (NoSuchFileException neverStarted) {
            return Optional.empty();
        }
    }

    void start(List<String> command) throws IOException {
        // A new child leads no process group, so setsid does not fork and the pid is the command's.
        var builder = new ProcessBuilder(
                        Stream.concat(Stream.of("setsid"), command.stream()).toList())
                .directory(folder.toFile())
                .redirectInput(new File("/dev/null"))
                .redirectOutput(Redirect.appendTo(output().toFile()))
                .redirectErrorStream(true);
        String jdk = System.getProperty("java.home");
        builder.environment().put("JAVA_HOME", jdk);
        builder.environment().put("PATH", jdk + "/bin:" + System.getenv().getOrDefault("PATH", "/usr/bin:/bin"));
        Process process = builder.start();
        try {
            Optional<Pid> pid = Pid.of(process.pid());
            if (pid.isPresent()) {
                Disk.REAL.replace(pidFile(), Json.write(pid.get()));
            }
        } catch (IOException e) {
            process.destroyForcibly();
            throw e;
        }
    }

    String lastOutput() throws IOException {
        if (!Files.exists(output())) {
            return "";
        }
        try (InputStream in = Files.newInputStream(output())) {
            in.skipNBytes(Math.max(0, Files.size(output()) - LAST_BYTES));
            List<String> lines = new String(in.readAllBytes(), UTF_8).lines().toList();
            return String.join("\n", lines.subList(Math.max(0, lines.size() - LAST_LINES), lines.size()));
        }
    }

    private Path pidFile() {
        return folder.resolve("pid.json");
    }

    private Path output() {
        return folder.resolve("output.log");
    }
}
