package dev.tutti.agent.request;

import dev.tutti.agent.deployment.Deployment;
import dev.tutti.identity.Instance;
import dev.tutti.planner.reconcile.Call;
import dev.tutti.planner.reconcile.Outcome;
import dev.tutti.protocol.document.Reply;
import dev.tutti.protocol.document.Request;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs one operation of a node, and answers with its outputs. */
public final class InvokeHandler implements Requests.Handler {
    private final Function<String, @Nullable Deployment> deployments;

    public InvokeHandler(Function<String, @Nullable Deployment> deployments) {
        this.deployments = deployments;
    }

    @Override
    public void answer(Instance from, Map<String, String> arguments, Consumer<Reply> reply) throws IOException {
        String id = arguments.getOrDefault("deployment", "");
        Deployment deployment = deployments.apply(id);
        if (deployment == null || !deployment.hasHead()) {
            throw new IOException("it has no deployment '" + id + "'");
        }
        Map<String, String> inputs = new TreeMap<>();
        arguments.forEach((name, value) -> {
            if (name.startsWith(Request.INPUT)) {
                inputs.put(name.substring(Request.INPUT.length()), value);
            }
        });
        deployment.call(new Call(
                arguments.getOrDefault("node", ""),
                arguments.getOrDefault("operation", ""),
                inputs,
                outcome -> reply.accept(replyTo(outcome))));
    }

    private static Reply replyTo(Outcome outcome) {
        if (outcome instanceof Outcome.Succeeded succeeded) {
            return Reply.done(succeeded.outputs());
        } else if (outcome instanceof Outcome.Failed failed) {
            return new Reply(Reply.Result.FAILED, failed.message(), Map.of("log", failed.output()));
        }
        return new Reply(Reply.Result.FAILED, "it was cancelled, to make way for a newer revision");
    }
}
