package dev.tutti.protocol;

import dev.tutti.identity.Address;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Instance;
import java.util.List;
import java.util.Locale;

/**
 * {@code tutti/<to>/<from>/<kind>/<to instance or all>/<from instance>/<key...>}. The addresses come first, so that
 * a broker needs only static rules.
 *
 * @param key one or more levels
 */
public record Topic(Address to, String toInstance, Instance from, Kind kind, String key) {
    /** The filters that a client may read and write, where {@code %u} is its address. */
    public static final List<String> OWN = List.of("tutti/%u/#", "tutti/+/%u/#");

    /** The filter that every client may read. */
    public static final String DIRECTORY = "tutti/directory/#";

    /** What a message is. */
    public enum Kind {
        HEAD,
        CLEARANCE,
        CHUNK,
        WANT,
        REPORT,
        HEARTBEAT,
        PLACEMENT,
        RECORD,
        BOOKMARK,
        PRESENCE,
        FACTS,
        BEACON,
        REQUEST,
        REPLY,
        JOB,
        OUTCOME,
        VERDICT,
        PASS,
        GRANT,
        REGISTER,
        CATALOGUE,
        APPLICATION,
        ANSWER,
        AUDIT;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Throws {@link IllegalArgumentException} if the text is not one of these topics. */
    public static Topic parse(String text) {
        String[] levels = text.split("/", 7);
        if (levels.length < 7 || !levels[0].equals("tutti")) {
            throw new IllegalArgumentException("not a topic of Tutti's");
        }
        var topic = new Topic(
                Address.parse(levels[1]),
                levels[4],
                new Instance(Address.parse(levels[2]), levels[5]),
                Kind.valueOf(levels[3].toUpperCase(Locale.ROOT)),
                levels[6]);
        // One signature must not hold for several spellings.
        if (!topic.kind.toString().equals(levels[3])) {
            throw new IllegalArgumentException("not a topic of Tutti's");
        }
        return topic;
    }

    /** Whether a topic is one of the directory's, which has another form. */
    public static boolean isDirectory(String topic) {
        return topic.startsWith(DIRECTORY.replace("#", ""));
    }

    /** Matches messages of one kind from any instance at an address. The key may hold wildcards. */
    public static String filter(Address to, String toInstance, Address from, Kind kind, String key) {
        return levels(to, from, kind, toInstance, "+", key);
    }

    /** Matches messages of one kind from anyone. The key may hold wildcards. */
    public static String filter(Address to, String toInstance, Kind kind, String key) {
        return levels(to, "+", kind, toInstance, "+", key);
    }

    /** Matches the messages of one kind that an address has sent, to anyone. */
    public static String filterOfSent(Address from, Kind kind, String key) {
        return levels("+", from, kind, "+", "+", key);
    }

    /** The key's first level: the deployment, for the kinds that belong to one. */
    public String subject() {
        return key.split("/", 2)[0];
    }

    /** Throws {@link IllegalArgumentException} if the topic belongs to none. */
    public DeploymentId deployment() {
        return DeploymentId.parse(subject(), "");
    }

    @Override
    public String toString() {
        return levels(to, from.address(), kind, toInstance, from.name(), key);
    }

    private static String levels(Object to, Object from, Kind kind, String toInstance, String sender, String key) {
        return "tutti/" + to + "/" + from + "/" + kind + "/" + toInstance + "/" + sender + "/" + key;
    }
}
