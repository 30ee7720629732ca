package dev.tutti.agent.request;

import dev.tutti.agent.deployment.Deployment;
import dev.tutti.agent.operation.NodeLog;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.document.Reply;
import dev.tutti.protocol.document.Request;
import java.io.IOException;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Answers with the ends of a deployment's logs, by node, a message's worth at a time. */
public final class LogsHandler implements Requests.Handler {
    /** Even if every character had to be escaped, a page would fit a message. */
    private static final int PAGE = 600 << 10;

    private final Function<DeploymentId, @Nullable Deployment> deployments;

    public LogsHandler(Function<DeploymentId, @Nullable Deployment> deployments) {
        this.deployments = deployments;
    }

    @Override
    public void answer(Instance from, Map<String, String> arguments, Consumer<Reply> reply) throws IOException {
        reply.accept(page(Request.deploymentIn(arguments, from.address().organisation()), arguments));
    }

    private Reply page(DeploymentId id, Map<String, String> arguments) throws IOException {
        Deployment deployment = deployments.apply(id);
        SortedMap<String, NodeLog> logs = deployment == null ? new TreeMap<>() : deployment.logs();
        String only = arguments.get("node");
        int lines = Integer.parseInt(arguments.getOrDefault("lines", "0"));
        Map<String, String> parts = new TreeMap<>();
        int room = PAGE;
        for (Map.Entry<String, NodeLog> log :
                logs.tailMap(arguments.getOrDefault("from", "")).entrySet()) {
            if (only == null || only.equals(log.getKey())) {
                String text = log.getValue().tail(0, PAGE, lines == 0 ? Integer.MAX_VALUE : lines);
                room -= text.length();
                if (room < 0) {
                    return new Reply(Reply.Result.DONE, log.getKey(), parts);
                }
                parts.put(log.getKey(), text);
            }
        }
        return new Reply(Reply.Result.DONE, "", parts);
    }
}
