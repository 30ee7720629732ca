package dev.tutti.client.deployment;

import dev.tutti.identity.Address;
import dev.tutti.identity.Instance;
import dev.tutti.planner.reconcile.Failure;
import dev.tutti.planner.reconcile.Status;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one instance is doing with a deployment.
 *
 * @param instance nothing, for an agent of which no instance is known
 * @param revision the number of the one that it runs or is at work on; 0 for none
 * @param units its nodes in the model's order, then its links
 * @param setback the failure that made it go back to its last good revision
 * @param note what keeps the instance as a whole from going on, or nothing
 * @param values the properties that its operations report on
 */
public record InstanceStatus(
        Address agent,
        String instance,
        boolean online,
        int revision,
        Standing standing,
        List<Status> units,
        @Nullable Failure setback,
        String note,
        List<NodeValue> values) {

    static final String WAITING = "waiting for ";

    /** Where an instance stands with the revision that it should be running. */
    public enum Standing {
        BEHIND,
        AWAITING_APPROVAL,
        REFUSED,
        WORKING,
        ARRIVED,
        /** It has the revision, and takes part in none of its nodes. */
        STANDING_BY,
        DRIFTED,
        ROLLING_BACK,
        ROLLED_BACK,
        FAILED;

        public boolean hasGoneWrong() {
            return this == REFUSED || this == ROLLING_BACK || this == ROLLED_BACK || this == FAILED;
        }

        boolean hasArrived() {
            return this == ARRIVED || this == STANDING_BY || this == DRIFTED;
        }
    }

    /** Whether it has begun on the revision, or has no need to. */
    public boolean hasTakenItUp() {
        return !List.of(Standing.BEHIND, Standing.AWAITING_APPROVAL, Standing.REFUSED)
                .contains(standing);
    }

    /** Whether it has the revision, and may not take it up yet. */
    boolean isHeld() {
        return standing == Standing.BEHIND && note.startsWith(WAITING);
    }

    public boolean holds(String node) {
        return units.stream().anyMatch(unit -> unit.node().equals(node));
    }

    public String name() {
        return instance.isEmpty() ? agent.toString() : new Instance(agent, instance).toString();
    }
}
