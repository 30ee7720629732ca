package dev.tutti.client.rollout;

import dev.tutti.protocol.document.Clearance;
import dev.tutti.protocol.document.Clearance.State;
import dev.tutti.protocol.document.Share;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The operators' own copy of a {@link Clearance}, from which any of them can make each agent's again.
 *
 * @param shares by agent
 * @param wave counts those that have been opened
 * @param crowd how many instances had reported on the revision; fewer mean that the broker has lost reports
 * @param skipped the instances and agents that an operator has said not to wait for
 * @param reason why it is paused or aborted
 */
public record Ruling(
        long revision,
        long sequence,
        State state,
        Map<String, Share> shares,
        int wave,
        int crowd,
        List<String> skipped,
        String reason) {

    public Ruling {
        shares = new TreeMap<>(shares);
        skipped = List.copyOf(skipped);
    }

    /** Stands for knowing of none. */
    static Ruling none(long revision) {
        return new Ruling(revision, 0, State.OPEN, Map.of(), 0, 0, List.of(), "");
    }

    Clearance clearanceFor(String agent) {
        return new Clearance(revision, sequence, state, shares.getOrDefault(agent, Share.NOBODY));
    }

    /** Two that were made at once are told apart alike by everyone. */
    boolean beats(Ruling other) {
        int order = clearanceFor("").compareTo(other.clearanceFor(""));
        return order != 0 ? order > 0 : toString().compareTo(other.toString()) > 0;
    }

    Ruling in(State next, String why) {
        return new Ruling(revision, sequence, next, Map.of(), wave, crowd, skipped, why);
    }

    Ruling opening(Map<String, Share> next) {
        return next.equals(shares) ? this : new Ruling(revision, sequence, state, next, wave + 1, crowd, skipped, "");
    }

    Ruling skipping(List<String> names) {
        return new Ruling(revision, sequence, state, shares, wave, crowd, names, reason);
    }

    Ruling numbered(long next, int reporting) {
        return new Ruling(revision, next, state, shares, wave, reporting, skipped, reason);
    }
}
