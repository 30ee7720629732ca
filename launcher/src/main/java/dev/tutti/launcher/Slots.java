package dev.tutti.launcher;

import dev.tutti.launcher.host.Host;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The runtimes that upgrades have brought, as plain folders, and the files that each name one of them. A folder that
 * has its slot's name is whole. The factory runtime's {@code bin/slots} shares these files and is never upgraded, so
 * their lines can only gain words at the end.
 */
record Slots(Path folder, Flash flash) {
    static final String NEXT = "next";
    static final String TRYING = "trying";
    static final String CURRENT = "current";
    static final String FAILED = "failed";
    private static final String FORMAT = "1";
    private static final String REASON = "reason";
    private static final String DRAFT = "draft";

    /** Null if that file is not there, or is none that this runtime reads. */
    @Nullable
    String namedBy(String file) throws IOException {
        String[] words = textOf(file).split(" ", -1);
        return words.length > 2 && words[0].equals(FORMAT) ? words[1] : null;
    }

    void stage(String slot, Path files, Map<String, Long> dates) throws IOException {
        if (Files.exists(folder.resolve(slot))) {
            return;
        }
        Path draft = emptyDraft();
        List<Path> tree = deepestFirst(files);
        for (Path source : tree) {
            if (Files.isDirectory(source)) {
                flash.makeFolder(draft.resolve(files.relativize(source)));
            }
        }
        for (Path source : tree) {
            Path name = files.relativize(source);
            Long date = dates.get(name.toString());
            if (date != null) {
                Files.setLastModifiedTime(source, FileTime.from(date, TimeUnit.SECONDS));
            }
            if (!Files.isDirectory(source)) {
                flash.link(draft.resolve(name), source);
            }
            flash.sync(draft.resolve(name));
        }
        rename(DRAFT, slot);
    }

    /** The versions are for the rule on a factory runtime that is replaced. */
    void point(String file, String slot, String version, String factoryVersion) throws IOException {
        Path draft = emptyDraft();
        String seconds = Long.toString(Host.TRIAL.toSeconds());
        flash.write(draft, String.join(" ", FORMAT, slot, seconds, version, factoryVersion) + "\n");
        flash.sync(draft);
        rename(DRAFT, file);
    }

    void rename(String from, String to) throws IOException {
        flash.rename(folder.resolve(from), folder.resolve(to));
        flash.sync(folder);
    }

    void fail(String reason) throws IOException {
        try {
            flash.write(folder.resolve(REASON), reason);
        } catch (IOException fullDisk) {
            flash.delete(folder.resolve(REASON));
        }
        rename(TRYING, FAILED);
    }

    /** Another slot's failure is dropped: nobody is waiting for it any more. */
    @Nullable
    String takeFailureOf(String slot) throws IOException {
        boolean failed = slot.equals(namedBy(FAILED));
        String reason = textOf(REASON).strip();
        flash.delete(folder.resolve(FAILED));
        flash.delete(folder.resolve(REASON));
        return !failed ? null : reason.isEmpty() ? "it did not work" : reason;
    }

    /** Empties every slot but these, and those that are to run. */
    void keepOnly(Set<String> inUse) throws IOException {
        if (!Files.isDirectory(folder)) {
            return;
        }
        Set<@Nullable String> kept = new HashSet<>(inUse);
        for (String file : List.of(NEXT, TRYING, CURRENT)) {
            kept.add(namedBy(file));
        }
        emptyDraft();
        try (Stream<Path> entries = Files.list(folder)) {
            for (Path slot : entries.filter(Files::isDirectory).sorted().toList()) {
                String name = String.valueOf(slot.getFileName());
                if (!kept.contains(name)) {
                    rename(name, DRAFT);
                    emptyDraft();
                }
            }
        }
    }

    private Path emptyDraft() throws IOException {
        Path draft = folder.resolve(DRAFT);
        if (!Files.isDirectory(folder)) {
            flash.makeFolder(folder);
            flash.sync(folder.resolve(".."));
        } else if (Files.exists(draft)) {
            for (Path path : deepestFirst(draft)) {
                flash.delete(path);
            }
        }
        return draft;
    }

    private static List<Path> deepestFirst(Path root) throws IOException {
        try (Stream<Path> tree = Files.walk(root)) {
            return tree.sorted(Comparator.reverseOrder()).toList();
        }
    }

    /** A reason is cut from a program's output, and may be no valid text. */
    private String textOf(String file) throws IOException {
        Path path = folder.resolve(file);
        return Files.exists(path) ? new String(Files.readAllBytes(path), StandardCharsets.UTF_8) : "";
    }
}
