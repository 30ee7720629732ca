package dev.tutti.client.rollout;

import dev.tutti.client.rollout.Participant.Role;
import dev.tutti.protocol.document.Clearance.State;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * How far a staged revision is.
 *
 * @param wave 1 for the canary; 0 before it
 * @param roles by instance
 * @param budget how many may fail
 * @param note why it is paused or aborted, or what it waits for
 */
public record RolloutStatus(
        boolean allOrNothing,
        State state,
        int wave,
        Map<String, Role> roles,
        int budget,
        String note,
        List<String> plan) {

    public String word() {
        return state != State.OPEN ? state.name().toLowerCase(Locale.ROOT) : allOrNothing ? "preparing" : "rolling";
    }

    public long count(Role... wanted) {
        return roles.values().stream().filter(List.of(wanted)::contains).count();
    }

    /** Whether it needs an operator or a server to go on. */
    public boolean isUnderWay() {
        return !state.isDecided();
    }

    public String stage() {
        String waves = wave == 0 ? "starting" : wave == 1 ? "canary" : "wave " + wave;
        return allOrNothing ? "All or nothing: " + word() : "Rollout: " + (state == State.OPEN ? waves : word());
    }

    public String headline() {
        return stage() + (note.isEmpty() ? "" : (state == State.ABORTED ? ", since " : ", ") + note);
    }

    public String tally() {
        return "%d of %d instances healthy".formatted(count(Role.HEALTHY), roles.size() - count(Role.ASIDE))
                + part("at work", Role.WORKING)
                + part(allOrNothing ? "prepared" : "waiting", Role.READY, Role.CLOSED)
                + part("not ready", Role.PREPARING, Role.BLOCKED)
                + part("offline", Role.OFFLINE, Role.SILENT)
                + part("gone back", Role.RECALLED)
                + part("cannot go back", Role.STRANDED)
                + part("standing by", Role.ASIDE)
                + (allOrNothing
                        ? part("failed", Role.FAILED)
                        : ", " + count(Role.FAILED) + " failed of a budget of " + budget);
    }

    private String part(String what, Role... wanted) {
        return count(wanted) == 0 ? "" : ", " + count(wanted) + " " + what;
    }
}
