package dev.tutti.server.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.eclipse.jgit.dircache.DirCache;
import org.eclipse.jgit.dircache.DirCacheBuilder;
import org.eclipse.jgit.dircache.DirCacheEntry;
import org.eclipse.jgit.internal.storage.dfs.DfsRepositoryDescription;
import org.eclipse.jgit.internal.storage.dfs.InMemoryRepository;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.Repository;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorktreeTest {
    private static final String LINK = "-> ";
    private static final String SUBMODULE = "submodule";
    private static final FileTime LONG_AGO = FileTime.fromMillis(0);

    private final Repository repository = new InMemoryRepository(new DfsRepositoryDescription());

    @TempDir
    Path folder;

    @Test
    void aCommitWritesOnlyTheFilesThatItChanges() throws IOException {
        Map<String, String> files = new HashMap<>();
        for (int file = 0; file < 200; file++) {
            files.put(file / 10 + "/" + file, "first");
        }
        Worktree worktree = worktree("kept");
        worktree.show(tree(files));
        for (String file : files.keySet()) {
            Files.setLastModifiedTime(worktree.root().resolve(file), LONG_AGO);
        }

        files.put("4/42", "second");
        worktree.show(tree(files));

        assertThat(files.keySet())
                .filteredOn(file -> worktree.root().resolve(file).toFile().lastModified() != 0)
                .containsExactly("4/42");
        assertThat(worktree.root().resolve("4/42")).hasContent("second");
    }

    @Test
    void whatCameBeforeLeavesNoTrace() throws IOException {
        List<String> contents = List.of(
                "one",
                "two",
                LINK + "a",
                LINK + "../b/a",
                LINK + "nothing",
                SUBMODULE,
                "version https://git-lfs.github.com/spec/v1");
        var random = new Random(1);
        Worktree kept = worktree("kept");
        Map<String, String> files = new HashMap<>();
        for (int commit = 0; commit < 150; commit++) {
            String path = String.join(
                    "/",
                    random.ints(1 + random.nextInt(3), 0, 3)
                            .mapToObj(List.of("a", "b", "c")::get)
                            .toList());
            files.keySet().removeIf(other -> (other + "/").startsWith(path + "/") || path.startsWith(other + "/"));
            if (random.nextInt(4) > 0) {
                files.put(path, contents.get(random.nextInt(contents.size())));
            }
            Worktree fresh = worktree("fresh");
            fresh.show(tree(files));
            kept.show(tree(files));
            assertThat(listing(kept)).as("%s", files).isEqualTo(listing(fresh));
        }
    }

    @Test
    void aCommitThatCannotBeWrittenDoesNotSpoilTheNext() throws IOException {
        Worktree worktree = worktree("kept");
        ObjectId sound = tree(Map.of("a", "one"));
        worktree.show(sound);

        assertThatThrownBy(() -> worktree.show(tree(Map.of("b", "two", "c".repeat(1_000), "three"))))
                .isInstanceOf(IOException.class);
        worktree.show(sound);

        assertThat(listing(worktree)).containsOnlyKeys("", "a");
    }

    private Worktree worktree(String name) throws IOException {
        return new Worktree(repository, folder.toRealPath().resolve(name));
    }

    private ObjectId tree(Map<String, String> files) throws IOException {
        DirCache index = DirCache.newInCore();
        DirCacheBuilder builder = index.builder();
        try (ObjectInserter objects = repository.newObjectInserter()) {
            for (Map.Entry<String, String> file : files.entrySet()) {
                String text = file.getValue();
                var entry = new DirCacheEntry(file.getKey());
                entry.setFileMode(
                        text.equals(SUBMODULE)
                                ? FileMode.GITLINK
                                : text.startsWith(LINK) ? FileMode.SYMLINK : FileMode.REGULAR_FILE);
                entry.setObjectId(objects.insert(
                        Constants.OBJ_BLOB, text.replace(LINK, "").getBytes(UTF_8)));
                builder.add(entry);
            }
            builder.finish();
            ObjectId tree = index.writeTree(objects);
            objects.flush();
            return tree;
        }
    }

    private static Map<String, String> listing(Worktree worktree) throws IOException {
        Map<String, String> listing = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(worktree.root())) {
            for (Path path : paths.toList()) {
                String content = Files.isSymbolicLink(path)
                        ? LINK + Files.readSymbolicLink(path).getFileName()
                        : Files.isDirectory(path) ? "a folder" : Files.readString(path);
                listing.put(
                        worktree.root().relativize(path).toString(),
                        content + worktree.leftOut().get(path));
            }
        }
        return listing;
    }
}
