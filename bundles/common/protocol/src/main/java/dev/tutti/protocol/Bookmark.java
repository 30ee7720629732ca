package dev.tutti.protocol;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tutti.identity.Address;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Names;
import dev.tutti.protocol.transport.Message;
import org.jspecify.annotations.Nullable;

/**
 * Follows a chain's segments to the broker, and says how far they go. So it is lost or set back along with them, which
 * tells their writer what to send again, and readers where the chain ends. It is not signed: whoever could forge it
 * could as well drop the segments.
 *
 * @param sent the number of the last segment, or {@link #AGAIN}
 */
public record Bookmark(Address readers, Instance writer, String chain, long sent) {
    /** From a reader, and not retained: the broker lacks some, so the writer is to send all that it has. */
    public static final long AGAIN = -1;

    private static final String SUFFIX = "/sent/last";
    private static final int MOST_DIGITS = 18;

    /** Null if the message is none. */
    public static @Nullable Bookmark in(Message message) {
        if (!message.topic().endsWith(SUFFIX) || message.payload().length > MOST_DIGITS) {
            return null;
        }
        try {
            Topic topic = Topic.parse(message.topic());
            long sent = Long.parseLong(new String(message.payload(), US_ASCII));
            return topic.kind() == Topic.Kind.AUDIT
                    ? new Bookmark(topic.to(), topic.from(), Names.check("chain", topic.subject()), sent)
                    : null;
        } catch (IllegalArgumentException none) {
            return null;
        }
    }

    /** Matches those of a writer's chain, whoever it is for. The chain may be a wildcard. */
    public static String filter(Instance writer, String chain) {
        return String.join(
                "/", "tutti/+", writer.address().toString(), "audit", Instance.ALL, writer.name(), chain, "sent/#");
    }

    public Message message() {
        var topic = new Topic(readers, Instance.ALL, writer, Topic.Kind.AUDIT, chain + SUFFIX);
        return new Message(topic.toString(), Long.toString(sent).getBytes(US_ASCII), sent != AGAIN);
    }
}
