package dev.tutti.agent.job;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tutti.agent.platform.NodeFolder;
import dev.tutti.protocol.document.JobOutput;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that one job has on the gateway. Its user gets {@code work} and the {@link #slips}, and can swap none for a link. */
record JobFolder(Path path) {
    NodeFolder node() {
        return new NodeFolder(path);
    }

    Path work() {
        return node().work();
    }

    Path stream(int index) {
        return path.resolve(JobOutput.STREAMS.get(index));
    }

    Path pid() {
        return path.resolve("pid");
    }

    Path exit() {
        return path.resolve("exit");
    }

    /** The files that the shell around the command writes to. */
    List<Path> slips() {
        return List.of(stream(0), stream(1), pid(), exit());
    }

    /** The chunks of the files that it is given. */
    Path inbox() {
        return path.resolve("in");
    }

    /** The chunks of what it sends back. */
    Path outbox() {
        return path.resolve("out");
    }

    /** An {@link Execution.Start}. */
    Path start() {
        return path.resolve("start.json");
    }

    /** A {@link Harvest.Result}. */
    Path result() {
        return path.resolve("result.json");
    }

    /** How many of its chunks the broker has. */
    Path sent() {
        return path.resolve("sent");
    }

    /** A number on a line of its own, or null. Another user may have made the file any size. */
    static @Nullable Integer numberIn(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            String text = new String(in.readNBytes(16), US_ASCII);
            return text.matches("\\d{1,9}\n") ? Integer.valueOf(text.strip()) : null;
        } catch (IOException none) {
            return null;
        }
    }
}
