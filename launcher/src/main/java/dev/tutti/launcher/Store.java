package dev.tutti.launcher;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;

import dev.tutti.launcher.host.Claim;
import dev.tutti.launcher.host.Selection;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Version;

/**
 * The selections on disk, beside their jars. Each step is one rename, so a power cut leaves the state before it or the
 * one after: {@code next} becomes {@code trying}, and that becomes {@code kept} or {@code failed}.
 */
record Store(Path folder) {
    static final String KEPT = "kept";
    static final String NEXT = "next";
    static final String TRYING = "trying";
    static final String FAILED = "failed";

    private static final String FORMAT = "format 1";
    private static final String REASON = "reason";
    private static final int FIELDS = 4;

    boolean has(String file) {
        return Files.exists(folder.resolve(file));
    }

    Selection read(String file) throws IOException {
        if (!has(file)) {
            return Selection.NONE;
        }
        List<String> lines = Files.readAllLines(folder.resolve(file));
        if (lines.isEmpty() || !lines.get(0).equals(FORMAT)) {
            throw new IOException(folder.resolve(file) + " is not in the " + FORMAT + " that this runtime reads");
        }
        try {
            return new Selection(lines.stream()
                    .skip(1)
                    .map(line -> line.split(" ", FIELDS))
                    .map(words -> new Claim(words[0], new Version(words[1]), words[2], words[3]))
                    .toList());
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new IOException(folder.resolve(file) + " is damaged", e);
        }
    }

    void write(String file, Selection selection) throws IOException {
        var text = new StringBuilder(FORMAT + "\n");
        selection
                .claims()
                .forEach(claim -> text.append(
                        String.join(" ", claim.name(), claim.version().toString(), claim.jar(), claim.owner()) + "\n"));
        Files.writeString(Files.createDirectories(folder).resolve("draft"), text, CREATE, TRUNCATE_EXISTING, SYNC);
        rename("draft", file);
    }

    void rename(String from, String to) throws IOException {
        var flash = new Flash();
        flash.rename(folder.resolve(from), folder.resolve(to));
        flash.sync(folder);
    }

    void fail(String reason) throws IOException {
        try {
            Files.writeString(folder.resolve(REASON), reason);
        } catch (IOException fullDisk) {
            // Going back matters more than saying why.
            Files.deleteIfExists(folder.resolve(REASON));
        }
        rename(TRYING, FAILED);
    }

    @Nullable
    String takeFailureOf(Selection selection) throws IOException {
        if (!has(FAILED) || !read(FAILED).equals(selection)) {
            return null;
        }
        String reason = has(REASON) ? Files.readString(folder.resolve(REASON)) : "it did not work";
        Files.delete(folder.resolve(FAILED));
        return reason;
    }

    void keepOnlyJarsOf(Selection selection) throws IOException {
        try (DirectoryStream<Path> jars = Files.newDirectoryStream(folder, "*.jar")) {
            for (Path jar : jars) {
                if (selection.claims().stream().noneMatch(claim -> jar.endsWith(claim.jar()))) {
                    Files.delete(jar);
                }
            }
        }
    }
}
