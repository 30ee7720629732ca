package dev.tutti.agent.rollout;

import dev.tutti.agent.deployment.Gate;
import dev.tutti.agent.platform.Platform;
import dev.tutti.planner.reconcile.Course;
import dev.tutti.planner.reconcile.Reconciler;
import dev.tutti.planner.unit.Blueprint;
import dev.tutti.planner.unit.Window;
import dev.tutti.protocol.document.Head;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Keeps a deployment's maintenance window, with no operator and no broker. */
public final class WindowKeeper implements Gate {
    /** A clock that is set wakes nobody. */
    private static final Duration LOOK_AGAIN_AFTER = Duration.ofMinutes(1);

    private static final long CLOCK_TOLERANCE = Duration.ofMinutes(5).toMillis();

    /** Peers go back a little sooner or later, and their attributes with them. */
    private static final long OPEN_AFTER_GOING_BACK = Duration.ofMinutes(10).toMillis();

    /** A revision that was ahead of the clock, and its date less the platform's count of time then. */
    private record Lead(long rank, long epoch) {}

    private final Platform platform;
    private final Reconciler reconciler;
    private @Nullable Lead lead;
    private Course course;
    private long openUntil = Long.MIN_VALUE;
    private boolean open;
    private boolean busy;

    public WindowKeeper(Platform platform, Reconciler reconciler) {
        this.platform = platform;
        this.reconciler = reconciler;
        course = reconciler.course();
    }

    @Override
    public @Nullable Hold hold(Head head, Blueprint blueprint, long now) {
        Window window = blueprint.window();
        if (window == null) {
            return null;
        }
        Instant date = platform.clock().instant();
        if (isSlow(date, head, now)) {
            return new Hold(
                    "its clock to be set, since it has a window and the clock was behind when the revision came",
                    now + LOOK_AGAIN_AFTER.toMillis());
        }
        ZoneId zone = window.zoneOr(ZoneId.systemDefault());
        Duration wait = Duration.between(date, window.opening(date, zone));
        return wait.isZero()
                ? null
                : new Hold(
                        "its window, " + window.text() + " in " + zone,
                        now + 1 + (wait.compareTo(LOOK_AGAIN_AFTER) < 0 ? wait : LOOK_AGAIN_AFTER).toMillis());
    }

    /** A slow clock passes the revision's date sooner or later, and is no better for it. It has to be set. */
    private boolean isSlow(Instant date, Head head, long now) {
        long rank = head.revision().rank();
        Lead known = lead != null && lead.rank() >= rank ? lead : new Lead(rank, 1_000 * head.made() - now);
        boolean slow = date.toEpochMilli() < known.epoch() + now - CLOCK_TOLERANCE;
        lead = slow ? known : null;
        return slow;
    }

    /** Call before the reconciler advances. Work that goes on without a break is finished. Returns when to call again. */
    public long keep(Head head, Blueprint running, long now) {
        Course before = course;
        course = reconciler.course();
        if (course.setback() != null && course.target() != before.target()) {
            openUntil = now + OPEN_AFTER_GOING_BACK;
        }
        Hold hold = now < openUntil || (open && busy) ? null : hold(head, running, now);
        open = hold == null;
        reconciler.keepStill(hold == null ? null : hold.reason());
        return hold == null ? Platform.NEVER : hold.until();
    }

    /** Call after it has advanced. */
    public void advanced() {
        busy = reconciler.statuses().values().stream()
                .anyMatch(unit -> !unit.running().isEmpty());
    }
}
