package dev.tutti.client.backup;

import dev.tutti.client.Home;
import dev.tutti.client.Locks;
import dev.tutti.client.RefusedException;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.jspecify.annotations.Nullable;

/** Fills a vacant home from a backup, wholly or not at all. */
public record Restoration(Home home) {
    private static final String MARK = "restored.json";

    /** Stays in an organisation's folder, to say that its records may be older than the fleet. */
    public record Mark(long epochSecond) {}

    /** When an organisation's folder was restored, in seconds since the epoch; 0 if it never was. */
    public static long timeOf(Path organisation) throws IOException {
        Path file = organisation.resolve(MARK);
        return Files.exists(file) ? Json.read(Mark.class, file).epochSecond() : 0;
    }

    /** Throws if the home is in use. */
    public void check() throws IOException {
        for (String part : wasCutShort() ? List.<String>of() : Backup.PARTS) {
            if (Files.exists(home.folder().resolve(part), LinkOption.NOFOLLOW_LINKS)) {
                throw new RefusedException(
                        home.folder() + " is in use: it holds " + part + "; set TUTTI_HOME to an empty folder");
            }
        }
    }

    /** Parts are moved from the checked copy one by one, and the last of them is still there. */
    private boolean wasCutShort() throws IOException {
        return Files.exists(checked().resolve(Backup.PARTS.get(Backup.PARTS.size() - 1)))
                && home.organisations().isEmpty();
    }

    public void readFrom(Path file, char[] passphrase) throws IOException {
        // This makes the home for its owner alone, if it is not there.
        Disk.REAL.append(home.folder().resolve("lock"), new byte[0]);
        Closeable lock = Locks.on(home.folder());
        Path draft = home.folder().resolve(".tutti-unpacking");
        try (lock) {
            check();
            Disk.REAL.delete(draft);
            try {
                unpack(file, passphrase, new Home(draft));
                clear();
                Disk.REAL.publish(draft, checked());
            } finally {
                Disk.REAL.delete(draft);
            }
            for (String part : Backup.PARTS) {
                if (Files.exists(checked().resolve(part))) {
                    Disk.REAL.publish(checked().resolve(part), home.folder().resolve(part));
                }
            }
            Disk.REAL.delete(checked());
        }
    }

    /** Removes what a restore that was cut short has left. */
    private void clear() throws IOException {
        for (String part : Backup.PARTS) {
            Disk.REAL.delete(home.folder().resolve(part));
        }
        Disk.REAL.delete(checked());
    }

    private static void unpack(Path file, char[] passphrase, Home draft) throws IOException {
        if (Files.isDirectory(file)) {
            throw new RefusedException(file + " is a folder; name the file from `tutti org backup`");
        }
        try (var in = new BufferedInputStream(Files.newInputStream(file))) {
            InputStream plain = Safe.unlock(in, passphrase, file);
            var zip = new ZipInputStream(plain);
            byte[] buffer = new byte[1 << 16];
            for (ZipEntry entry = read(file, zip::getNextEntry); entry != null; entry = read(file, zip::getNextEntry)) {
                Path target = placeOf(entry.getName(), draft.folder(), file);
                Disk.REAL.write(target, new byte[0]);
                try (OutputStream out = Files.newOutputStream(target)) {
                    for (int count = 0; count >= 0; count = read(file, () -> zip.read(buffer))) {
                        out.write(buffer, 0, count);
                    }
                }
            }
            // Its end proves the whole.
            read(file, () -> plain.transferTo(OutputStream.nullOutputStream()));
        }
        if (draft.organisations().isEmpty()) {
            throw Safe.damaged(file);
        }
        for (String organisation : draft.organisations()) {
            Disk.REAL.write(
                    draft.folderOf(organisation).resolve(MARK),
                    Json.write(new Mark(Instant.now().getEpochSecond())));
        }
    }

    private interface Read<T extends @Nullable Object> {
        T get() throws IOException;
    }

    /** Tells a fault in the file from one in writing, such as a full disk. */
    private static <T extends @Nullable Object> T read(Path file, Read<T> read) throws RefusedException {
        try {
            return read.get();
        } catch (IOException | RuntimeException e) {
            throw Safe.damaged(file);
        }
    }

    private static Path placeOf(String name, Path folder, Path file) throws RefusedException {
        List<String> levels = List.of(name.split("/", -1));
        if (!Backup.PARTS.contains(levels.get(0))
                || levels.stream().anyMatch(level -> level.matches("\\.{0,2}|(?s).*\\p{Cntrl}.*"))) {
            throw Safe.damaged(file);
        }
        return read(file, () -> folder.resolve(name));
    }

    private Path checked() {
        return home.folder().resolve(".tutti-restoring");
    }
}
