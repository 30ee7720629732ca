package dev.tutti.agent.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.agent.platform.Facts;
import dev.tutti.agent.platform.Platform;
import dev.tutti.identity.Settings;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NodeFoldersTest {
    private static final Instant NOW = Instant.parse("2027-03-01T00:00:00Z");

    @TempDir
    Path folder;

    private Instant clock = NOW;
    private NodeFolders folders;

    @BeforeEach
    void leaveANodesDataBehind() throws IOException {
        folders = new NodeFolders(
                new Platform(
                        Disk.REAL,
                        folder,
                        () -> clock,
                        () -> 0,
                        new Random(1),
                        "boot",
                        null,
                        null,
                        () -> Settings.USUAL,
                        Facts.none(),
                        line -> {}),
                folder);
        Disk.REAL.write(folder.resolve("nodes/db-1/data/table"), new byte[1]);
    }

    private List<Path> keptAt(Instant time) throws IOException {
        clock = time;
        folders.sweep(List.of());
        return Disk.list(folder.resolve("deleted"));
    }

    @Test
    void aDeletedNodesDataIsKeptForSevenDays() throws IOException {
        assertThat(keptAt(NOW)).hasSize(1);
        assertThat(keptAt(NOW.plus(Duration.ofDays(7))).get(0).resolve("data/table"))
                .exists();
        assertThat(keptAt(NOW.plus(Duration.ofDays(7)).plusSeconds(1))).isEmpty();
    }

    @Test
    void theSevenDaysBeginOnlyOnceTheClockIsRight() throws IOException {
        assertThat(keptAt(Instant.EPOCH)).hasSize(1);
        assertThat(keptAt(NOW)).hasSize(1);
        assertThat(keptAt(NOW.plus(Duration.ofDays(6)))).hasSize(1);
        assertThat(keptAt(NOW.plus(Duration.ofDays(8)))).isEmpty();
    }
}
