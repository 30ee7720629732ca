package dev.tutti.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** {@code -Dtutti.simulated} gives another size than 10,000. */
class GrowthBenchmark {
    private static final int MOST = Integer.getInteger("tutti.simulated", 10_000);

    /** Chance decides whether one sibling answers or three. With a hundred times the instances, the square would be 100. */
    private static final double LINEAR = 2;

    @Test
    void messagesAndBytesGrowLinearlyToTenThousandInstances() throws IOException {
        List<Map<String, Growth.Cost>> all = new ArrayList<>();
        for (int replicas : List.of(MOST / 100, MOST / 10, MOST)) {
            Map<String, Growth.Cost> costs = Growth.costsAmong(replicas);
            costs.forEach((event, cost) -> System.out.printf("each of %,d, when %s: %s%n", replicas, event, cost));
            all.add(costs);
        }
        double growth = Growth.between(all.get(0), all.get(2));
        System.out.printf(
                "TARGET | %,d instances in the simulation | each: %s | among %,d: %s | messages and bytes grow linearly | %s%n",
                MOST, sumOf(all.get(2)), MOST / 100, sumOf(all.get(0)), growth < LINEAR ? "met" : "missed");
        assertThat(growth).isLessThan(LINEAR);
    }

    private static Growth.Cost sumOf(Map<String, Growth.Cost> costs) {
        return costs.values().stream()
                .reduce((one, other) -> new Growth.Cost(one.messages() + other.messages(), one.bytes() + other.bytes()))
                .orElseThrow();
    }
}
