package dev.tutti.server.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Sets;
import dev.tutti.client.RefusedException;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectLoader;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.treewalk.EmptyTreeIterator;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.eclipse.jgit.treewalk.filter.TreeFilter;
import org.jspecify.annotations.Nullable;

/**
 * One commit's files at a time, byte for byte: no attribute or setting filters them, so every server reads the same.
 * Going to another commit costs only what differs.
 */
final class Worktree {
    private static final int MOST_FILES = 200_000;
    private static final long MOST_BYTES = 8L << 30;
    private static final int LONGEST_POINTER = 1024;
    private static final String LFS = "version https://git-lfs.github.com/spec/";
    private static final int OLD = 0;
    private static final int NEW = 1;

    private interface Step {
        void take(Path file, TreeWalk at) throws IOException;
    }

    private final Repository repository;
    private final Path folder;
    private final Path root;

    /** With their targets. */
    private final Map<Path, String> links = new TreeMap<>();

    /** Why, for each path whose content is not in the repository. */
    private final Map<Path, String> pointers = new TreeMap<>();

    private final Map<Path, String> leftOut = new TreeMap<>();

    /** Null unless the folder is known to have just that. */
    private @Nullable ObjectId shown;

    private int files;
    private long bytes;

    /** {@code folder} is a real path. What it holds is not trusted, and goes. */
    Worktree(Repository repository, Path folder) {
        this.repository = repository;
        this.folder = folder;
        root = folder.resolve("files");
    }

    Path root() {
        return root;
    }

    /** Why, for each path that is not what it stands for. */
    Map<Path, String> leftOut() {
        return Collections.unmodifiableMap(leftOut);
    }

    boolean has(Path path) throws IOException {
        return Files.exists(path) && path.toRealPath().startsWith(root);
    }

    void show(ObjectId tree) throws IOException {
        ObjectId before = shown != null
                        && Files.exists(root)
                        && repository.getObjectDatabase().has(shown)
                ? shown
                : null;
        if (before != null && before.equals(tree)) {
            return;
        } else if (before == null) {
            clear();
            Files.createDirectories(root);
        }
        shown = null;
        // Links go first and come last, so that nothing is written through one.
        for (Path link : standIns()) {
            Files.delete(link);
        }
        walk(before, tree, OLD, this::remove);
        walk(before, tree, NEW, this::write);
        link();
        shown = tree;
    }

    void clear() throws IOException {
        shown = null;
        links.clear();
        pointers.clear();
        leftOut.clear();
        files = 0;
        bytes = 0;
        Disk.REAL.delete(folder);
    }

    private Set<Path> standIns() {
        return Sets.union(links.keySet(), pointers.keySet());
    }

    /** Over what one side has, and the other has not or has otherwise. */
    private void walk(@Nullable ObjectId before, ObjectId tree, int side, Step step) throws IOException {
        if (before == null && side == OLD) {
            return;
        }
        try (var walk = new TreeWalk(repository)) {
            if (before == null) {
                walk.addTree(new EmptyTreeIterator());
            } else {
                walk.addTree(before);
            }
            walk.addTree(tree);
            walk.setRecursive(true);
            walk.setFilter(TreeFilter.ANY_DIFF);
            while (walk.next()) {
                if (!Checkout.isInside(walk.getPathString())) {
                    throw new RefusedException(
                            "the commit has a path that leads out of the repository; `git fsck` shows it");
                } else if (!walk.getFileMode(side).equals(FileMode.MISSING)) {
                    step.take(root.resolve(walk.getPathString()).normalize(), walk);
                }
            }
        }
    }

    private void remove(Path file, TreeWalk at) throws IOException {
        files--;
        bytes -= at.getFileMode(OLD).equals(FileMode.GITLINK)
                ? 0
                : at.getObjectReader().getObjectSize(at.getObjectId(OLD), ObjectReader.OBJ_ANY);
        links.remove(file);
        pointers.remove(file);
        try {
            for (Path path = file; path != null && !path.equals(root); path = path.getParent()) {
                Files.deleteIfExists(path);
            }
        } catch (DirectoryNotEmptyException inUse) {
            // So are those above it.
        }
    }

    private void write(Path file, TreeWalk at) throws IOException {
        Files.createDirectories(file.resolveSibling(""));
        ObjectLoader blob = at.getFileMode(NEW).equals(FileMode.GITLINK)
                ? null
                : at.getObjectReader().open(at.getObjectId(NEW));
        bytes += blob == null ? 0 : blob.getSize();
        if (++files > MOST_FILES || bytes > MOST_BYTES) {
            throw new RefusedException("the commit has more than 200,000 files or 8 GiB; give large artifacts by URL");
        }
        String small = blob == null || blob.getSize() > LONGEST_POINTER ? "" : new String(blob.getCachedBytes(), UTF_8);
        if (blob == null) {
            pointers.put(file, "a submodule; copy its files in");
        } else if (!Checkout.isFile(at.getFileMode(NEW))) {
            links.put(file, small.isEmpty() ? "/" : small);
        } else if (small.startsWith(LFS)) {
            pointers.put(file, "kept in Git LFS; commit the file itself, or give the artifact by URL");
        } else {
            try (OutputStream out = Files.newOutputStream(file, StandardOpenOption.CREATE_NEW)) {
                blob.copyTo(out);
            }
        }
    }

    private void link() throws IOException {
        for (Path path : standIns()) {
            Files.createDirectories(path.resolveSibling(""));
        }
        for (Map.Entry<Path, String> link : links.entrySet()) {
            Files.createSymbolicLink(link.getKey(), Path.of(link.getValue()));
        }
        leftOut.clear();
        leftOut.putAll(pointers);
        for (Map.Entry<Path, String> link : links.entrySet()) {
            if (Path.of(link.getValue()).isAbsolute() || !has(link.getKey())) {
                leftOut.put(link.getKey(), "a link to nothing in the repository");
            }
        }
        // If they were simply missing, a folder that is an artifact would be deployed without them.
        Path outside = Files.write(folder.resolve("outside"), new byte[0]);
        for (Path path : leftOut.keySet()) {
            Files.deleteIfExists(path);
            Files.createSymbolicLink(path, outside);
        }
    }
}
