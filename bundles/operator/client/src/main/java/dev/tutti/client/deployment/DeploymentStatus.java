package dev.tutti.client.deployment;

import dev.tutti.client.placement.Allotment;
import dev.tutti.client.rollout.RolloutStatus;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How a deployment is doing.
 *
 * @param complete whether every instance that is waited for has done its part
 * @param rollout null unless the revision is staged
 */
public record DeploymentStatus(
        String id,
        int revision,
        State state,
        List<InstanceStatus> instances,
        boolean complete,
        List<Allotment> placements,
        @Nullable RolloutStatus rollout) {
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
        this(id, revision, state, instances, complete, List.of(), null);
    }

    public DeploymentStatus with(RolloutStatus staged, State overall, boolean done) {
        return new DeploymentStatus(id, revision, overall, instances, done, placements, staged);
    }

    /** For a rollout whose failures are within its budget. */
    public DeploymentStatus tolerating(RolloutStatus staged, boolean requireAll) {
        boolean done = outstanding().stream()
                .allMatch(each ->
                        (each.standing().hasGoneWrong() && each.standing() != InstanceStatus.Standing.ROLLING_BACK)
                                || !(each.online() || requireAll));
        boolean drifted = instances.stream().anyMatch(each -> each.standing() == InstanceStatus.Standing.DRIFTED);
        return with(staged, !done ? State.DEPLOYING : drifted ? State.DRIFTED : State.DEPLOYED, done);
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
                .anyMatch(instance -> (instance.standing() == InstanceStatus.Standing.BEHIND && !instance.isHeld())
                        || instance.units().stream()
                                .anyMatch(unit -> !unit.running().isEmpty()));
    }
}
