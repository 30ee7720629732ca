package dev.tutti.client.rollout;

import dev.tutti.client.deployment.InstanceStatus;
import dev.tutti.client.deployment.InstanceStatus.Standing;
import dev.tutti.planner.reconcile.Status;
import dev.tutti.protocol.document.Clearance;
import dev.tutti.protocol.document.Stance;
import dev.tutti.protocol.document.Stance.Mark;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One instance of a staged agent, or an agent of which none is known.
 *
 * @param agent by name
 * @param pattern the one that covers its agent, or else that name again
 * @param place see {@link dev.tutti.protocol.document.Share}
 * @param own whether it is of the operator's organisation, which alone knows who is online
 * @param owes whether its subgraph has changed
 * @param stance null until it has told of the revision
 */
public record Participant(
        String agent,
        String pattern,
        long place,
        boolean own,
        boolean owes,
        InstanceStatus status,
        @Nullable Stance stance) {

    /** What it is to the waves. */
    public enum Role {
        OFFLINE,
        PREPARING,
        /** It has refused the revision, or cannot take it up. */
        BLOCKED,
        CLOSED,
        READY,
        WORKING,
        /** It has begun, and gone offline before it was healthy. */
        SILENT,
        HEALTHY,
        ASIDE,
        RECALLED,
        STRANDED,
        FAILED;

        boolean hasBegun() {
            return compareTo(WORKING) >= 0;
        }
    }

    /** {@code sequence} is the clearance that it should have heard, and {@code overdue} whether it has had time to. */
    Role role(long sequence, boolean overdue) {
        boolean lagging = stance != null && stance.sequence() < sequence;
        if (stance != null && stance.mark().hasBegun()) {
            return switch (stance.mark()) {
                case WORKING -> status.online() ? Role.WORKING : Role.SILENT;
                case HEALTHY -> Role.HEALTHY;
                case ASIDE -> Role.ASIDE;
                case RECALLED -> Role.RECALLED;
                case STRANDED -> Role.STRANDED;
                default -> Role.FAILED;
            };
        } else if (status.standing() == Standing.STANDING_BY) {
            return Role.ASIDE;
        } else if (!status.online() || (lagging && overdue && !own)) {
            return Role.OFFLINE;
        } else if (isBlocked()) {
            return Role.BLOCKED;
        } else if (stance == null && status.standing() == Standing.ARRIVED) {
            return Role.ASIDE;
        } else if (lagging || !isPrepared()) {
            return Role.PREPARING;
        }
        return has(Mark.READY) ? Role.READY : Role.CLOSED;
    }

    boolean has(Mark mark) {
        return stance != null && stance.mark() == mark;
    }

    boolean isPrepared() {
        return stance != null && stance.mark().compareTo(Mark.CLOSED) >= 0;
    }

    boolean isBlocked() {
        return has(Mark.UNFIT) || status.standing() == Standing.REFUSED || status.standing() == Standing.FAILED;
    }

    boolean waits(Predicate<Status> how) {
        return status.units().stream().anyMatch(how);
    }

    /** Whether it does nothing but wait. */
    boolean isIdle() {
        return waits(unit -> !unit.settled()) && !waits(unit -> !unit.running().isEmpty());
    }

    /** Of an aborted revision: whether it has begun on it, and is not back yet. */
    boolean isOnItsWayBack() {
        return stance != null
                && stance.mark().hasBegun()
                && (stance.heard() != Clearance.State.ABORTED || status.standing() == Standing.ROLLING_BACK);
    }

    Participant skipped() {
        return new Participant(agent, pattern, place, own, false, status, null);
    }

    boolean goesBy(String name) {
        return name.equals(agent) || name.equals(status.name()) || status.name().startsWith(name + "@");
    }
}
