package dev.tutti.server.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.client.RefusedException;
import dev.tutti.client.model.Published;
import dev.tutti.client.model.Source;
import dev.tutti.client.sites.InputsFile;
import dev.tutti.storage.Disk;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectLoader;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.jspecify.annotations.Nullable;

/**
 * A commit's files, byte for byte: no attribute or setting filters them, so every server reads the same. They are
 * written when a model is first asked for, and removed on closing. A clone has one at a time.
 */
final class Checkout implements Closeable {
    private static final int MOST_FILES = 200_000;
    private static final long MOST_BYTES = 8L << 30;
    private static final int LONGEST_POINTER = 1024;
    private static final int MOST_EXPLAINED = 5;
    private static final String LFS = "version https://git-lfs.github.com/spec/";

    private final Clone clone;
    private final String commit;
    private final List<Path> profilePath;
    private final Published published;
    private final Path folder;
    private final Path root;
    private final Map<Manifest.Entry, Source> models = new HashMap<>();

    /** Why, for each path that is not what it stands for. */
    private final Map<Path, String> leftOut = new TreeMap<>();

    private boolean written;

    Checkout(Clone clone, String commit, List<Path> profilePath, Published published) throws IOException {
        this.published = published;
        this.clone = clone;
        this.commit = commit;
        this.profilePath = profilePath;
        folder = clone.folder().toRealPath().resolve("checkout");
        root = folder.resolve("files");
    }

    static boolean isFile(FileMode mode) {
        return mode.equals(FileMode.REGULAR_FILE) || mode.equals(FileMode.EXECUTABLE_FILE);
    }

    static boolean isInside(String path) {
        return !Path.of(path).isAbsolute() && !Path.of(path).normalize().startsWith("..");
    }

    /** For what is made of the models. It goes with the files. */
    Path scratch() {
        return folder.resolve("scratch");
    }

    Source read(Manifest.Entry entry) throws IOException, InvalidModelException {
        if (!written) {
            write();
            written = true;
        }
        Source source = models.get(entry);
        if (source == null) {
            Path model = root.resolve(entry.model()).normalize();
            if (!isHere(model)) {
                throw new RefusedException("the commit has no model at " + entry.model()
                        + "; add it, or correct the path in " + Manifest.FILE);
            }
            source = Source.read(model, profilePath, published, entry.inputs(root), instanceInputsOf(entry), Set.of());
            models.put(entry, source);
        }
        return source;
    }

    private @Nullable InputsFile instanceInputsOf(Manifest.Entry entry) throws IOException, InvalidModelException {
        String path = entry.instanceInputs();
        if (path != null && !isHere(root.resolve(path).normalize())) {
            throw new RefusedException("the commit has no instance inputs at " + path
                    + "; add them, or correct the path in " + Manifest.FILE);
        }
        return path == null ? null : InputsFile.read(root.resolve(path).normalize());
    }

    /** A failure in the terms of the repository, one problem to a line. */
    List<String> explain(Manifest.Entry entry, Exception failure) {
        List<String> lines = new ArrayList<>();
        if (failure instanceof InvalidModelException invalid) {
            invalid.problems().forEach(problem -> lines.add(problem.toString()));
        } else {
            lines.add(entry.key() + ": " + failure.getMessage());
        }
        Path model = root.resolve(entry.model()).normalize();
        Path around = Files.isDirectory(model) ? model : model.resolveSibling("");
        leftOut.entrySet().stream()
                .filter(each -> each.getKey().startsWith(around) || model.startsWith(each.getKey()))
                .limit(MOST_EXPLAINED)
                .forEach(each -> lines.add(each.getKey() + " cannot be used, since it is " + each.getValue()));
        return lines.stream()
                .map(line -> line.replace(root + "/", "")
                        .replace(root.toString(), ".")
                        .replaceFirst("pass --input \\S+$", "give it under inputs in " + Manifest.FILE)
                        .replaceFirst("pass (--overwrite \\S+)$", "deploy it once by hand, with $1"))
                .toList();
    }

    private void write() throws IOException {
        Disk.REAL.delete(folder);
        Files.createDirectories(root);
        Map<Path, String> links = writeFiles();
        // Links come last, so that nothing is written through one.
        for (Map.Entry<Path, String> link : links.entrySet()) {
            Files.createSymbolicLink(link.getKey(), Path.of(link.getValue()));
        }
        for (Map.Entry<Path, String> link : links.entrySet()) {
            if (Path.of(link.getValue()).isAbsolute() || !isHere(link.getKey())) {
                leftOut.put(link.getKey(), "a link to nothing in the repository");
            }
        }
        // If they were simply missing, a folder that is an artifact would be deployed without them.
        Path outside = Files.createFile(folder.resolve("outside"));
        for (Path path : leftOut.keySet()) {
            Files.deleteIfExists(path);
            Files.createSymbolicLink(path, outside);
        }
    }

    /** Returns the links, with their targets. */
    private Map<Path, String> writeFiles() throws IOException {
        Map<Path, String> links = new TreeMap<>();
        try (var walk = new TreeWalk(clone.repository())) {
            walk.addTree(clone.commit(commit).getTree());
            walk.setRecursive(true);
            long bytes = 0;
            for (int files = 1; walk.next(); files++) {
                if (!isInside(walk.getPathString())) {
                    throw new RefusedException(
                            "the commit has a path that leads out of the repository; `git fsck` shows it");
                }
                Path file = root.resolve(walk.getPathString()).normalize();
                Files.createDirectories(file.resolveSibling(""));
                ObjectLoader blob = walk.getFileMode().equals(FileMode.GITLINK)
                        ? null
                        : walk.getObjectReader().open(walk.getObjectId(0));
                bytes += blob == null ? 0 : blob.getSize();
                if (files > MOST_FILES || bytes > MOST_BYTES) {
                    throw new RefusedException(
                            "the commit has more than 200,000 files or 8 GiB; give large artifacts by URL");
                }
                String small = blob == null || blob.getSize() > LONGEST_POINTER
                        ? ""
                        : new String(blob.getCachedBytes(), UTF_8);
                if (blob == null) {
                    leftOut.put(file, "a submodule; copy its files in");
                } else if (!isFile(walk.getFileMode())) {
                    links.put(file, small.isEmpty() ? "/" : small);
                } else if (small.startsWith(LFS)) {
                    leftOut.put(file, "kept in Git LFS; commit the file itself, or give the artifact by URL");
                } else {
                    try (OutputStream out = Files.newOutputStream(file, StandardOpenOption.CREATE_NEW)) {
                        blob.copyTo(out);
                    }
                }
            }
        }
        return links;
    }

    private boolean isHere(Path path) throws IOException {
        return Files.exists(path) && path.toRealPath().startsWith(root);
    }

    @Override
    public void close() throws IOException {
        for (Source source : models.values()) {
            source.close();
        }
        Disk.REAL.delete(folder);
    }
}
