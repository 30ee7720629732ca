package dev.tutti.client.deployment;

import dev.tutti.client.placement.Allotment;
import java.util.List;
import java.util.Locale;

/**
 * How a deployment is doing.
 *
 * @param complete whether every instance that is waited for has done its part
 */
public record DeploymentStatus(
        String id,
        int revision,
        State state,
        List<InstanceStatus> instances,
        boolean complete,
        List<Allotment> placements) {
    /** The state of the whole. */
    public enum State {
        PENDING,
        AWAITING_APPROVAL,
        DEPLOYING,
        DEPLOYED,
        DRIFTED,
        FAILED,
        ROLLED_BACK,
        UNDEPLOYING,
        UNDEPLOYED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    public DeploymentStatus(String id, int revision, State state, List<InstanceStatus> instances, boolean complete) {
        this(id, revision, state, instances, complete, List.of());
    }

    public boolean succeeded() {
        return complete && !hasGoneWrong();
    }

    public boolean hasGoneWrong() {
        return state == State.FAILED || state == State.ROLLED_BACK || state == State.DRIFTED;
    }

    /** Those that have not done their part yet. */
    public List<InstanceStatus> outstanding() {
        return instances.stream()
                .filter(instance -> !instance.standing().hasArrived())
                .toList();
    }

    boolean isBusy() {
        return instances.stream()
                .filter(InstanceStatus::online)
                .anyMatch(instance -> instance.standing() == InstanceStatus.Standing.BEHIND
                        || instance.units().stream()
                                .anyMatch(unit -> !unit.running().isEmpty()));
    }
}
