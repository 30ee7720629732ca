package dev.tutti.server.git;

import dev.tutti.client.RefusedException;
import dev.tutti.client.model.Published;
import dev.tutti.client.model.Source;
import dev.tutti.client.sites.InputsFile;
import dev.tutti.storage.Disk;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.eclipse.jgit.lib.FileMode;
import org.jspecify.annotations.Nullable;

/** A commit's models. Its files are written when one is first asked for. A clone has one at a time. */
final class Checkout implements Closeable {
    private static final int MOST_EXPLAINED = 5;

    private final Clone clone;
    private final String commit;
    private final List<Path> profilePath;
    private final Published published;
    private final Worktree files;
    private final Path root;
    private final Map<Manifest.Entry, Source> models = new HashMap<>();

    private boolean written;

    Checkout(Clone clone, String commit, List<Path> profilePath, Published published) {
        this.published = published;
        this.clone = clone;
        this.commit = commit;
        this.profilePath = profilePath;
        files = clone.worktree();
        root = files.root();
    }

    static boolean isFile(FileMode mode) {
        return mode.equals(FileMode.REGULAR_FILE) || mode.equals(FileMode.EXECUTABLE_FILE);
    }

    static boolean isInside(String path) {
        return !Path.of(path).isAbsolute() && !Path.of(path).normalize().startsWith("..");
    }

    /** For what is made of the models. It goes on closing. */
    Path scratch() {
        return root.resolveSibling("scratch");
    }

    Source read(Manifest.Entry entry) throws IOException, InvalidModelException {
        if (!written) {
            files.show(clone.commit(commit).getTree());
            written = true;
        }
        Source source = models.get(entry);
        if (source == null) {
            Path model = root.resolve(entry.model()).normalize();
            if (!files.has(model)) {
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
        if (path != null && !files.has(root.resolve(path).normalize())) {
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
        files.leftOut().entrySet().stream()
                .filter(each -> written)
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

    @Override
    public void close() throws IOException {
        for (Source source : models.values()) {
            source.close();
        }
        Disk.REAL.delete(scratch());
    }
}
