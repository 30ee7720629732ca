package dev.tutti.client.deployment;

import dev.tutti.client.RefusedException;
import dev.tutti.client.session.Requester;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.document.Reply;
import dev.tutti.protocol.document.Request;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One operation of a node, as it ran on one instance.
 *
 * @param failure null if it has succeeded
 * @param log the last lines of one that has failed
 */
public record Invocation(Instance instance, @Nullable String failure, String log, Map<String, String> outputs) {
    /** Runs it on every instance that holds the node, at once. {@code operation} is {@code Interface.operation}. */
    public static List<Invocation> run(
            Requester requester, DeploymentStatus status, String node, String operation, Map<String, String> inputs)
            throws IOException, InterruptedException {
        List<Instance> holders = status.instances().stream()
                .filter(holder -> !holder.instance().isEmpty() && holder.holds(node))
                .map(holder -> new Instance(holder.agent(), holder.instance()))
                .toList();
        if (holders.isEmpty()) {
            throw new RefusedException(
                    status.id() + " has no node '" + node + "'; `tutti status " + status.id() + "` lists them");
        }
        Map<String, String> arguments =
                new HashMap<>(Map.of("deployment", status.id(), "node", node, "operation", operation));
        inputs.forEach((name, value) -> arguments.put(Request.INPUT + name, value));
        return requester.askAll(holders, Request.INVOKE, arguments).entrySet().stream()
                .map(reply -> of(reply.getKey(), reply.getValue()))
                .toList();
    }

    private static Invocation of(Instance instance, Reply reply) {
        return reply.result() == Reply.Result.DONE
                ? new Invocation(instance, null, "", reply.parts())
                : new Invocation(instance, reply.note(), reply.parts().getOrDefault("log", ""), Map.of());
    }
}
