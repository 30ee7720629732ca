package dev.tutti.agent;

import dev.tutti.api.operation.Executor;
import dev.tutti.api.operation.OperationContext;
import dev.tutti.api.operation.OperationFailedException;
import dev.tutti.api.operation.Reach;
import dev.tutti.planner.TuttiTypes;
import dev.tutti.planner.reconcile.Sidelines;
import dev.tutti.planner.select.StandIn;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Value;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The operations of a {@link StandIn}. Each waits until the selected node is up, and has news for it. */
record SelectionExecutor(Agent agent, AgentThread thread) implements Executor {
    @Override
    public Set<String> artifactTypes() {
        return Set.of(TuttiTypes.SELECTION);
    }

    @Override
    public Reach reach() {
        return Reach.USER;
    }

    @Override
    public Map<String, String> execute(OperationContext operation)
            throws OperationFailedException, InterruptedException {
        Map<String, String> inputs = operation.environment();
        String deployment = inputs.getOrDefault(StandIn.DEPLOYMENT, "");
        // An id is one of the owner's, whichever organisation this agent is in.
        String own = inputs.getOrDefault("TUTTI_DEPLOYMENT", "");
        if (deployment.contains("@")) {
            throw new OperationFailedException(
                    "a node can be selected only from a deployment of the same organisation");
        }
        String selected = deployment + own.replaceFirst("^[^@]*", "");
        String node = inputs.getOrDefault(StandIn.NODE, "");
        Set<String> wanted = operation.outputs();
        boolean starting = operation.operation().equals("start");
        var news = new CompletableFuture<Map<String, String>>();
        thread.post(() -> agent.watch(() -> {
            Map<String, String> values = outputsOf(agent.readIfUp(selected, node), wanted);
            if (values != null
                    && (starting
                            || values.entrySet().stream()
                                    .anyMatch(each ->
                                            !each.getValue().equals(inputs.get(StandIn.KNOWN + each.getKey()))))) {
                news.complete(values);
            }
            return news.isDone();
        }));
        try {
            return news.get(operation.timeLeft().toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException e) {
            throw new OperationFailedException("the selected node of " + deployment + " has not started here");
        } finally {
            news.cancel(false);
        }
    }

    private static @Nullable Map<String, String> outputsOf(Sidelines.@Nullable Reading reading, Set<String> wanted) {
        if (reading == null) {
            return null;
        }
        Map<String, String> outputs = new HashMap<>();
        reading.attributes().forEach((slot, json) -> {
            if (slot.owner() != Slot.Owner.RELATIONSHIP
                    && wanted.contains(StandIn.outputFor(slot))
                    && !json.equals(Value.NULL.json())) {
                outputs.put(StandIn.outputFor(slot), Value.fromJson(json).text());
            }
        });
        return outputs;
    }
}
