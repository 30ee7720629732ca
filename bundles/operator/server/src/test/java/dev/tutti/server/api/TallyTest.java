package dev.tutti.server.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.client.deployment.InstanceStatus;
import dev.tutti.identity.Address;
import dev.tutti.planner.reconcile.Failure;
import dev.tutti.planner.reconcile.Status;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TallyTest {
    private static final Status UP = new Status("db", "db", false, "started", "", "", null, true);
    private static final Status BROKEN_LINK = new Status(
            "db to disk", "db", true, "error", "", "", new Failure("db", "create", 1, "no disk", "", 1), false);

    private static InstanceStatus instance(boolean online, Status... units) {
        return new InstanceStatus(
                new Address("store", "shop"),
                "1",
                online,
                1,
                InstanceStatus.Standing.WORKING,
                List.of(units),
                null,
                "",
                List.of());
    }

    private static Tally tally(String organisation, InstanceStatus... instances) {
        var status = new DeploymentStatus("app", 1, DeploymentStatus.State.DEPLOYING, List.of(instances), false);
        return Tally.of(status, organisation).get(0);
    }

    @Test
    void aNodeIsAsBadAsItsWorstReplicaOrRelationship() {
        Tally tally = tally("shop", instance(true, UP), instance(true, UP, BROKEN_LINK), instance(false, UP));
        assertThat(tally.condition()).isEqualTo(Condition.FAILED);
        assertThat(tally.detail()).isEqualTo("create failed: no disk");
        assertThat(tally.counts()).isEqualTo(Map.of(Condition.FAILED, 1, Condition.STARTED, 1, Condition.OFFLINE, 1));
    }

    @Test
    void aNodeIsOfflineOnlyIfAllItsReplicasAreKnownToBe() {
        assertThat(tally("shop", instance(false, UP), instance(true, UP)).condition())
                .isEqualTo(Condition.STARTED);
        assertThat(tally("shop", instance(false, UP)).condition()).isEqualTo(Condition.OFFLINE);
        assertThat(tally("acme", instance(false, UP)).condition()).isEqualTo(Condition.STARTED);
    }
}
