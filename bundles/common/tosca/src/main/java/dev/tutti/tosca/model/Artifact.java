package dev.tutti.tosca.model;

import org.jspecify.annotations.Nullable;

/**
 * A file that a node or operation uses.
 *
 * @param type as declared, or else the one whose {@code file_ext} matches; null if there is neither
 * @param file a normalised path under the model's root, with forward slashes; as written, if a built-in profile
 *     declares it. For one at a URL it is {@code checksum/name}, which stays the same wherever the file is served, and
 *     is safe to show.
 * @param url null for a file of the model. It may hold secrets.
 * @param checksum SHA-256 in lower-case hexadecimal, which one at a URL always has
 */
public record Artifact(
        @Nullable Type type,
        String file,
        @Nullable String url,
        @Nullable String checksum,
        Position position) {
    public static final String CHECKSUM_ALGORITHM = "SHA-256";

    public Artifact(@Nullable Type type, String file, Position position) {
        this(type, file, null, null, position);
    }
}
