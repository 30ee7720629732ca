package dev.tutti.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class GrowthTest {
    @Test
    void aReplicaCostsNoMoreAmongManyThoughTheBrokerStallsOrIsWiped() throws IOException {
        Map<String, Growth.Cost> few = Growth.costsAmong(20);
        Map<String, Growth.Cost> many = Growth.costsAmong(160);

        assertThat(Growth.between(few, many)).as("%s, then %s", few, many).isLessThan(2);
    }
}
