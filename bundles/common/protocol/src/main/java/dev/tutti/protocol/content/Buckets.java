package dev.tutti.protocol.content;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.storage.Digests;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.Stream;

/**
 * Lines by name, as content whose chunks form a tree by the names' digests. One line is found in a few small chunks,
 * and changing it alters only those.
 */
public final class Buckets {
    private static final int BITS_A_LEVEL = 4;
    private static final int BRANCHES = 1 << BITS_A_LEVEL;
    private static final int USUAL_MOST_LINES = 64;

    private Buckets() {}

    /** No line may have a line feed. Names that differ only in leading zeros share a bucket. */
    public static Content add(ChunkStore store, SortedMap<String, String> lines) throws IOException {
        // The top may have fewer branches, so that one more line never makes more than twice the chunks.
        int bits = 0;
        while ((long) USUAL_MOST_LINES << bits < lines.size()) {
            bits++;
        }
        int depth = (bits + BITS_A_LEVEL - 1) / BITS_A_LEVEL;
        List<StringBuilder> level =
                Stream.generate(StringBuilder::new).limit(1L << bits).toList();
        for (Map.Entry<String, String> line : lines.entrySet()) {
            level.get(placeOf(line.getKey(), depth) % level.size())
                    .append(line.getValue())
                    .append('\n');
        }
        while (level.size() > 1) {
            List<StringBuilder> above = Stream.generate(StringBuilder::new)
                    .limit(Math.max(1, level.size() / BRANCHES))
                    .toList();
            for (int place = 0; place < level.size(); place++) {
                above.get(place / BRANCHES).append(put(store, level.get(place))).append('\n');
            }
            level = above;
        }
        return new Content(List.of(put(store, level.get(0))), depth);
    }

    private static String put(ChunkStore store, StringBuilder text) throws IOException {
        return store.put((text.isEmpty() ? "\n" : text.toString()).getBytes(UTF_8));
    }

    /** The chunks from the top down to a name's bucket, or else to the first that is not at hand. */
    public static List<String> pathTo(String name, Content content, ChunkStore store) throws IOException {
        if (content.chunks().size() != 1) {
            throw new IOException("the content is not in buckets");
        }
        List<String> path = new ArrayList<>(content.chunks());
        for (int level = 1; level <= content.depth() && store.has(path.get(level - 1)); level++) {
            List<String> below = new String(store.read(path.get(level - 1)), UTF_8)
                    .lines()
                    .limit(BRANCHES + 1)
                    .toList();
            if (below.isEmpty() || BRANCHES % below.size() != 0) {
                throw new IOException("the content is not in buckets");
            }
            path.add(Content.checkDigest(below.get(placeOf(name, level) % below.size())));
        }
        return path;
    }

    /** A name as a spreadsheet saves it, once it has taken it for a number. */
    public static String withoutZeros(String name) {
        return name.replaceFirst("^0+(?=\\d+$)", "");
    }

    private static int placeOf(String name, int depth) {
        return Integer.parseInt("0" + Digests.of(withoutZeros(name)).substring(0, depth), BRANCHES);
    }
}
