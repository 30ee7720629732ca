package dev.tutti.console.doctor;

import static java.nio.file.attribute.PosixFilePermission.GROUP_READ;
import static java.nio.file.attribute.PosixFilePermission.GROUP_WRITE;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_READ;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_WRITE;
import static java.util.Objects.requireNonNull;

import dev.tutti.identity.Credentials;
import dev.tutti.identity.Fleet;
import dev.tutti.settings.Sent;
import dev.tutti.settings.SettingsFile;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** The agent's folder, and the disk that it is on or will be. */
record Folder(Path home) {
    private static final String DISK = "disk";
    private static final String PERMISSIONS = "permissions";
    private static final long LEAST_MIB = 16;
    private static final long AMPLE_MIB = 256;

    List<Finding> findings() {
        try {
            return List.of(disk(), permissions());
        } catch (IOException e) {
            return List.of(
                    Finding.failed(DISK, home + " cannot be examined: " + e, "run the doctor as the agent's user"));
        }
    }

    private Finding disk() throws IOException {
        Path place = home.resolve("state");
        while (!Files.exists(place)) {
            place = requireNonNull(place.getParent());
        }
        if (!Files.isDirectory(place)) {
            return Finding.failed(DISK, place + " is not a folder", "name the agent's folder");
        }
        FileStore store = Files.getFileStore(place);
        long free = store.getUsableSpace() >> 20;
        String room = place + " has " + free + " MiB free";
        String makeRoom = "make room; `du -sh " + home + "/state/deployments/*/*` shows what the agent uses, and"
                + " the folders called deleted there can go";
        if (store.isReadOnly()) {
            return Finding.failed(DISK, place + " is on a read-only file system", "mount a writable one on " + home);
        } else if (!Files.isWritable(place)) {
            return Finding.failed(
                    DISK,
                    "this user cannot write to " + place,
                    "run the agent and the doctor as its owner, "
                            + Files.getOwner(place).getName());
        } else if (free < AMPLE_MIB) {
            return free < LEAST_MIB ? Finding.failed(DISK, room, makeRoom) : Finding.warning(DISK, room, makeRoom);
        } else if (store.type().equals("tmpfs")) {
            return Finding.warning(
                    DISK,
                    place + " is in memory, so a reboot loses the agent's state",
                    "mount a lasting file system on " + home);
        }
        return Finding.ok(DISK, room + ", and can be written to");
    }

    private Finding permissions() throws IOException {
        List<String> open = new ArrayList<>();
        for (Path keys : List.of(
                home.resolve(Credentials.FILE),
                home.resolve("state/applicant.json"),
                Sent.fileIn(home),
                home.resolve("secrets"))) {
            addIfAny(keys, Set.of(GROUP_READ, OTHERS_READ, GROUP_WRITE, OTHERS_WRITE), open);
        }
        for (String rules : List.of("", "state", Fleet.FILE, SettingsFile.NAME)) {
            addIfAny(home.resolve(rules), Set.of(OTHERS_WRITE), open);
        }
        return open.isEmpty()
                ? Finding.ok(PERMISSIONS, "other users can neither read the keys nor change the settings")
                : Finding.failed(
                        PERMISSIONS,
                        "other users can read or change " + String.join(", ", open),
                        "run `chmod go= '" + String.join("' '", open)
                                + "'`; if someone may have read the keys, have an admin run `tutti agent replace`");
    }

    private static void addIfAny(Path file, Set<PosixFilePermission> unwanted, List<String> open) throws IOException {
        if (Files.exists(file) && !Collections.disjoint(Files.getPosixFilePermissions(file), unwanted)) {
            open.add(file.toString());
        }
    }
}
