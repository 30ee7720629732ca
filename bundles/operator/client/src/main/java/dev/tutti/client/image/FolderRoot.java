package dev.tutti.client.image;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.tutti.storage.Disk;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A root file system that is a folder here. All is written beside its place first, and then renamed. */
record FolderRoot(Path top) implements Root {
    private interface Undo {
        void run() throws IOException;
    }

    @Override
    public Kind kindOf(String path) throws IOException {
        Path file = here(path);
        Path parent = here(Root.parentOf(path));
        if (Files.isDirectory(parent) && !Files.isExecutable(parent)) {
            throw new AccessDeniedException(file.toString());
        } else if (Files.isSymbolicLink(file)) {
            return Kind.LINK;
        } else if (Files.isDirectory(file)) {
            return Kind.FOLDER;
        } else if (Files.isRegularFile(file)) {
            return Kind.FILE;
        }
        return Files.exists(file) ? Kind.SPECIAL : Kind.ABSENT;
    }

    @Override
    public String targetOf(String link) throws IOException {
        return Files.readSymbolicLink(here(link)).toString();
    }

    @Override
    public boolean isEmpty(String folder) throws IOException {
        return Disk.list(here(folder)).isEmpty();
    }

    @Override
    public byte[] startOf(String file) throws IOException {
        try (InputStream in = Files.newInputStream(here(file))) {
            return in.readNBytes(LINKING_BYTES);
        }
    }

    @Override
    public long roomFor(Collection<String> replaced) {
        return top.toFile().getUsableSpace();
    }

    @Override
    public void apply(Changes changes) throws IOException {
        Deque<Undo> undos = new ArrayDeque<>();
        Map<Path, Path> benches = new LinkedHashMap<>();
        try {
            for (Map.Entry<String, Integer> folder : changes.folders().entrySet()) {
                Path made = here(folder.getKey());
                write(made, new Item.Folder(folder.getValue()));
                undos.push(() -> Files.delete(made));
            }
            for (Map.Entry<String, Item> item : changes.items().entrySet()) {
                Path bench = Files.createTempDirectory(here(Root.parentOf(item.getKey())), ".tutti");
                undos.push(() -> Disk.REAL.delete(bench));
                benches.put(here(item.getKey()), bench);
                write(bench.resolve("new"), item.getValue());
            }
            for (Map.Entry<Path, Path> bench : benches.entrySet()) {
                if (Files.exists(bench.getKey(), NOFOLLOW_LINKS)) {
                    move(bench.getKey(), bench.getValue().resolve("old"), undos);
                }
                move(bench.getValue().resolve("new"), bench.getKey(), undos);
            }
        } catch (IOException e) {
            for (Undo undo : undos) {
                undo.run();
            }
            throw e;
        }
        for (Path bench : benches.values()) {
            Disk.REAL.delete(bench);
        }
    }

    private static void move(Path from, Path to, Deque<Undo> undos) throws IOException {
        Files.move(from, to, ATOMIC_MOVE);
        undos.push(() -> Files.move(to, from, ATOMIC_MOVE));
    }

    private static void write(Path place, Item item) throws IOException {
        if (item instanceof Item.Link link) {
            Files.createSymbolicLink(place, Path.of(link.target()));
        } else if (item instanceof Item.File file) {
            Files.setAttribute(Files.write(place, file.content()), "unix:mode", file.mode());
            Files.setLastModifiedTime(place, FileTime.from(file.seconds(), TimeUnit.SECONDS));
        } else if (item instanceof Item.Folder folder) {
            Files.setAttribute(Files.createDirectory(place), "unix:mode", folder.mode());
            for (Map.Entry<String, Item> inner : folder.items().entrySet()) {
                write(place.resolve(inner.getKey()), inner.getValue());
            }
        }
    }

    private Path here(String path) {
        return top.resolve(path.replaceFirst("^/", ""));
    }

    @Override
    public void close() {}

    @Override
    public String toString() {
        return top.toString();
    }
}
