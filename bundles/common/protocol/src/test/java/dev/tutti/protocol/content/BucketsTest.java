package dev.tutti.protocol.content;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BucketsTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 64, 65, 129, 1_024, 1_025, 4_097, 16_385})
    void eachLineIsFoundAndTheChunksGrowWithTheLines(int count, @TempDir Path folder) throws IOException {
        var store = new ChunkStore(Disk.REAL, folder);
        SortedMap<String, String> lines = new TreeMap<>();
        for (int each = 0; each < count; each++) {
            lines.put("n" + each, "line " + each);
        }

        Content content = Buckets.add(store, lines);

        assertThat(store.chunksOf(content)).hasSizeLessThanOrEqualTo(1 + count / 28);
        assertThat(new String(store.open(content).readAllBytes(), UTF_8).lines().sorted())
                .isEqualTo(lines.values().stream().sorted().toList());
        for (int each = 0; each < count; each += 1 + count / 200) {
            List<String> path = Buckets.pathTo("n" + each, content, store);
            assertThat(new String(store.read(path.get(path.size() - 1)), UTF_8).lines())
                    .contains("line " + each);
        }
    }
}
