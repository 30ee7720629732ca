package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("broker")
class ShellRoundTripTest extends FleetTest {
    @Test
    void aCommandRunsThroughTheBroker() {
        assertThat(FLEET.tutti("shell", "a", "-c", "status").ok().out()).contains("a/1@dev", "connected for");
    }
}
