package dev.tutti.agent.journal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JournalTest {
    public record Note(String text) {}

    @TempDir
    Path folder;

    private Journal<Note> open() {
        return new Journal<>(Disk.REAL, folder.resolve("journal"), Note.class);
    }

    @Test
    void aWriteTornOrZeroedFromAnyByteLosesOnlyItselfAndSpoilsNoLaterOne() throws IOException {
        Path file = folder.resolve("journal");
        open().append(new Note("first"));
        int safe = (int) Files.size(file);
        open().append(new Note("zwölf\nlines"));
        byte[] whole = Files.readAllBytes(file);

        for (int length = safe; length < whole.length; length++) {
            byte[] torn = Arrays.copyOf(whole, length);
            for (byte[] left : List.of(torn, Arrays.copyOf(torn, whole.length))) {
                Files.write(file, left);
                open().append(new Note("third"));

                assertThat(open().read()).containsExactly(new Note("first"), new Note("third"));
            }
        }
    }

    @Test
    void compactingKeepsItBounded() throws IOException {
        Journal<Note> journal = open();
        for (int count = 0; count < 500; count++) {
            var note = new Note(count + " " + "x".repeat(1000));
            journal.append(note);
            if (journal.isBloated()) {
                journal.compact(List.of(note));
            }
        }

        assertThat(Files.size(folder.resolve("journal"))).isLessThan(80_000);
        assertThat(open().read()).last().extracting(Note::text).asString().startsWith("499 ");
    }

    @Test
    void anotherReleasesEntriesAreRefusedByNameAndNotPassedOver() throws IOException {
        String json = "{\"format\":2,\"data\":{}}";
        var crc = new CRC32();
        crc.update(json.getBytes(UTF_8));
        Files.writeString(folder.resolve("journal"), "\n%08x%08x%s".formatted(crc.getValue(), json.length(), json));

        assertThatThrownBy(open()::read).hasMessageContaining("format version 2 is unknown");
    }
}
