package dev.tutti.protocol.content;

import dev.tutti.storage.Digests;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Names a stream of bytes by its chunks.
 *
 * @param depth 0 if these are its chunks. Otherwise they make up a list of digests, which is a level nearer to it.
 */
public record Content(List<String> chunks, int depth) {
    private static final Pattern DIGEST = Pattern.compile("[0-9a-f]{64}");

    /** Each level is some 700 times shorter than the one below it. */
    private static final int DEEPEST = 4;

    public Content {
        if (depth < 0 || depth > DEEPEST) {
            throw new IllegalArgumentException("no content has a depth of " + depth);
        }
        chunks = List.copyOf(chunks);
        chunks.forEach(Content::checkDigest);
    }

    /** Digests come from others, and become file names. */
    static String checkDigest(String digest) {
        if (!DIGEST.matcher(digest).matches()) {
            throw new IllegalArgumentException("not a digest");
        }
        return digest;
    }

    public String digest() {
        return Digests.of(depth + String.join("", chunks));
    }
}
