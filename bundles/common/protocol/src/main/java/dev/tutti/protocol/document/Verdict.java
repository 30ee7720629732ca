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
 * @param lineage that of the head which they have looked at, since its owner could send the agent another
 * @param sequence orders the verdicts of all the organisation's people
 * @param demands the approvals that the organisation's policies ask for, of another's deployment
 * @param unattended whether a server has given it by itself, so that it stands for no team
 */
public record Verdict(
        Decision decision,
        long revision,
        String digest,
        String lineage,
        long sequence,
        String reason,
        List<Demand> demands,
        boolean unattended) {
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

    /**
     * What the other operators get.
     *
     * @param original in base64, the envelope that went to the agent; they cannot open it, but can put it back
     */
    public record Copy(Verdict verdict, String original) {
        public Copy {
            requireNonNull(verdict);
            requireNonNull(original);
        }
    }

    public Verdict {
        requireNonNull(decision);
        requireNonNull(digest);
        requireNonNull(lineage);
        requireNonNull(reason);
        demands = List.copyOf(demands);
    }

    public Verdict(Decision decision, Head head, long sequence, String reason, List<Demand> demands) {
        this(decision, head.revision().rank(), head.digest(), head.lineage(), sequence, reason, demands, false);
    }

    public Verdict asUnattended() {
        return new Verdict(decision, revision, digest, lineage, sequence, reason, demands, true);
    }
}
