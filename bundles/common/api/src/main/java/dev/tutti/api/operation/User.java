package dev.tutti.api.operation;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/**
 * A local user, other than the agent's, that an operation's processes run as. It need have no passwd entry.
 *
 * @param home its {@code HOME}, which all the nodes of its organisation share
 * @param hidden the agent's folder, which its processes do not see
 * @param shown the folders in there that they see all the same
 */
public record User(String name, int uid, int gid, Path home, Path hidden, List<Path> shown) {
    /** Where its processes look for programs, unless the operation says otherwise. */
    public static final String PATH = "/usr/local/bin:/usr/bin:/bin";

    public User {
        shown = List.copyOf(shown);
    }

    /**
     * Lets it read and write a file that the executor has made in its state folder. It cannot put another in its place,
     * but it can make it any size.
     */
    public void give(Path file) throws IOException {
        Files.setAttribute(file, "unix:gid", gid, NOFOLLOW_LINKS);
        Files.setAttribute(file, "unix:uid", uid, NOFOLLOW_LINKS);
    }

    /** Lets it look into a folder of the agent's, and change nothing. */
    public void admitTo(Path folder) throws IOException {
        if (!Files.getAttribute(folder, "unix:gid").equals(gid)) {
            Files.setAttribute(folder, "unix:gid", gid);
        }
        var mode = PosixFilePermissions.fromString("rwxr-x---");
        if (!Files.getPosixFilePermissions(folder).equals(mode)) {
            Files.setPosixFilePermissions(folder, mode);
        }
    }
}
