package dev.tutti.agent.request;

import static java.util.Objects.requireNonNull;

import dev.tutti.agent.deployment.Deployment;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Instance;
import dev.tutti.planner.reconcile.Call;
import dev.tutti.planner.reconcile.Outcome;
import dev.tutti.planner.reconcile.Sidelines;
import dev.tutti.protocol.document.Reply;
import dev.tutti.protocol.document.Request;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Value;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Answers the requests that are about one node: to run an operation, to take a notification, to say how it is. */
public record NodeHandlers(Function<DeploymentId, @Nullable Deployment> deployments) {
    public void invoke(Instance from, Map<String, String> arguments, Consumer<Reply> reply) throws IOException {
        sidelines(from, arguments).call(call(arguments, reply));
    }

    public void notify(Instance from, Map<String, String> arguments, Consumer<Reply> reply) throws IOException {
        sidelines(from, arguments).notify(call(arguments, reply));
    }

    public void read(Instance from, Map<String, String> arguments, Consumer<Reply> reply) throws IOException {
        Sidelines.Reading reading = sidelines(from, arguments).read(arguments.getOrDefault("node", ""));
        Map<String, String> parts = new HashMap<>(Map.of(Request.STATE, reading.state()));
        reading.attributes().forEach((slot, json) -> parts.put(slot.toString(), json));
        reply.accept(Reply.done(parts));
    }

    private Sidelines sidelines(Instance from, Map<String, String> arguments) throws IOException {
        DeploymentId id = Request.deploymentIn(arguments, from.address().organisation());
        Deployment deployment = deployments.apply(id);
        if (deployment == null || !deployment.hasHead()) {
            throw new IOException(
                    "it has no deployment '" + id.nameIn(from.address().organisation()) + "'");
        }
        return deployment.sidelines();
    }

    private static Call call(Map<String, String> arguments, Consumer<Reply> reply) throws IOException {
        Map<String, Value> inputs = new TreeMap<>();
        try {
            arguments.forEach((name, json) -> {
                if (name.startsWith(Request.INPUT)) {
                    inputs.put(name.substring(Request.INPUT.length()), Value.fromJson(json));
                }
            });
        } catch (EvaluationException e) {
            throw new IOException("an input is not JSON", e);
        }
        return new Call(
                arguments.getOrDefault("node", ""),
                arguments.getOrDefault("operation", ""),
                inputs,
                outcome -> reply.accept(replyTo(outcome)));
    }

    private static Reply replyTo(Outcome outcome) {
        if (outcome instanceof Outcome.Succeeded succeeded) {
            return Reply.done(succeeded.outputs());
        }
        String log = outcome instanceof Outcome.Failed failed ? failed.output() : "";
        return new Reply(Reply.Result.FAILED, requireNonNull(outcome.failure()), Map.of("log", log));
    }
}
