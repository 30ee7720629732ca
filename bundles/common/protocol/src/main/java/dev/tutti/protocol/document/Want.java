package dev.tutti.protocol.document;

import dev.tutti.protocol.content.Content;
import java.util.List;

/**
 * Asks the other instances of an address for chunks that the broker has lost. It replaces the sender's last one.
 *
 * @param met says instead that the sender is about to send these, so that no other has to
 */
public record Want(List<String> chunks, boolean met) {
    public static final int MOST = 64;

    public Want {
        if (chunks.size() > MOST) {
            throw new IllegalArgumentException("it wants more than " + MOST + " chunks at once");
        }
        chunks = new Content(chunks, 0).chunks();
    }

    public Want(List<String> chunks) {
        this(chunks, false);
    }
}
