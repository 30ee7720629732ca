package dev.tutti.protocol.document;

import static java.util.Objects.requireNonNull;

import dev.tutti.identity.DeploymentId;
import java.util.Comparator;
import java.util.Locale;

/**
 * Says who may start a revision that has a {@link Staging}. Everyone goes by the highest that they have seen, so an
 * abort beats all, and a pause beats a wave that was opened at the same time.
 *
 * @param revision its rank
 * @param share the instances of the recipient that may start, while it is {@link State#OPEN}
 */
public record Clearance(long revision, long sequence, State state, Share share) implements Comparable<Clearance> {
    private static final Comparator<Clearance> ORDER = Comparator.comparingLong(Clearance::revision)
            .thenComparing(each -> each.state().isDecided() ? each.state() : State.OPEN)
            .thenComparingLong(Clearance::sequence)
            .thenComparing(Clearance::state);

    /** How far a revision is. */
    public enum State {
        OPEN,
        PAUSED,
        /** All may start, and a failure still takes all back. */
        COMMITTED,
        /** All may start, and a failure is that instance's own. */
        COMPLETE,
        ABORTED;

        public boolean isDecided() {
            return compareTo(COMMITTED) >= 0;
        }

        public boolean clearsAll() {
            return this == COMMITTED || this == COMPLETE;
        }
    }

    public Clearance {
        requireNonNull(state);
        requireNonNull(share);
    }

    /** Stands for having heard none. */
    public static Clearance none(long revision) {
        return new Clearance(revision, 0, State.OPEN, Share.NOBODY);
    }

    /** Each has a topic of its own, so that no writer or relay can overwrite a higher one. */
    public String key(DeploymentId deployment) {
        String step = sequence + "-" + state.name().toLowerCase(Locale.ROOT);
        return Revision.ofRank(revision).key(deployment).replace("/", "/" + step + "/");
    }

    /** Reads what {@link #key} has made, which has no share. */
    public static Clearance ofKey(String key) {
        String[] step = key.split("/", -1)[1].split("-", 2);
        return new Clearance(
                Revision.ofKey(key).rank(),
                Long.parseLong(step[0]),
                State.valueOf(step[1].toUpperCase(Locale.ROOT)),
                Share.NOBODY);
    }

    @Override
    public int compareTo(Clearance other) {
        return ORDER.compare(this, other);
    }
}
