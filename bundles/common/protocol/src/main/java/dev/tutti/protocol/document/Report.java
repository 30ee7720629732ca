package dev.tutti.protocol.document;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * One shard of all that an instance has to say to one address about one deployment.
 *
 * @param revision the rank of the newest revision that the instance has taken up
 * @param instanceKey seals requests to the sender, for an owner who does not get its presence; else nothing
 */
public record Report(long revision, int shard, int shards, String instanceKey, Map<String, Fact> facts) {
    /** Room for two million small facts. */
    private static final int MOST_SHARDS = 4096;

    /** Begins the name of a fact for operators that holds a unit's status, or no text for the usual one. */
    public static final String UNIT = "unit ";

    /** For operators: the failure that made the instance go back to its last good revision. */
    public static final String SETBACK = "setback";

    /** For operators: what keeps the instance from working, such as a full disk. */
    public static final String TROUBLE = "trouble";

    /** For operators: what a newer revision waits for before it is taken up. */
    public static final String FETCHING = "fetching";

    /** For operators: what a newer revision waits for that is all at hand, such as its wave. */
    public static final String HELD = "held";

    /** For operators: a {@link Stance}. */
    public static final String STANCE = "stance";

    /** For operators: the digests of chunks that the broker does not seem to have. */
    public static final String WANTED = "wanted";

    /** For operators: why the instance has not fetched a revision, in which it would take no part. */
    public static final String STANDBY = "standby";

    /** For operators: whose approval a revision waits for. */
    public static final String AWAITING = "awaiting";

    /** For operators: why a revision is not going to be approved. */
    public static final String REFUSED = "refused";

    /** Begins the name of a fact for operators about an instance of a peer that is {@link #UNHEARD} or {@link #SILENT}. */
    public static final String ABSENT = "absent ";

    /**
     * For the operators who host another organisation's deployment, and so have no record of it. With the name of a signal
     * after it, it holds a JSON list: a node, the property whose actual value that signal is, and what is wanted of it.
     */
    public static final String GAUGE = "gauge ";

    /** It has yet to send a heartbeat. */
    public static final String UNHEARD = "unheard";

    /** It has sent none for so long that it has left. */
    public static final String SILENT = "silent";

    /** The seconds that a fact gives, or 0. */
    public static long secondsIn(String value) {
        return value.matches("\\d{1,9}") ? Long.parseLong(value) : 0;
    }

    /** Something that holds now, as of a revision. */
    public record Fact(long revision, String value) {
        public Fact {
            requireNonNull(value);
        }
    }

    public Report {
        if (shard < 0 || shard >= shards || shards > MOST_SHARDS) {
            throw new IllegalArgumentException("there is no such shard");
        } else if (revision < 0) {
            throw new IllegalArgumentException("there is no such revision");
        }
        requireNonNull(instanceKey);
        facts = new TreeMap<>(facts);
        facts.values().forEach(Objects::requireNonNull);
    }
}
