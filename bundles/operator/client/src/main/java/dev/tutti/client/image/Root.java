package dev.tutti.client.image;

import dev.tutti.client.RefusedException;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.Stream;

/**
 * A gateway's root file system. Paths are absolute, as the gateway sees them. Only {@link #resolve} follows links: the
 * other methods take paths that have none before their last name.
 */
interface Root extends Closeable {
    int MOST_LINKS = 40;

    /** A program names its libraries and their versions near its start. */
    int LINKING_BYTES = 1 << 20;

    enum Kind {
        ABSENT,
        FOLDER,
        FILE,
        LINK,
        SPECIAL
    }

    /** The folders to make with their modes, each after its parent; and items that replace what is in their place. */
    record Changes(SortedMap<String, Integer> folders, Map<String, Item> items) {}

    Kind kindOf(String path) throws IOException;

    String targetOf(String link) throws IOException;

    boolean isEmpty(String folder) throws IOException;

    /** At least the first {@link #LINKING_BYTES}. */
    byte[] startOf(String file) throws IOException;

    /** The bytes that can be written in place of these paths. */
    long roomFor(Collection<String> replaced) throws IOException;

    /** Makes all of the changes, or none. */
    void apply(Changes changes) throws IOException;

    /** The other file systems on its disk. They are closed with it. */
    default List<Root> neighbours() throws IOException {
        return List.of();
    }

    /** Follows links as the gateway would, so that neither an absolute one nor {@code ..} leads out of the root. */
    default String resolve(String path) throws IOException {
        Deque<String> ahead = new ArrayDeque<>(namesIn(path));
        String reached = "";
        int links = 0;
        while (!ahead.isEmpty()) {
            String name = ahead.removeFirst();
            if (name.equals("..")) {
                reached = parentOf(reached);
            } else if (kindOf(reached + "/" + name) != Kind.LINK) {
                reached += "/" + name;
            } else if (++links > MOST_LINKS) {
                throw new RefusedException("the links on the way to " + path + " in " + this + " go round in a circle");
            } else {
                String target = targetOf(reached + "/" + name);
                List<String> names = namesIn(target);
                for (int at = names.size() - 1; at >= 0; at--) {
                    ahead.addFirst(names.get(at));
                }
                reached = target.startsWith("/") ? "" : reached;
            }
        }
        return reached;
    }

    private static List<String> namesIn(String path) {
        return Stream.of(path.split("/", -1))
                .filter(name -> !name.isEmpty() && !name.equals("."))
                .toList();
    }

    default boolean hasFile(String path) throws IOException {
        return kindOf(resolve(path)) == Kind.FILE;
    }

    /** The top folder is the empty text. */
    static String parentOf(String path) {
        return path.substring(0, Math.max(0, path.lastIndexOf('/')));
    }

    static String nameOf(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }
}
