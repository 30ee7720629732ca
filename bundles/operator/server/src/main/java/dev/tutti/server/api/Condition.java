package dev.tutti.server.api;

import dev.tutti.client.deployment.InstanceStatus;
import dev.tutti.client.deployment.InstanceStatus.Standing;
import dev.tutti.client.summary.Shapes;
import dev.tutti.planner.reconcile.Failure;
import dev.tutti.planner.reconcile.Status;

/** How a node is doing on one instance, in the few words that a picture can tell apart. The most urgent comes first. */
enum Condition {
    FAILED,
    DRIFTED,
    ROLLED_BACK,
    WORKING,
    WAITING,
    STARTED,
    STANDING_BY,
    /** Last, since a large fleet always has some: it is said of a node only if it holds for all replicas. */
    OFFLINE;

    /** {@code own} is whether the agent is the caller's; another's instance is never known to be offline. */
    static Condition of(InstanceStatus instance, Status unit, boolean own) {
        Failure failure = unit.failure();
        Failure setback = instance.setback();
        if (own && !instance.online()) {
            return OFFLINE;
        } else if (unit.standsBy()) {
            return STANDING_BY;
        } else if (!unit.running().isEmpty()) {
            return WORKING;
        } else if (failure != null) {
            return instance.standing() == Standing.DRIFTED ? DRIFTED : FAILED;
        } else if (setback != null && setback.node().equals(unit.node())) {
            return ROLLED_BACK;
        } else if (unit.waitingFor().equals(Status.RESTART)) {
            return DRIFTED;
        }
        return unit.state().equals("started") && unit.waitingFor().isEmpty() ? STARTED : WAITING;
    }

    Condition orWorse(Condition other) {
        return compareTo(other) <= 0 ? this : other;
    }

    @Override
    public String toString() {
        return Shapes.word(this);
    }
}
