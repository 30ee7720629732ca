package dev.tutti.process.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.api.process.Tool;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/** A tool's standard streams. They are files, since a pipe needs a thread to keep it from filling. */
final class Streams implements Closeable {
    private static final int MAX_BYTES = 1 << 20;

    private final Tool tool;
    private final Path in;
    private final Path out;
    private final Path err;

    Streams(Tool tool, Path folder) throws IOException {
        this.tool = tool;
        in = folder.resolve("stdin");
        out = folder.resolve("stdout");
        err = folder.resolve("stderr");
        // What a crash left behind may still be open, so it is not written over.
        close();
        for (Path file : List.of(in, out, err)) {
            Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        }
        Files.write(in, tool.input().getBytes(UTF_8));
    }

    void connect(ProcessBuilder builder) {
        builder.redirectInput(in.toFile());
        if (!tool.logged()) {
            builder.redirectErrorStream(false).redirectOutput(out.toFile()).redirectError(err.toFile());
        }
    }

    Tool.Exit exit(int code) throws IOException {
        return new Tool.Exit(code, read(out), read(err));
    }

    private static String read(Path file) throws IOException {
        try (InputStream stream = Files.newInputStream(file)) {
            return new String(stream.readNBytes(MAX_BYTES), UTF_8);
        }
    }

    @Override
    public void close() throws IOException {
        for (Path file : List.of(in, out, err)) {
            Files.deleteIfExists(file);
        }
    }
}
