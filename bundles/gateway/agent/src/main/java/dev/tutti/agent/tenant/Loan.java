package dev.tutti.agent.tenant;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.tutti.agent.platform.NodeFolder;
import dev.tutti.agent.platform.Workshop;
import dev.tutti.api.operation.OperationFailedException;
import dev.tutti.api.operation.User;
import dev.tutti.api.process.Tool;
import dev.tutti.storage.Disk;
import dev.tutti.tosca.model.Artifact;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a user gets of the agent's folder for one order. It owns its home, {@code data}, {@code work} and the log's
 * content, and may read the model. The folders around these stay the agent's, so it can swap none for a link.
 */
record Loan(Workshop.Order order) {
    private static final Set<PosixFilePermission> PRIVATE = PosixFilePermissions.fromString("rwx------");
    private static final Set<PosixFilePermission> READABLE = PosixFilePermissions.fromString("rwxr-xr-x");

    static int ownerOf(Path path) throws IOException {
        return (int) Files.getAttribute(path, "unix:uid");
    }

    List<Path> shown() {
        return Stream.concat(
                        Stream.of(order.folder().path(), order.model()),
                        downloads().map(file -> file.resolveSibling("")))
                .distinct()
                .toList();
    }

    void makeTo(User user) throws OperationFailedException, IOException, InterruptedException {
        for (Artifact artifact : artifacts().toList()) {
            Path path = order.pathOf(artifact).normalize();
            Path within =
                    (artifact.url() == null ? order.model() : order.shelf().folder()).normalize();
            if (!path.startsWith(within) || (artifact.url() != null && path.equals(within))) {
                throw new OperationFailedException("the artifact " + artifact.file() + " is outside its model");
            }
        }
        NodeFolder node = order.folder();
        user.admitTo(Files.createDirectories(node.path()));
        for (Path folder : List.of(user.home(), node.data(), node.work())) {
            handOver(Files.createDirectories(folder), user);
        }
        if (!Files.exists(node.log(), NOFOLLOW_LINKS)) {
            Disk.REAL.append(node.log(), new byte[0]);
        }
        if (ownerOf(node.log()) != user.uid()) {
            // A script that writes to /dev/stderr opens it anew.
            user.give(node.log());
        }
        makeReadable(order.model());
        for (Path file : downloads().toList()) {
            makeReadable(file);
            makeReadable(file.resolveSibling(""));
        }
    }

    private Stream<Artifact> artifacts() {
        var step = order.job().step();
        return Stream.concat(Stream.of(step.operation().primary()), step.files().values().stream());
    }

    private Stream<Path> downloads() {
        return artifacts().filter(artifact -> artifact.url() != null).map(order::pathOf);
    }

    /** The former owner may still be at work in there. chown follows no link of theirs, and takes only what is theirs. */
    static void handOver(Path folder, User user) throws IOException, InterruptedException {
        int former = ownerOf(folder);
        if (former != user.uid()) {
            Files.setPosixFilePermissions(folder, PRIVATE);
            Tool.Exit exit = Commands.run(
                    "chown", "-hRP", "--from=+" + former, "+" + user.uid() + ":+" + user.gid(), folder.toString());
            if (exit.code() != 0) {
                throw new IOException("cannot hand " + folder + " to the user " + user.name() + ": " + exit.out());
            }
        }
    }

    /** Only those who are shown it can reach it. The top comes last, and so says that all is done. */
    private static void makeReadable(Path top) throws IOException {
        if (!Files.getPosixFilePermissions(top).equals(READABLE)) {
            try (Stream<Path> tree = Files.walk(top)) {
                for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
                    Files.setPosixFilePermissions(path, READABLE);
                }
            }
        }
    }
}
