package dev.tutti.server.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.tosca.model.Value;
import org.junit.jupiter.api.Test;

class MaskTest {
    @Test
    void aLineIsSearchedOnlyForTheTokensThatMayBeInIt() {
        var mask = new Mask();
        for (int each = 1_000; each < 2_000; each++) {
            mask.learn(Value.fromJson("{\"token\": \"key-" + each + "\"}"));
        }
        String line = "key-1001, then key-1999";

        assertThat(mask.suspectsIn(line)).hasSize(2);
        assertThat(mask.over(line)).isEqualTo("(hidden), then (hidden)");
    }
}
