package dev.tutti.protocol;

import dev.tutti.storage.Json;
import java.io.IOException;

/** What an envelope holds. Once opened, it is known to be from the topic's sender, and meant for that topic. */
@SuppressWarnings("ArrayRecordComponent") // Bodies are large, and never compared or changed.
public record Letter(Topic topic, Stamp stamp, byte[] body) {
    public Letter(Topic topic, Stamp stamp, Record document) {
        this(topic, stamp, Json.write(document));
    }

    public <T extends Record> T read(Class<T> document) throws IOException {
        return Json.read(document, body);
    }
}
