package dev.tutti.broker;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tutti.identity.Fleet;
import dev.tutti.identity.Identity;
import dev.tutti.protocol.trust.Directories;
import dev.tutti.protocol.trust.SignedDirectory;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Whom a broker lets in: the organisations in its folder's fleet file, less those whom their directories shut out. */
final class Admissions {
    /** The directories that came with cards. The other file of directories is the running broker's to write. */
    static final String FROM_CARDS = "admitted.json";

    private final Path folder;
    private final Consumer<String> log;
    private List<String> stamps;
    private Fleet fleet;
    private BrokerSettings settings;
    private Directories directories = Directories.NONE;

    Admissions(Path folder, Consumer<String> log) throws IOException {
        this.folder = folder;
        this.log = log;
        stamps = stamps(folder);
        settings = BrokerSettings.readFrom(folder);
        fleet = Fleet.readFrom(folder);
        directories = gather(folder, fleet, directories);
    }

    Fleet fleet() {
        return fleet;
    }

    BrokerSettings settings() {
        return settings;
    }

    Directories directories() {
        return directories;
    }

    /** Reads the folder again if a command has changed it, and returns whether one has. */
    boolean refresh() {
        try {
            List<String> now = stamps(folder);
            if (now.equals(stamps)) {
                return false;
            }
            stamps = now;
            Fleet next = Fleet.readFrom(folder);
            settings = BrokerSettings.readFrom(folder);
            directories = gather(folder, next, directories);
            fleet = next;
            return true;
        } catch (IOException e) {
            log.accept("Going on as before, since the broker's folder cannot be read: " + e.getMessage());
            return false;
        }
    }

    private static List<String> stamps(Path folder) throws IOException {
        List<String> stamps = new ArrayList<>();
        for (String name : List.of(Fleet.FILE, BrokerSettings.FILE, FROM_CARDS)) {
            if (Files.exists(folder.resolve(name))) {
                var file = Files.readAttributes(folder.resolve(name), BasicFileAttributes.class);
                stamps.add(name + file.fileKey() + file.lastModifiedTime());
            }
        }
        return stamps;
    }

    /** Each is verified again, since a name may have passed to another root. */
    private static Directories gather(Path folder, Fleet fleet, Directories known) throws IOException {
        Directories all = Directories.NONE;
        for (Directories source : List.of(
                known,
                Directories.NONE.withThoseIn(folder.resolve(Directories.FILE)),
                Directories.NONE.withThoseIn(folder.resolve(FROM_CARDS)))) {
            for (SignedDirectory each : source.all()) {
                all = with(all, each.jws(), fleet);
            }
        }
        return all;
    }

    /** Takes what a client has published as a directory, and returns whether it was news. */
    boolean learn(byte[] payload) {
        Directories before = directories;
        directories = with(before, new String(payload, US_ASCII), fleet);
        if (directories.equals(before)) {
            return false;
        }
        try {
            directories.writeTo(Disk.REAL, folder.resolve(Directories.FILE));
        } catch (IOException e) {
            log.accept("A directory is in force, but cannot be kept for the next start: " + e.getMessage());
        }
        return true;
    }

    private static Directories with(Directories known, String jws, Fleet fleet) {
        try {
            return known.all().stream().anyMatch(each -> each.jws().equals(jws))
                    ? known
                    : known.with(SignedDirectory.verify(jws, fleet));
        } catch (IOException notOfThisFleet) {
            // Sound clients pass such on too, as after an organisation has been expelled.
            return known;
        }
    }

    /** Why it is shut out, if it is. The lobby is where those whose issuer is revoked get a new certificate. */
    @Nullable
    String objectionTo(Guest guest) {
        Identity identity = guest.identity();
        if (!guest.root().equals(fleet.organisations().get(identity.organisation()))) {
            return "its organisation has been expelled";
        }
        boolean revoked = guest.isInLobby()
                ? directories.revokes(identity.organisation(), identity.key())
                : directories.shutsOut(identity);
        return revoked ? "it has been revoked" : null;
    }
}
