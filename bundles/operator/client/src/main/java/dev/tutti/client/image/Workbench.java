package dev.tutti.client.image;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.client.RefusedException;
import dev.tutti.storage.Disk;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A private folder in which the system's tools run. Files have plain names there, so debugfs cannot misread them. */
final class Workbench implements Closeable {
    @SuppressWarnings("ArrayRecordComponent")
    record Exit(int code, byte[] out, String err) {
        String text() {
            return new String(out, UTF_8);
        }
    }

    private final Path folder = Files.createTempDirectory("tutti-image");
    private int names;

    Workbench() throws IOException {
        // Also on Ctrl-C.
        folder.toFile().deleteOnExit();
    }

    /** Returns the name that the file has here. */
    String link(Path file) throws IOException {
        return String.valueOf(
                Files.createSymbolicLink(fresh(), file.toAbsolutePath()).getFileName());
    }

    /** Returns the name of a new file. */
    String store(byte[] content) throws IOException {
        return String.valueOf(Files.write(fresh(), content).getFileName());
    }

    Exit run(String program, String... arguments) throws IOException {
        Path err = fresh();
        var builder = new ProcessBuilder(Stream.concat(Stream.of(find(program)), Stream.of(arguments))
                        .toList())
                .directory(folder.toFile())
                .redirectInput(new File("/dev/null"))
                .redirectError(err.toFile());
        builder.environment().put("LC_ALL", "C");
        Process process = builder.start();
        try {
            byte[] out = process.getInputStream().readAllBytes();
            return new Exit(process.waitFor(), out, new String(Files.readAllBytes(err), UTF_8));
        } catch (InterruptedException e) {
            process.destroy();
            Thread.currentThread().interrupt();
            throw new InterruptedIOException(program + " was interrupted");
        }
    }

    /** They need no root, but are seldom on the PATH of other users. */
    private static String find(String program) throws RefusedException {
        String path = System.getenv().getOrDefault("PATH", "/usr/bin:/bin") + ":/usr/sbin:/sbin";
        return Stream.of(path.split(":", -1))
                .map(place -> Path.of(place, program).toAbsolutePath())
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new RefusedException("a disk image takes " + program + "; install e2fsprogs"))
                .toString();
    }

    private Path fresh() {
        Path file = folder.resolve("file" + names++);
        file.toFile().deleteOnExit();
        return file;
    }

    @Override
    public void close() throws IOException {
        Disk.REAL.delete(folder);
    }
}
