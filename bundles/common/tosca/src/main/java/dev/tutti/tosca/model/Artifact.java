package dev.tutti.tosca.model;

import org.jspecify.annotations.Nullable;

/**
 * A file that a node or operation uses.
 *
 * @param type as declared, or else the one whose {@code file_ext} matches; null if there is neither
 * @param file a normalised path under the model's root, with forward slashes; as written, if a built-in profile
 *     declares it
 */
public record Artifact(@Nullable Type type, String file, Position position) {}
