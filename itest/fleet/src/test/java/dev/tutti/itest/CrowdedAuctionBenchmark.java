package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A {@link Crowd} bids for two seats, on Mosquitto. */
class CrowdedAuctionBenchmark {
    private static final long INSTANCES = Long.getLong("tutti.instances", 200);

    @Test
    void twoOfThemGetTheWork(@TempDir Path folder) throws Exception {
        Path model = Files.createDirectory(folder.resolve("model"));
        Files.writeString(model.resolve("step.sh"), "#!/bin/sh\n");
        Files.writeString(model.resolve("service.yaml"), Chains.HEAD + """
                    one: {type: Link, properties: {label: one}}
                  groups:
                    store: {type: AgentGroupDefinition, members: [one], properties: {count: 2}}
                """);
        try (var fleet = new LocalFleet("idle", "mosquitto");
                var crowd = new Crowd(fleet, (int) INSTANCES, folder)) {
            crowd.reach(Map.of("online", INSTANCES, "sent.facts", INSTANCES));
            double seconds = Chains.seconds(() -> fleet.tutti("deploy", model, "--name", "pair", "--timeout", "60")
                    .ok());
            System.out.printf("Two of %d instances are chosen and deployed in %.1f s.%n", INSTANCES, seconds);
            assertThat(crowd.counts().of("operations")).isEqualTo(2L * Chains.OPERATIONS.size());
        }
    }
}
