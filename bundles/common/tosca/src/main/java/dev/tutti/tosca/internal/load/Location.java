package dev.tutti.tosca.internal.load;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Predicate;

/**
 * Where a file lies.
 *
 * @param root the folder of its model or profile
 * @param shownRoot that folder as the user would type it, ready to have a path appended
 * @param path from the root, normalised, with forward slashes
 * @param opened shared with every location that is resolved from this one
 */
public record Location(Path root, String shownRoot, String path, Opened opened) {
    public Location(Path root, String shownRoot, String path) {
        this(root, shownRoot, path, new Opened());
    }

    static Location in(Path folder, String path) {
        String shown = folder.toString();
        return new Location(folder, (shown.isEmpty() || shown.endsWith("/")) ? shown : shown + "/", path);
    }

    /** Works on text, because a name in a model need not be one that this machine's locale can encode. */
    public static String normalise(String path) {
        Deque<String> kept = new ArrayDeque<>();
        for (String part : path.split("/", -1)) {
            if (part.equals("..") && !kept.isEmpty() && !kept.getLast().equals("..")) {
                kept.removeLast();
            } else if (!part.isEmpty() && !part.equals(".")) {
                kept.addLast(part);
            }
        }
        return String.join("/", kept);
    }

    public Path file() {
        return root.resolve(path);
    }

    /** Notes that the model would not read the same without this file. */
    Location used() {
        opened.add(path);
        return this;
    }

    String shown() {
        return shownRoot + path;
    }

    /** TOSCA 2.0 section 6.8.2.2: relative to this file, or with a leading slash to the root. */
    Location resolve(String other) {
        String folder = other.startsWith("/") ? "" : path.substring(0, path.lastIndexOf('/') + 1);
        return new Location(root, shownRoot, normalise(folder + other), opened);
    }

    boolean isFile() {
        return is(Files::isRegularFile);
    }

    boolean exists() {
        return is(Files::exists);
    }

    private boolean is(Predicate<Path> test) {
        try {
            return test.test(file());
        } catch (InvalidPathException e) {
            return false;
        }
    }

    /** Whether it is outside the root, by its name or through a symbolic link. */
    public boolean escapes() {
        if ((path + "/").startsWith("../")) {
            return true;
        }
        try {
            Path existing = file().toAbsolutePath();
            while (!Files.exists(existing) && existing.getParent() != null) {
                existing = existing.getParent();
            }
            return !existing.toRealPath().startsWith(root.toRealPath());
        } catch (IOException | InvalidPathException e) {
            // What cannot be opened leads nowhere.
            return false;
        }
    }
}
