package dev.tutti.protocol.document;

import static java.util.Objects.requireNonNull;

import dev.tutti.identity.DeploymentId;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Asks one instance for something, once. Its id is its topic's key.
 *
 * @param incarnation of the instance that it is meant for
 * @param issued in seconds since the epoch, as is {@code expires}
 * @param replyKey seals the reply to the one who asks
 * @param demands the teams of which a member has to have given the asker a {@link Pass}
 */
public record Request(
        String kind,
        String incarnation,
        long issued,
        long expires,
        String replyKey,
        Map<String, String> arguments,
        List<Demand> demands) {
    /** The ends of the logs of a deployment's nodes. */
    public static final String LOGS = "logs";

    /** One operation of one node. Its inputs are the arguments that begin with {@link #INPUT}, as JSON. */
    public static final String INVOKE = "invoke";

    /** The same for a notification, and its outputs. */
    public static final String NOTIFY = "notify";

    /** A node's attributes as JSON, and its {@link #STATE}. */
    public static final String READ = "read";

    /** The twins of a deployment's devices, as they are now. Their plugin answers. */
    public static final String TWINS = "twins";

    /** The kinds that run no code. */
    public static final Set<String> READING = Set.of(LOGS, READ, TWINS);

    public static final String INPUT = "input ";
    public static final String STATE = "state";

    public Request {
        requireNonNull(kind);
        requireNonNull(incarnation);
        requireNonNull(replyKey);
        arguments = Map.copyOf(arguments);
        demands = List.copyOf(demands);
    }

    public Request(
            String kind,
            String incarnation,
            long issued,
            long expires,
            String replyKey,
            Map<String, String> arguments) {
        this(kind, incarnation, issued, expires, replyKey, arguments, List.of());
    }

    /** The one that it is about. Throws {@link IllegalArgumentException} if it names none. */
    public DeploymentId deployment(String askersOrganisation) {
        return deploymentIn(arguments, askersOrganisation);
    }

    /** The node and the operation that it is about, or nothing. */
    public static String operationIn(Map<String, String> arguments) {
        return (arguments.getOrDefault("node", "") + " " + arguments.getOrDefault("operation", "")).strip();
    }

    public static DeploymentId deploymentIn(Map<String, String> arguments, String askersOrganisation) {
        return DeploymentId.parse(arguments.getOrDefault("deployment", ""), askersOrganisation);
    }
}
