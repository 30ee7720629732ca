package dev.tutti.client.deployment;

import dev.tutti.client.RefusedException;
import dev.tutti.client.session.Asking;
import dev.tutti.client.session.Requester;
import dev.tutti.identity.Instance;
import dev.tutti.planner.reconcile.Status;
import dev.tutti.protocol.document.Request;
import dev.tutti.tosca.model.Value;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A deployment's nodes, as requests reach them: on every instance that holds one, at once. */
public final class Nodes {
    private record Holding(InstanceStatus instance, boolean standsBy) {}

    private final Requester requester;
    private final DeploymentStatus status;
    private final Map<String, List<Holding>> holdings = new HashMap<>();

    public Nodes(Requester requester, DeploymentStatus status) {
        this.requester = requester;
        this.status = status;
        status.instances().stream()
                .filter(instance -> !instance.instance().isEmpty())
                .forEach(this::index);
    }

    private void index(InstanceStatus instance) {
        instance.units().stream()
                .collect(Collectors.toMap(Status::node, unit -> !unit.link() && unit.standsBy(), Boolean::logicalOr))
                .forEach((node, standsBy) ->
                        holdings.computeIfAbsent(node, any -> new ArrayList<>()).add(new Holding(instance, standsBy)));
    }

    public Requester requester() {
        return requester;
    }

    public DeploymentStatus status() {
        return status;
    }

    /** {@code kind} is {@link Request#INVOKE} or {@link Request#NOTIFY}, and {@code member} is {@code Interface.name}. */
    public List<Invocation> ask(String kind, String node, String member, Map<String, Value> values)
            throws IOException, InterruptedException {
        Asking asking = begin(kind, node, member, values);
        requester.awaitAny(List.of(asking));
        return Invocation.of(asking);
    }

    Asking begin(String kind, String node, String member, Map<String, Value> values)
            throws IOException, InterruptedException {
        Map<String, String> arguments =
                new HashMap<>(Map.of("deployment", status.id(), "node", node, "operation", member));
        values.forEach((name, value) -> arguments.put(Request.INPUT + name, value.json()));
        return requester.begin(holdersOf(node).stream().map(Nodes::instance).toList(), kind, arguments);
    }

    /** Its state and attributes on the first instance that is online. */
    public Map<String, String> read(String node) throws IOException, InterruptedException {
        List<InstanceStatus> holders = holdersOf(node);
        InstanceStatus first =
                holders.stream().filter(InstanceStatus::online).findFirst().orElse(holders.get(0));
        return requester
                .ask(instance(first), Request.READ, Map.of("deployment", status.id(), "node", node))
                .parts();
    }

    List<InstanceStatus> holdersOf(String node) throws RefusedException {
        List<Holding> holders = holdings.getOrDefault(node, List.of());
        if (holders.isEmpty()) {
            throw new RefusedException(
                    status.id() + " has no node '" + node + "'; `tutti status " + status.id() + "` lists them");
        }
        List<InstanceStatus> active = holders.stream()
                .filter(holder -> !holder.standsBy())
                .map(Holding::instance)
                .toList();
        if (active.isEmpty()) {
            throw new RefusedException(
                    "every instance stands by for '" + node + "'; `tutti status " + status.id() + "` says why");
        }
        return active;
    }

    private static Instance instance(InstanceStatus holder) {
        return new Instance(holder.agent(), holder.instance());
    }
}
