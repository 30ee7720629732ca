package dev.tutti.agent.platform;

import static java.util.Objects.requireNonNull;

import dev.tutti.storage.Digests;
import dev.tutti.storage.Disk;
import dev.tutti.tosca.model.Artifact;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/**
 * One deployment's downloads, with a folder for each checksum. A download may be large, so it is on disk once, read-only,
 * and whoever needs it has a hard link.
 */
public record Shelf(Path deployment) {
    /** The date of a file that has been verified. Root can write to it all the same, but that changes the date. */
    private static final FileTime SEAL = FileTime.from(Instant.parse("2000-01-01T00:00:00Z"));

    public Path fileOf(Artifact artifact) {
        return folder().resolve(artifact.file());
    }

    /** Holds the bytes that have come so far. */
    public Path draftOf(Artifact artifact) {
        return folder().resolve(artifact.checksum() + ".part");
    }

    public boolean has(Artifact artifact) {
        return isSealed(fileOf(artifact));
    }

    /**
     * Shelves the same content from under another name or another of the owner's deployments, or one whose seal is broken though its bytes are
     * whole. Returns whether there was any.
     */
    public boolean borrow(Artifact artifact) throws IOException {
        Path file = fileOf(artifact);
        String checksum = requireNonNull(artifact.checksum());
        for (Path other : Disk.list(requireNonNull(deployment.getParent()))) {
            if (!ownerOf(other).equals(ownerOf(deployment))) {
                // Knowing a checksum is no right to the file.
                continue;
            }
            for (Path twin : Disk.list(new Shelf(other).folder().resolve(checksum))) {
                if (isSealed(twin) || Digests.of(twin).equals(checksum)) {
                    // Not by way of the draft, which a later download would write to.
                    Path link = Files.createDirectories(folder()).resolve("borrowed");
                    Disk.REAL.delete(link);
                    shelve(Files.createLink(link, twin), artifact);
                    return true;
                }
            }
        }
        Disk.REAL.delete(file);
        return false;
    }

    /** Takes in a file that has been verified. It is sealed last, so a crash leaves no draft that is read-only. */
    public void shelve(Path verified, Artifact artifact) throws IOException {
        Path file = fileOf(artifact);
        Disk.REAL.publish(verified, file);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("r-x------"));
        Files.setLastModifiedTime(file, SEAL);
    }

    /** Removes all else, with its links in the work folders of nodes, which would keep it on disk. */
    public void keepOnly(Set<String> checksums) throws IOException {
        for (Path entry : Disk.list(folder())) {
            if (!checksums.contains(entry.getFileName().toString().replace(".part", ""))) {
                for (Path file : Disk.list(entry)) {
                    unlink(Files.readAttributes(file, BasicFileAttributes.class).fileKey());
                }
                Disk.REAL.delete(entry);
            }
        }
    }

    private void unlink(Object fileKey) throws IOException {
        for (String kept : List.of("nodes", "deleted")) {
            for (Path node : Disk.list(deployment.resolve(kept))) {
                if (new NodeFolder(node).isLent()) {
                    // It has copies, and no links.
                    continue;
                }
                // Two deep, for namesakes lie in folders of their own.
                Files.walkFileTree(new NodeFolder(node).work(), Set.of(), 2, new SimpleFileVisitor<Path>() {
                    @Override
                    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
                        if (fileKey.equals(attributes.fileKey())) {
                            Files.delete(file);
                        }
                        return FileVisitResult.CONTINUE;
                    }

                    @Override
                    public FileVisitResult visitFileFailed(Path file, IOException theWorkloadsOwnAffair) {
                        return FileVisitResult.CONTINUE;
                    }
                });
            }
        }
    }

    private static String ownerOf(Path deployment) {
        return String.valueOf(deployment.getFileName()).replaceFirst("^[^@]*", "");
    }

    private static boolean isSealed(Path file) {
        return file.toFile().lastModified() == SEAL.toMillis();
    }

    public Path folder() {
        return deployment.resolve("downloads");
    }
}
