package dev.tutti.protocol.document;

import static java.util.Objects.requireNonNull;

import dev.tutti.protocol.content.Content;
import dev.tutti.storage.Digests;
import dev.tutti.storage.Json;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The inputs that a subgraph leaves open, since they differ by instance. Both contents are {@link Buckets}.
 *
 * @param common JSON of what an instance has whose row lacks an input; one that is left out is required
 * @param index for the agent: each instance's name, a space, and the digest of its {@link Row}
 * @param rows for the owner's operators and the agent's, and never for the agent: the rows themselves
 */
public record Sheet(List<String> inputs, Map<String, String> common, Content index, Content rows) {
    public Sheet {
        inputs = List.copyOf(inputs);
        common = new TreeMap<>(Map.copyOf(common));
        requireNonNull(index);
        requireNonNull(rows);
    }

    public String digest() {
        return Digests.of(Json.write(this));
    }
}
