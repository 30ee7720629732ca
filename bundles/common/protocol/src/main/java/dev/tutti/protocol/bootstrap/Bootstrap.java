package dev.tutti.protocol.bootstrap;

import static java.util.Objects.requireNonNull;

import dev.tutti.identity.Address;
import dev.tutti.identity.Certified;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.Topic;

/**
 * The identity that all gateways of one image share. It is good only for applying.
 *
 * @param name an instance at an address of its own, called after the agent that its holders become
 */
public record Bootstrap(String name, Certified signing) {
    public static final String FILE = "bootstrap.json";

    public Bootstrap {
        if (!Instance.parse(name).address().isBootstrap()) {
            throw new IllegalArgumentException(name + " is no bootstrap identity");
        }
        requireNonNull(signing);
    }

    public Instance instance() {
        return Instance.parse(name);
    }

    public static Address agentOf(Instance bootstrap) {
        return new Address(bootstrap.name(), bootstrap.address().organisation());
    }

    public static Topic applicationTopic(Instance bootstrap, String key) {
        return new Topic(bootstrap.address().operators(), Instance.ALL, bootstrap, Topic.Kind.APPLICATION, key);
    }

    /** Matches the answers to the application with a key, or with {@code +} to any. */
    public static String answerFilter(Instance bootstrap, String key) {
        return Topic.filter(bootstrap.address(), key, bootstrap.address().operators(), Topic.Kind.ANSWER, "#");
    }
}
