package dev.tutti.client.twin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.tosca.model.Value;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TellingTest {
    @Test
    void whatAGatewaySaysInAnotherShapeCountsAsNotSaid() {
        Telling told = Telling.read("""
                {"node": "room", "state": "<b>", "last_online": 9223372036854775807,
                 "values": {"odd": 7, "t": {"wanted": [1], "by": "me", "reported": 1e999, "at": "now", "min": "x"}}}""");

        assertThat(told.state()).isEqualTo("unknown");
        assertThat(told.lastOnline()).isNull();
        assertThat(told.values()).hasSize(2).allSatisfy(value -> {
            assertThat(List.of(value.wanted(), value.reported())).containsOnly(Value.NULL);
            assertThat(value.wantedBy() + value.declared().range()).isEmpty();
        });
        assertThat(Telling.read("not JSON").values()).isEmpty();
        assertThat(Telling.pointsIn("{\"t\": [[1, 2.5], [2, \"x\"], [-1, 1], 3], \"u\": 1}"))
                .isEqualTo(Map.of("t", List.of(List.of(1L, 2.5))));
    }
}
