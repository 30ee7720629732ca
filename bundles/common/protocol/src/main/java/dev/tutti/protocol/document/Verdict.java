package dev.tutti.protocol.document;

import static java.util.Objects.requireNonNull;

import dev.tutti.identity.DeploymentId;
import java.util.List;
import java.util.Locale;

/**
 * One person's word on what a deployment may run at one of their organisation's addresses. The topic names both.
 *
 * @param revision the rank of the one that they have looked at
 * @param digest see {@link Head#digest}
 * @param sequence orders the verdicts of all the organisation's people
 * @param demands the approvals that the organisation's policies ask for, of another's deployment
 */
public record Verdict(
        Decision decision, long revision, String digest, long sequence, String reason, List<Demand> demands) {
    /** What they have decided. */
    public enum Decision {
        APPROVE,
        REJECT,
        /** Takes every approval back, and removes what runs. */
        EVICT;

        /** Each has a topic of its own, so that a rejection does not wipe out the approval of what runs. */
        public String key(DeploymentId deployment) {
            return deployment + "/" + name().toLowerCase(Locale.ROOT);
        }
    }

    public Verdict {
        requireNonNull(decision);
        requireNonNull(digest);
        requireNonNull(reason);
        demands = List.copyOf(demands);
    }

    public Verdict(Decision decision, long revision, String digest, long sequence, String reason) {
        this(decision, revision, digest, sequence, reason, List.of());
    }
}
