package dev.tutti.protocol.document;

import dev.tutti.identity.DeploymentId;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * One thing that a writer of the audit trail has done or seen. It holds names, and never a value, a command or output.
 *
 * @param time in milliseconds since the epoch, by the writer's clock
 * @param deployment in full, or nothing
 * @param revision its rank, or 0
 */
public record Event(
        long time, String act, String deployment, long revision, String subject, Map<String, String> facts) {
    /** The act of sending a part of a deployment to the organisation that is the subject. */
    public static final String SHARE = "share";

    /** Stands for events that its writer has had no room for. The subject says how many. */
    public static final String DROP = "drop";

    public static final String BY = "by";
    public static final String APPROVERS = "approvers";
    public static final String COMMIT = "commit";
    public static final String OPERATION = "operation";
    public static final String EXIT_CODE = "exitCode";
    public static final String RESULT = "result";

    /** Pairs a beginning with its end, which is the one with a {@link #RESULT}. */
    public static final String RUN = "run";

    private static final int LONGEST = 256;

    public Event {
        act = cut(act);
        deployment = cut(deployment);
        subject = cut(subject);
        facts = new TreeMap<>(facts);
        facts.replaceAll((name, text) -> cut(text));
    }

    public static Event of(Instant time, String act, String subject) {
        return new Event(time.toEpochMilli(), act, "", 0, subject, Map.of());
    }

    public Event in(DeploymentId id, long rank) {
        return new Event(time, act, id.toString(), rank, subject, facts);
    }

    /** An empty text adds nothing. */
    public Event with(String fact, String text) {
        Map<String, String> more = new TreeMap<>(facts);
        if (!text.isEmpty()) {
            more.put(fact, text);
        }
        return new Event(time, act, deployment, revision, subject, more);
    }

    public Event with(String fact, Collection<String> names) {
        return with(fact, String.join(", ", new TreeSet<>(names)));
    }

    public Event withOnly(Set<String> kept) {
        Map<String, String> fewer = new TreeMap<>(facts);
        fewer.keySet().retainAll(kept);
        return new Event(time, act, deployment, revision, subject, fewer);
    }

    /** Nothing if it is not known. */
    public String fact(String name) {
        return facts.getOrDefault(name, "");
    }

    private static String cut(String text) {
        return text.length() <= LONGEST ? text : text.substring(0, LONGEST - 3) + "...";
    }
}
