package dev.tutti.client.backup;

import dev.tutti.client.Home;
import dev.tutti.client.Locks;
import dev.tutti.client.Operator;
import dev.tutti.client.RefusedException;
import dev.tutti.client.deployment.Deployment;
import dev.tutti.client.enrolment.Administration;
import dev.tutti.client.enrolment.Authority;
import dev.tutti.client.session.TimeIsUpException;
import dev.tutti.identity.Fleet;
import dev.tutti.protocol.transport.Transport;
import dev.tutti.protocol.trust.Directories;
import dev.tutti.storage.Disk;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/** Puts all that an operator's home knows into one file. A local fleet's gateways and broker are no part of that. */
public record Backup(Home home) {
    /** What it takes from a home. The last makes a folder a home, and so is restored last. */
    static final List<String> PARTS =
            List.of(Fleet.FILE, Directories.FILE, "plugins", "organisations", "identities.json");

    private static final Pattern SCRATCH = Pattern.compile("scratch-[0-9a-f]{16}|scratch\\.(checkout|repository)");
    private static final Pattern PASSING = Pattern.compile("(server\\.)?lock|.*\\.new");

    /** Throws unless there is something to back up, and no other file would be lost by it. */
    public void check(Path file) throws IOException {
        home.organisation(null);
        if (Files.isDirectory(file)) {
            throw new RefusedException(file + " is a folder; name a file");
        } else if (Files.exists(file) && Files.size(file) > 0) {
            try (InputStream in = Files.newInputStream(file)) {
                if (Safe.formatOf(in) == 0) {
                    throw new RefusedException(file + " exists and is no backup; name another file");
                }
            }
        } else if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new RefusedException(file + " is no ordinary file; name one");
        }
    }

    /** Copies to the home what only the broker has. Returns what it could not, in the user's words. */
    public List<String> fetch(Transport transport, @Nullable Duration timeout)
            throws IOException, InterruptedException {
        List<String> lacking = new ArrayList<>();
        for (String organisation :
                Files.exists(home.folder().resolve(Fleet.FILE)) ? home.organisations() : List.<String>of()) {
            try (Operator operator = Operator.dial(home, organisation, transport, timeout)) {
                try {
                    operator.charter().current();
                    operator.catalogue().keepOwn();
                } catch (RefusedException | NoSuchFileException e) {
                    lacking.add("the policies or profiles of " + organisation + ": " + e.getMessage());
                }
                for (Deployment deployment : operator.records()) {
                    try {
                        deployment.keepRecord();
                    } catch (RefusedException e) {
                        lacking.add("all of " + deployment.id() + ": " + e.getMessage());
                    }
                }
                if (Authority.isIn(home.authorityOf(organisation))) {
                    try (Administration administration = operator.administration()) {
                        administration.sync().authority().save();
                    }
                }
            } catch (TimeIsUpException | RefusedException e) {
                lacking.add("what others have deployed, enrolled or set for " + organisation + ": " + e.getMessage());
            }
        }
        return lacking;
    }

    /** An earlier backup in that file stays until this one is whole. */
    public void writeTo(Path file, char[] passphrase) throws IOException {
        Path draft = file.resolveSibling(file.getFileName() + "." + UUID.randomUUID() + ".new");
        try {
            Disk.REAL.write(draft, new byte[0]);
            try (var out = new BufferedOutputStream(Files.newOutputStream(draft));
                    var zip = new ZipOutputStream(new BufferedOutputStream(Safe.lock(out, passphrase)))) {
                zip.setLevel(Deflater.BEST_SPEED);
                for (String part : PARTS) {
                    add(home.folder().resolve(part), zip);
                }
            }
            Disk.REAL.publish(draft, file);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** A folder that commands take turns in is read in a turn of its own. */
    private void add(Path path, ZipOutputStream zip) throws IOException {
        String name = String.valueOf(path.getFileName());
        if (Files.isDirectory(path) && !SCRATCH.matcher(name).matches()) {
            Closeable lock = Files.isRegularFile(path.resolve("lock")) ? Locks.on(path) : () -> {};
            try (lock) {
                for (Path entry : Disk.list(path)) {
                    add(entry, zip);
                }
            }
        } else if (Files.isRegularFile(path) && !PASSING.matcher(name).matches()) {
            zip.putNextEntry(new ZipEntry(home.folder().relativize(path).toString()));
            Files.copy(path, zip);
        }
    }
}
