package dev.tutti.protocol.document;

import static java.util.Objects.requireNonNull;

import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Names;
import dev.tutti.storage.Digests;
import dev.tutti.storage.Json;
import java.util.Map;
import java.util.TreeMap;

/**
 * One instance's own inputs. It travels sealed to that instance, and proves itself by its digest.
 *
 * @param nonce keeps siblings, who see the digest, from testing guesses at the values
 * @param values JSON, by input
 */
public record Row(String instance, String nonce, Map<String, String> values) {
    /** In bytes. */
    public static final int LARGEST = 32 << 10;

    public Row {
        Names.check("instance", instance);
        requireNonNull(nonce);
        values = new TreeMap<>(Map.copyOf(values));
    }

    public String digest() {
        return Digests.of(Json.write(this));
    }

    /** The key of its topic, where a newer one takes its place. */
    public static String keyIn(DeploymentId deployment) {
        return deployment + "/row";
    }
}
