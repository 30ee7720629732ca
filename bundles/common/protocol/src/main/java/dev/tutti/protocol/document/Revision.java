package dev.tutti.protocol.document;

import dev.tutti.identity.DeploymentId;
import java.util.HexFormat;

/**
 * One version of a deployment.
 *
 * @param digest tells apart two that were made at once from the same parent; the higher wins everywhere
 */
public record Revision(int number, String digest) {
    public Revision {
        if (number < 1 || !digest.matches("[0-9a-f]{8}")) {
            throw new IllegalArgumentException("not a revision");
        }
    }

    /** Reads what {@link #key} has made. */
    public static Revision ofKey(String key) {
        String[] parts = key.substring(key.lastIndexOf('/') + 1).split("-", 2);
        return new Revision(Integer.parseInt(parts[0]), parts[parts.length - 1]);
    }

    public static Revision ofRank(long rank) {
        return new Revision(numberOf(rank), HexFormat.of().toHexDigits((int) rank));
    }

    public static int numberOf(long rank) {
        return (int) (rank >> 32);
    }

    /** Orders revisions. It is never 0. */
    public long rank() {
        return (long) number << 32 | Long.parseLong(digest, 16);
    }

    /** Each revision has topics of its own, so that no writer can overwrite a higher one. */
    public String key(DeploymentId deployment) {
        return deployment + "/" + number + "-" + digest;
    }
}
