package dev.tutti.server.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.client.Operator;
import dev.tutti.client.deployment.Audience;
import dev.tutti.client.session.Roster;
import dev.tutti.identity.Instance;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Work on one deployment is not done for the rest of the fleet. */
@Timeout(120)
class ThriftTest {
    private static final String PLAIN = "type: tosca.nodes.Root";

    private CountedFleet fleet;

    @BeforeEach
    void found(@TempDir Path folder) throws IOException {
        fleet = new CountedFleet(folder, "a/1", "store/1", "store/2");
    }

    @Test
    void aCommandOpensOnlyThePresencesOfItsDeploymentsAgents() throws Exception {
        fleet.deploy("app", "a", PLAIN);
        try (Operator operator = fleet.dial()) {
            assertThat(operator.deployment("app").status(Audience.USUAL).instances())
                    .hasSize(1);
        }
        assertThat(fleet.opened).map(Instance::toString).containsExactly("a/1@org", "a/1@org");
    }

    @Test
    void anAgentThatIsAskedAboutLateIsKnownByItsNewestPresence() throws Exception {
        try (Operator operator = fleet.dial()) {
            Roster roster = operator.roster();
            fleet.tell("store/1", "the disk is filling");
            fleet.tell("store/1", "the disk is full");
            operator.deploymentIds();

            assertThat(roster.presenceOf(Instance.parse("store/1@org")).trouble())
                    .isEqualTo("the disk is full");
            assertThat(roster.countOf(Instance.parse("store/1@org").address())).isEqualTo(2);
        }
    }

    @Test
    void newsIsHeldOnlyAgainstTheDeploymentsThatItBearsOn() throws Exception {
        fleet.deploy("app", "a", PLAIN);
        fleet.deploy("tills", "store", PLAIN);
        var lookout = new Lookout(fleet.site);
        lookout.round();
        Picture before = lookout.picture();

        fleet.tell("store/1", "the disk is full");
        while (lookout.picture().version() == before.version()) {
            lookout.round();
        }

        Picture after = lookout.picture();
        assertThat(after.deployments().get("tills"))
                .isNotSameAs(before.deployments().get("tills"));
        assertThat(after.deployments().get("app")).isSameAs(before.deployments().get("app"));
    }
}
