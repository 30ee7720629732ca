package dev.tutti.protocol.content;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChunkStoreTest {
    @TempDir
    Path folder;

    private ChunkStore store(String name) {
        return new ChunkStore(Disk.REAL, folder.resolve(name));
    }

    private static byte[] noise(int size) {
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        return bytes;
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 16 << 10, (128 << 10) + 1, 3 << 20})
    void contentComesBackWholeUnderASmallName(int size) throws IOException {
        byte[] bytes = noise(size);
        ChunkStore store = store("a");

        Content content = store.add(out -> out.write(bytes));

        assertThat(content.chunks()).hasSizeLessThanOrEqualTo(16);
        assertThat(store.open(content).readAllBytes()).isEqualTo(bytes);
    }

    @Test
    void anInsertedByteAltersOnlyTheChunksAroundIt() throws IOException {
        byte[] bytes = noise(4 << 20);
        ChunkStore store = store("a");
        Set<String> before = store.chunksOf(store.add(out -> out.write(bytes)));

        Set<String> after = store.chunksOf(store.add(out -> {
            out.write(bytes, 0, 1_000_000);
            out.write(7);
            out.write(bytes, 1_000_000, bytes.length - 1_000_000);
        }));

        assertThat(after).hasSizeGreaterThan(50);
        after.removeAll(before);
        assertThat(after).hasSizeBetween(1, 4);
    }

    @Test
    void whatIsMissingIsFoundLevelByLevel() throws IOException {
        byte[] bytes = noise(3 << 20);
        ChunkStore sender = store("sender");
        ChunkStore receiver = store("receiver");
        Content content = sender.add(out -> out.write(bytes));

        int rounds = 0;
        for (; !receiver.missing(content).isEmpty(); rounds++) {
            for (String digest : receiver.missing(content)) {
                receiver.put(sender.read(digest));
            }
        }

        assertThat(rounds).isEqualTo(2);
        assertThat(receiver.open(content).readAllBytes()).isEqualTo(bytes);
    }

    @Test
    void aTornChunkIsNeverUsedAndCountsAsMissing() throws IOException {
        ChunkStore store = store("a");
        Content content = store.add(out -> out.write(noise(100)));
        Files.write(folder.resolve("a").resolve(content.chunks().get(0)), new byte[50]);

        assertThatThrownBy(() -> store.open(content).readAllBytes()).isInstanceOf(NoSuchFileException.class);
        assertThat(store.missing(content)).isEqualTo(content.chunks());
    }

    @Test
    void unusedChunksAreCleared() throws IOException {
        ChunkStore store = store("a");
        Content kept = store.add(out -> out.write(noise(2 << 20)));
        store.add(out -> out.write(noise(500_000)));

        store.keepOnly(List.of(kept));

        assertThat(store.missing(kept)).isEmpty();
        assertThat(Disk.list(folder.resolve("a"))).hasSameSizeAs(store.chunksOf(kept));
    }

    @Test
    void aDigestCannotNameAFileElsewhere() {
        assertThatThrownBy(() -> new Content(List.of("../credentials.json"), 0)).hasMessage("not a digest");
    }
}
