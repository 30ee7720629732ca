package dev.tutti.tosca.model;

import org.jspecify.annotations.Nullable;

/**
 * A file that a node or operation uses.
 *
 * @param type as declared, or else the one whose {@code file_ext} matches; null if there is neither
 * @param file a normalised path under the model's root, with forward slashes; as written, if a built-in profile
 *     declares it. For one at a URL it is {@code checksum/name}, which stays the same wherever the file is served, and
 *     is safe to show. For an image it is the name, with that of its repository in front.
 * @param url null for a file of the model. It may hold secrets.
 * @param checksum SHA-256 in lower-case hexadecimal, which one at a URL always has
 * @param deployPath where in an operation's work folder it is put as well, normalised; empty for nowhere
 */
public record Artifact(
        @Nullable Type type,
        String file,
        @Nullable String url,
        @Nullable String checksum,
        String deployPath,
        Position position) {
    public static final String CHECKSUM_ALGORITHM = "SHA-256";
    public static final String PROFILES = ".profiles/";
    public static final String IMAGE = "tosca.artifacts.Deployment.Image.Container.Docker";

    /** The input in which an operation gets the credential of the repository that its image comes from. */
    public static final String CREDENTIAL = "repository.credential";

    public Artifact(
            @Nullable Type type, String file, @Nullable String url, @Nullable String checksum, Position position) {
        this(type, file, url, checksum, "", position);
    }

    public Artifact(@Nullable Type type, String file, Position position) {
        this(type, file, null, null, position);
    }

    /** The folder that a file of a profile from elsewhere lies in, with its slash; nothing for the model's own. */
    public static String profileFolderOf(String file) {
        return file.startsWith(PROFILES) ? file.substring(0, file.indexOf('/', PROFILES.length()) + 1) : "";
    }

    /** Whether this names a container image, and no file. */
    public boolean isImage() {
        return type != null && type.isA(IMAGE);
    }
}
