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

    /** An instance has two topics, on each of which a newer row takes the place of the last. */
    public enum Slot {
        NEWEST("/row"),
        /** For one that still has to take up the stable revision of a rollout, if its row there is another. */
        STABLE("/stable-row");

        private final String suffix;

        Slot(String suffix) {
            this.suffix = suffix;
        }

        public String keyIn(DeploymentId deployment) {
            return deployment + suffix;
        }
    }
}
