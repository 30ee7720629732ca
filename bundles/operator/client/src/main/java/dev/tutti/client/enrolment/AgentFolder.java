package dev.tutti.client.enrolment;

import dev.tutti.client.RefusedException;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Labels;
import dev.tutti.protocol.bootstrap.Bootstrap;
import dev.tutti.protocol.trust.Directories;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Writes the folder from which a gateway's agent runs. */
public final class AgentFolder {
    private AgentFolder() {}

    public static void checkVacant(Path folder) throws IOException {
        if (Files.exists(folder.resolve(Credentials.FILE))) {
            throw new RefusedException(folder + " holds a gateway's credentials already; name another folder");
        }
        // Now, since a member is in the register before its folder is written.
        Disk.REAL.write(folder.resolve(Labels.FILE), Json.write(new Labels(Map.of())));
    }

    /** Now, for the same reason. */
    public static void checkVacantSeed(Path folder) throws IOException {
        for (String file : List.of(Bootstrap.FILE, Credentials.FILE)) {
            if (Files.exists(folder.resolve(file))) {
                throw new RefusedException(folder + " holds a " + file + " already; name another folder");
            }
        }
        Path trial = folder.resolve(Bootstrap.FILE + ".new");
        Disk.REAL.write(trial, new byte[0]);
        Files.delete(trial);
    }

    /** What an image has in {@code /etc/tutti}, so that its gateways can apply. */
    public static void writeSeed(Path folder, Bootstrap bootstrap, Fleet fleet, Directories directories)
            throws IOException {
        fleet.writeTo(folder);
        directories.writeTo(Disk.REAL, folder.resolve(Directories.FILE));
        Disk.REAL.replace(folder.resolve(Bootstrap.FILE), Json.write(bootstrap));
    }

    public static void write(Path folder, Credentials credentials, Labels labels, Fleet fleet, Directories directories)
            throws IOException {
        fleet.writeTo(folder);
        labels.writeTo(folder);
        directories.writeTo(Disk.REAL, folder.resolve(Directories.FILE));
        // Last, because with this file the folder counts.
        credentials.writeTo(folder);
    }
}
