package dev.tutti.client.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.client.Home;
import dev.tutti.storage.Disk;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Random;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestorationTest {
    private static final char[] PASSPHRASE = "correct horse".toCharArray();

    @TempDir
    Path folder;

    private void assertRefused(byte[] bytes, String why) throws IOException {
        Path file = Files.write(folder.resolve("bad"), bytes);
        var home = new Home(folder.resolve("new"));
        assertThatThrownBy(() -> new Restoration(home).readFrom(file, PASSPHRASE))
                .hasMessageContaining(why);
        assertThat(Disk.list(home.folder())).containsExactly(home.folder().resolve("lock"));
    }

    @Test
    void onlyAWholeFileIsRestoredAlsoOverARestoreThatWasCutShort() throws IOException {
        var old = new Home(folder.resolve("old"));
        old.found("acme", "admin");
        byte[] plugin = new byte[300_000];
        new Random(1).nextBytes(plugin);
        Disk.REAL.write(old.plugins().resolve("valve.jar"), plugin);
        Path file = folder.resolve("backup");
        new Backup(old).writeTo(file, PASSPHRASE);
        byte[] whole = Files.readAllBytes(file);

        assertRefused("{}".getBytes(UTF_8), "not a file from");
        assertRefused("tutti backup 2\n".getBytes(UTF_8), "format version 2");
        assertRefused(Arrays.copyOf(whole, 40), "cut short");
        assertRefused(Arrays.copyOf(whole, whole.length / 2), "cut short");
        // This is in the archive's index, which nothing but the cipher checks.
        whole[whole.length - 80] ^= 1;
        assertRefused(whole, "damaged");

        var home = new Home(folder.resolve("new"));
        Disk.REAL.write(home.folder().resolve(".tutti-restoring/identities.json"), new byte[0]);
        Disk.REAL.write(home.plugins().resolve("half.jar"), new byte[0]);
        new Restoration(home).readFrom(file, PASSPHRASE);
        assertThat(home.organisations()).containsExactly("acme");
        assertThat(Disk.list(home.plugins()))
                .singleElement()
                .satisfies(jar -> assertThat(jar).hasBinaryContent(plugin));
        assertThat(PosixFilePermissions.toString(
                        Files.getPosixFilePermissions(home.authorityOf("acme").resolve("root.json"))))
                .isEqualTo("rw-------");
    }

    @Test
    void noEntryLandsOutsideTheHome() throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var zip = new ZipOutputStream(Safe.lock(bytes, PASSPHRASE))) {
            zip.putNextEntry(new ZipEntry("plugins/../../../outside"));
        }
        assertRefused(bytes.toByteArray(), "damaged");
        assertThat(folder.resolve("outside")).doesNotExist();
    }
}
