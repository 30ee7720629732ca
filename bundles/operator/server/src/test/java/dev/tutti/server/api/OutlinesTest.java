package dev.tutti.server.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.client.Operator;
import dev.tutti.server.live.CountedFleet;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutlinesTest {
    private static final String NODE =
            "type: tosca.nodes.SoftwareComponent, properties: {admin_credential: {token: %s}}";

    private final Outlines outlines = new Outlines();

    @Test
    void aModelIsReadOnceForEachRevision(@TempDir Path folder) throws Exception {
        var fleet = new CountedFleet(folder, "a/1");
        fleet.deploy("app", "a", NODE.formatted("first"));
        assertThat(outline(fleet)).isSameAs(outline(fleet));

        fleet.deploy("app", "a", NODE.formatted("second"));
        assertThat(outline(fleet).mask().over("the second")).isEqualTo("the (hidden)");
    }

    private Outlines.Outline outline(CountedFleet fleet) throws Exception {
        try (Operator operator = fleet.site.dial(null)) {
            return outlines.of(operator.deployment("app"));
        }
    }
}
