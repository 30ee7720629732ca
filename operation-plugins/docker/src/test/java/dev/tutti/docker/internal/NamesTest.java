package dev.tutti.docker.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class NamesTest {
    private static List<String> namesIn(String deployment) {
        Names names = Names.of(Path.of("/agent"), Map.of("TUTTI_DEPLOYMENT", deployment, "TUTTI_NODE", "db"));
        return List.of(names.node(), names.shared("default"), names.volumeAt("/data"), names.deploymentLabel());
    }

    @Test
    void namesakesOfTwoOrganisationsShareNothingOnTheEngine() {
        assertThat(namesIn("app@acme"))
                .doesNotContainAnyElementsOf(namesIn("app"))
                .doesNotContainAnyElementsOf(namesIn("app@shop"));
    }
}
