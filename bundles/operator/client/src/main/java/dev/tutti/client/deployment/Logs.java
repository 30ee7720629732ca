package dev.tutti.client.deployment;

import dev.tutti.client.RefusedException;
import dev.tutti.client.session.Requester;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.document.Reply;
import dev.tutti.protocol.document.Request;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Fetches the logs of a deployment's nodes from the instances that run them. */
public final class Logs {
    /** The end of one node's log. */
    public record Log(String agent, String instance, String node, String text) {}

    /** What came back, and why the rest did not. */
    public record Result(List<Log> logs, List<String> missing) {}

    private Logs() {}

    /** {@code lines} is how many of each node; 0 for all that is kept. */
    public static Result of(Requester requester, DeploymentStatus status, @Nullable String node, int lines)
            throws IOException, InterruptedException {
        List<InstanceStatus> holders = status.instances().stream()
                .filter(instance -> node != null && instance.holds(node))
                .toList();
        var result = new Result(new ArrayList<>(), new ArrayList<>());
        // A node that nobody holds may have been deleted, and its log is kept with its data.
        for (InstanceStatus holder : holders.isEmpty() ? status.instances() : holders) {
            Map<String, String> arguments =
                    new HashMap<>(Map.of("deployment", status.id(), "lines", Integer.toString(lines)));
            if (node != null) {
                arguments.put("node", node);
            }
            try {
                fetch(requester, holder, arguments, result.logs());
            } catch (RefusedException e) {
                result.missing().add(String.valueOf(e.getMessage()));
            }
        }
        if (node != null && result.logs().isEmpty() && result.missing().isEmpty()) {
            throw new RefusedException(
                    status.id() + " has no node '" + node + "'; `tutti status " + status.id() + "` lists them");
        }
        return result;
    }

    private static void fetch(Requester requester, InstanceStatus holder, Map<String, String> arguments, List<Log> logs)
            throws IOException, InterruptedException {
        if (!holder.online()) {
            throw new RefusedException(holder.name() + " is offline");
        }
        String from = "";
        do {
            arguments.put("from", from);
            Reply reply = requester.ask(new Instance(holder.agent(), holder.instance()), Request.LOGS, arguments);
            reply.parts()
                    .forEach((node, text) ->
                            logs.add(new Log(holder.agent().toString(), holder.instance(), node, text)));
            from = reply.note();
        } while (!from.isEmpty());
    }
}
