package dev.tutti.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** After each step, keeps what a power cut could leave of a folder: all of it, and only what has been synced. */
final class PowerCuts extends Flash {
    private final Path home;
    private final Path cuts;
    private final Set<Path> taken = new HashSet<>();

    // By inode, which a rename does not change.
    private final Set<Object> unsyncedBytes = new HashSet<>();
    private final Map<Object, Set<Path>> unsyncedNames = new HashMap<>();
    private Object renamedIn;
    private int count;

    PowerCuts(Path home, Path cuts) throws IOException {
        this.home = home;
        this.cuts = Files.createDirectories(cuts);
    }

    /** The start of a PATH under which a script's steps are cut after too. */
    String inScripts() throws IOException {
        Path tools = Files.createDirectories(cuts.resolveSibling("tools"));
        for (String tool : List.of("mv", "rm", "sync")) {
            String script = "#!/bin/sh\nPATH=${PATH#*:}\n%s \"$@\" && cp -a '%s' '%s/%s-'$$\n";
            Files.writeString(tools.resolve(tool), script.formatted(tool, home, cuts, tool))
                    .toFile()
                    .setExecutable(true);
        }
        return tools + ":";
    }

    /** Those since the last call. */
    List<Path> take() throws IOException {
        try (Stream<Path> all = Files.list(cuts)) {
            return all.sorted().filter(taken::add).toList();
        }
    }

    @Override
    void makeFolder(Path folder) throws IOException {
        if (!Files.exists(folder)) {
            makeFolder(folder.getParent());
            super.makeFolder(folder);
            made(folder);
        }
    }

    @Override
    void link(Path link, Path file) throws IOException {
        super.link(link, file);
        unsyncedBytes.add(inode(link));
        made(link);
    }

    @Override
    void write(Path file, String text) throws IOException {
        super.write(file, text);
        unsyncedBytes.add(inode(file));
        made(file);
    }

    @Override
    void sync(Path path) throws IOException {
        unsyncedBytes.remove(inode(path));
        unsyncedNames.remove(inode(path));
        renamedIn = inode(path).equals(renamedIn) ? null : renamedIn;
        cut();
    }

    @Override
    void rename(Path from, Path to) throws IOException {
        super.rename(from, to);
        cut();
        renamedIn = inode(to.getParent());
    }

    @Override
    void delete(Path path) throws IOException {
        super.delete(path);
        cut();
    }

    private void made(Path path) throws IOException {
        unsyncedNames
                .computeIfAbsent(inode(path.getParent()), any -> new HashSet<>())
                .add(path.getFileName());
        cut();
    }

    private void cut() throws IOException {
        assertThat(renamedIn).as("a rename that a later step could overtake").isNull();
        copy(home, cuts.resolve("all-" + ++count), false);
        if (!unsyncedBytes.isEmpty() || !unsyncedNames.isEmpty()) {
            copy(home, cuts.resolve("synced-" + count), true);
        }
    }

    private void copy(Path from, Path to, boolean onlySynced) throws IOException {
        if (Files.isDirectory(from)) {
            Files.createDirectory(to);
            Set<Path> lost = onlySynced ? unsyncedNames.getOrDefault(inode(from), Set.of()) : Set.of();
            try (Stream<Path> entries = Files.list(from)) {
                for (Path entry : entries.toList()) {
                    if (!lost.contains(entry.getFileName())) {
                        copy(entry, to.resolve(entry.getFileName()), onlySynced);
                    }
                }
            }
        } else if (onlySynced && unsyncedBytes.contains(inode(from))) {
            Files.createFile(to);
        } else {
            Files.copy(from, to);
        }
    }

    private static Object inode(Path path) throws IOException {
        return Files.readAttributes(path, BasicFileAttributes.class).fileKey();
    }
}
