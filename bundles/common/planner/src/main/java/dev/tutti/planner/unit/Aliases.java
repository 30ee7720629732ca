package dev.tutti.planner.unit;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * Names for nodes that do not tell what they are called. Signals, the ids of links and fingerprints use them under
 * every strategy, so two agents agree on them whatever each has been told, and a change of strategy changes none.
 */
public final class Aliases {
    private static final String PREFIX = "node-";
    private static final int DIGITS = 16;
    private static final Pattern ALIAS = Pattern.compile(PREFIX + "[0-9a-f]{" + DIGITS + "}");
    private static final int MOST_REMEMBERED = 50_000;

    /** A signal is named each time that a unit is looked at. */
    private static final Map<String, String> OF_IDS = new ConcurrentHashMap<>();

    private Aliases() {}

    /** An alias is its own. */
    public static String of(String name) {
        return ALIAS.matcher(name).matches()
                ? name
                : PREFIX + new Fingerprint().add(name).finish().substring(0, DIGITS);
    }

    /** The id of a node with an alias for its first name. A link's is made of such ids, and stays as it is. */
    public static String ofId(String id) {
        if (OF_IDS.size() > MOST_REMEMBERED) {
            OF_IDS.clear();
        }
        return OF_IDS.computeIfAbsent(
                id,
                any -> ALIAS.matcher(id).lookingAt()
                        ? id
                        : of(Lineage.firstName(id))
                                + id.substring(Lineage.firstName(id).length()));
    }
}
