package dev.tutti.broker;

import dev.tutti.identity.Address;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.bootstrap.Bootstrap;
import dev.tutti.protocol.transport.Message;
import java.util.List;

/**
 * What a client may do.
 *
 * @param own the filters that it may read and write
 */
record Rules(List<String> own, boolean mayRetain) {
    /** The largest payload, with room for its topic. */
    static final int MAX_PACKET = Message.MAX_BYTES + (64 << 10);

    private static final int LONGEST_TOPIC = 1024;

    /**
     * Whoever holds a revoked issuer's key can get into the lobby, so a guest there can only fetch its own grant. Whoever
     * has an image can only apply.
     */
    static Rules of(Guest guest) {
        Instance instance = guest.identity().instance();
        if (guest.isApplying()) {
            return new Rules(
                    List.of(
                            Bootstrap.applicationTopic(instance, "+").toString(),
                            Bootstrap.answerFilter(instance, "+")),
                    true);
        }
        Address address = instance.address();
        return guest.isInLobby()
                ? new Rules(
                        List.of(Topic.filter(
                                address, guest.identity().key(), address.operators(), Topic.Kind.GRANT, "#")),
                        false)
                : new Rules(
                        Topic.OWN.stream()
                                .map(rule -> rule.replace("%u", address.toString()))
                                .toList(),
                        true);
    }

    boolean mayPublish(String topic, boolean retained) {
        return (mayRetain || !retained)
                && !topic.contains("+")
                && !topic.contains("#")
                && isPlain(topic)
                && owns(topic);
    }

    boolean mayLeave(Message will) {
        return mayPublish(will.topic(), will.retained()) && !Topic.isDirectory(will.topic());
    }

    boolean maySubscribe(String filter) {
        return isPlain(filter) && (owns(filter) || covers(Topic.DIRECTORY, filter));
    }

    private boolean owns(String filter) {
        return own.stream().anyMatch(rule -> covers(rule, filter));
    }

    /** Artemis reads some names in its own way: {@code ::} picks a queue, and {@code #} may stand anywhere. */
    private static boolean isPlain(String filter) {
        String[] levels = filter.split("/", -1);
        for (int i = 0; i < levels.length; i++) {
            String level = levels[i];
            boolean wildcard = level.equals("+") || (level.equals("#") && i == levels.length - 1);
            if (!wildcard && (level.isEmpty() || level.contains("+") || level.contains("#"))) {
                return false;
            }
        }
        return filter.length() <= LONGEST_TOPIC && !filter.contains("::") && !filter.contains("\\");
    }

    /** Whether a filter matches a topic, or all that a narrower filter matches. */
    static boolean covers(String filter, String narrower) {
        // By position, with no splitting, because each subscription tries this on many retained topics.
        int at = 0;
        for (int i = 0; i < filter.length(); i++) {
            char wanted = filter.charAt(i);
            if (wanted == '#' || (at == narrower.length() && filter.startsWith("/#", i))) {
                return true;
            }
            if (wanted == '+' && !narrower.startsWith("#", at)) {
                int slash = narrower.indexOf('/', at);
                at = slash < 0 ? narrower.length() : slash;
            } else if (at == narrower.length() || narrower.charAt(at++) != wanted) {
                return false;
            }
        }
        return at == narrower.length();
    }
}
