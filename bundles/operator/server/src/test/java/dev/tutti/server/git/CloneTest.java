package dev.tutti.server.git;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.client.Home;
import dev.tutti.client.backup.Backup;
import dev.tutti.client.backup.Restoration;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CloneTest {
    private static final char[] PASSPHRASE = "correct horse".toCharArray();

    @TempDir
    Path folder;

    private Clone cloneIn(Home home) throws IOException {
        return Clone.under(
                home.folderOf("acme").resolve("server/git"),
                Remote.of(folder.toString()),
                new Access("", new Secret(null, ""), null, null, null),
                "main");
    }

    @Test
    void aBackupDoesNotWaitForAnOpenCloneAndTakesOnlyWhatCannotBeFetched() throws IOException {
        var old = new Home(folder.resolve("old"));
        var restored = new Home(folder.resolve("new"));
        Path file = folder.resolve("backup");
        old.found("acme", "admin");
        Path place;
        try (Clone clone = cloneIn(old)) {
            place = restored.folder().resolve(old.folder().relativize(clone.folder()));
            Files.writeString(clone.folder().resolve("signed"), "a commit");
            new Backup(old).writeTo(file, PASSPHRASE);
        }

        new Restoration(restored).readFrom(file, PASSPHRASE);

        assertThat(Disk.list(place)).containsExactly(place.resolve("signed"));
        try (Clone clone = cloneIn(restored)) {
            assertThat(clone.folder()).isEqualTo(place);
            assertThat(clone.repository().getObjectDatabase().exists()).isTrue();
        }
    }
}
