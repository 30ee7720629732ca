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

    private static final long CLOCK_TOLERANCE_SECONDS = 300;

    /** Peers go back a little sooner or later, and their attributes with them. */
    private static final long OPEN_AFTER_GOING_BACK = Duration.ofMinutes(10).toMillis();

    private final Platform platform;
    private final Reconciler reconciler;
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
        if (date.getEpochSecond() < head.made() - CLOCK_TOLERANCE_SECONDS) {
            return new Hold(
                    "its clock to be set, since it has a window and the clock is earlier than the revision",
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
