package dev.tutti.planner.bid;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * All that an instance has to remember of one auction. It is on disk before anything of a turn is sent or run.
 *
 * @param award the highest that it has heard
 * @param quote its last, if it has ever been asked
 */
public record Stake(
        Role role, @Nullable Award award, @Nullable Quote quote) {
    public static final Stake NONE = new Stake(Role.NONE, null, null);

    /** What it has to do with the work. */
    public enum Role {
        NONE,
        RESERVED,
        HOLDING,
        /** It has given its seat back, and must not take it again while an award still names it. */
        RESIGNED
    }

    public Stake {
        requireNonNull(role);
    }

    public boolean holds() {
        return role == Role.HOLDING;
    }

    public boolean needsCapacity() {
        return role == Role.RESERVED || role == Role.HOLDING;
    }
}
