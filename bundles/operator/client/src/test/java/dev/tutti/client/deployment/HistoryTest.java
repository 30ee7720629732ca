package dev.tutti.client.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.protocol.content.Content;
import dev.tutti.protocol.document.Revision;
import dev.tutti.storage.Digests;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class HistoryTest {
    private static History.Entry entry(int number, String action, int model) {
        Content content = new Content(List.of(Digests.of("model " + model)), 0);
        return new History.Entry(new Revision(number, "00000000"), action, "", "", 0, "", content, content);
    }

    @Test
    void noNumberOfOverridesTakesTheWayBackAway() throws IOException {
        var history = new History("", List.of(entry(1, "deploy", 1), entry(2, "deploy", 2)));
        for (int number = 3; number <= 300; number++) {
            history = history.beforeAdding(false).with(entry(number, History.OVERRIDE, 2));
        }

        assertThat(history.earlier(null).revision().number()).isEqualTo(1);
        assertThat(history.entries()).hasSize(102);
        assertThat(history.hasGapAt(50)).isFalse();
        assertThat(history.beforeAdding(true).contents()).isEmpty();
    }
}
