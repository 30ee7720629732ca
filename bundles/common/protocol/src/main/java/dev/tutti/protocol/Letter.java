package dev.tutti.protocol;

import static java.util.Objects.requireNonNull;

import dev.tutti.identity.Identity;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an envelope holds. Once opened, it is known to be from the topic's sender, and meant for that topic.
 *
 * @param signedBy null until it has been sealed and opened
 * @param chain the certificates of its signer, once it has been opened
 */
@SuppressWarnings("ArrayRecordComponent") // Bodies are large, and never compared or changed.
public record Letter(
        Topic topic, Stamp stamp, byte[] body, @Nullable Identity signedBy, List<String> chain) {
    public Letter(Topic topic, Stamp stamp, byte[] body, Identity signedBy) {
        this(topic, stamp, body, signedBy, List.of());
    }

    public Letter(Topic topic, Stamp stamp, byte[] body) {
        this(topic, stamp, body, null, List.of());
    }

    public Letter(Topic topic, Stamp stamp, Record document) {
        this(topic, stamp, Json.write(document));
    }

    /** Of a letter that has been opened. */
    public Identity signer() {
        return requireNonNull(signedBy);
    }

    public <T extends Record> T read(Class<T> document) throws IOException {
        return Json.readReceived(document, body);
    }
}
