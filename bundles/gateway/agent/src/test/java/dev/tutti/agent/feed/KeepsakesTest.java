package dev.tutti.agent.feed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeepsakesTest {
    @TempDir
    Path state;

    @Test
    void anAmendmentLeavesTheOthersUnwrittenAndNeverOutranksALaterEdition() throws IOException {
        Path oven = state.resolve("oven");
        Path fan = state.resolve("fan");
        Keepsakes kept = reopened();
        kept.save(Map.of(oven, Map.of("target", "1"), fan, Map.of("speed", "7")));
        byte[] whole = Files.readAllBytes(state.resolve("feeds.json.gz"));

        kept.amend(oven, Map.of("target", "2"));
        assertThat(state.resolve("feeds.json.gz")).hasBinaryContent(whole);
        assertThat(reopened().of(oven)).containsEntry("target", "2");
        assertThat(reopened().of(fan)).containsEntry("speed", "7");

        Path amendment = Disk.list(state.resolve("feeds")).get(0);
        byte[] amended = Files.readAllBytes(amendment);
        reopened().save(Map.of(oven, Map.of("target", "3")));
        assertThat(amendment).doesNotExist();

        // A power cut has undone its removal.
        Disk.REAL.write(amendment, amended);
        assertThat(reopened().of(oven)).containsEntry("target", "3");
    }

    private Keepsakes reopened() throws IOException {
        var kept = new Keepsakes(state);
        kept.load();
        return kept;
    }
}
