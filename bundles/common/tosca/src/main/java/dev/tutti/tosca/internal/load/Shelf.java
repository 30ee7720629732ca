package dev.tutti.tosca.internal.load;

import dev.tutti.tosca.internal.grammar.Header;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Problems;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the files that have substitution mappings (TOSCA 2.0 sections 15.1 and 17.2). It looks only when asked. */
public final class Shelf {
    private static final int MAX_DEPTH = 6;
    private static final int MAX_FILES = 20_000;

    /**
     * One such file.
     *
     * @param nodeType as it is written
     * @param belongs whether it is a part of the model, and not only a neighbour of its file or on the profile path
     */
    public record Entry(Location file, String nodeType, boolean belongs) {}

    private final Location entry;
    private final boolean lone;
    private final Library library;
    private final List<Path> profilePath;
    private final Set<Path> seen = new HashSet<>();
    private @Nullable List<Entry> named;
    private @Nullable List<Entry> all;

    public Shelf(Origin origin, Library library, List<Path> profilePath) {
        this.entry = origin.entry();
        this.lone = origin.lone();
        this.library = library;
        this.profilePath = profilePath;
    }

    /** Those that the model imports, or lists under Other-Definitions. */
    public List<Entry> named() throws IOException {
        if (named == null) {
            List<Entry> found = new ArrayList<>();
            for (Location file : library.importedServices()) {
                consider(file, true, found);
            }
            try {
                for (Location other : Meta.in(entry.resolve("/")).others()) {
                    consider(other, true, found);
                }
            } catch (InvalidModelException e) {
                // The model was given as one file, and a TOSCA.meta that lies beside it is not its to mend.
            }
            named = found;
        }
        return named;
    }

    /** Those, then the others under the model's root, then those on the profile path. */
    public List<Entry> all() throws IOException {
        if (all == null) {
            List<Entry> found = new ArrayList<>(named());
            for (String path : filesIn(entry.root())) {
                considerWithin(entry.resolve("/" + path), !lone, found);
            }
            for (Path folder : profilePath) {
                for (String path : filesIn(folder)) {
                    considerWithin(Location.in(folder, path), false, found);
                }
            }
            all = found;
        }
        return all;
    }

    private void considerWithin(Location file, boolean belongs, List<Entry> found) throws IOException {
        if (file.isFile() && !file.escapes()) {
            consider(file, belongs, found);
        }
    }

    private void consider(Location file, boolean belongs, List<Entry> found) throws IOException {
        if (!Files.isReadable(file.file())
                || !seen.add(file.file().toRealPath())
                // Without its zeros, UTF-16 reads as UTF-8 does.
                || !Origin.peek(file.file(), 64 << 20).replace("\0", "").contains("substitution_mappings")) {
            return;
        }
        Element root = Document.read(file, new Problems()).root();
        Element type = Header.serviceTemplate(root).get("substitution_mappings").get("node_type");
        if (type.isScalar()) {
            found.add(new Entry(file, type.text(), belongs));
        }
    }

    /** The YAML files, nearest first. A model that is a single file may lie in a folder of any size. */
    private static List<String> filesIn(Path root) throws IOException {
        List<String> files = new ArrayList<>();
        Deque<Path> folders = new ArrayDeque<>(Files.isDirectory(root) ? List.of(root.toAbsolutePath()) : List.of());
        for (int listed = 0; !folders.isEmpty() && listed < MAX_FILES; ) {
            try (Stream<Path> children = Files.list(folders.remove())) {
                for (Path child : children.sorted().toList()) {
                    listed++;
                    Path path = root.toAbsolutePath().relativize(child);
                    if (String.valueOf(child.getFileName()).startsWith(".") || !Files.isReadable(child)) {
                        continue;
                    }
                    if (Files.isDirectory(child, LinkOption.NOFOLLOW_LINKS) && path.getNameCount() < MAX_DEPTH) {
                        folders.add(child);
                    } else if (Origin.isYaml(path.toString())) {
                        files.add(path.toString());
                    }
                }
            }
        }
        return files;
    }
}
