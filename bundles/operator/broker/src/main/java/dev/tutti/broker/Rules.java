package dev.tutti.broker;

import dev.tutti.identity.Address;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.transport.Message;

/** What the client at an address may do. */
record Rules(Address client) {
    /** The largest payload, with room for its topic. */
    static final int MAX_PACKET = Message.MAX_BYTES + (64 << 10);

    boolean mayPublish(String topic) {
        return !topic.contains("+") && !topic.contains("#") && isPlain(topic) && owns(topic);
    }

    boolean maySubscribe(String filter) {
        return isPlain(filter) && (owns(filter) || covers(Topic.DIRECTORY, filter));
    }

    private boolean owns(String filter) {
        return Topic.OWN.stream().anyMatch(rule -> covers(rule.replace("%u", client.toString()), filter));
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
        return !filter.contains("::") && !filter.contains("\\");
    }

    /** Whether a filter matches a topic, or all that a narrower filter matches. */
    static boolean covers(String filter, String narrower) {
        String[] wide = filter.split("/", -1);
        String[] narrow = narrower.split("/", -1);
        for (int i = 0; i < wide.length; i++) {
            if (wide[i].equals("#")) {
                return true;
            }
            if (i == narrow.length || narrow[i].equals("#") || !(wide[i].equals("+") || wide[i].equals(narrow[i]))) {
                return false;
            }
        }
        return wide.length == narrow.length;
    }
}
