package dev.tutti.server.api;

import dev.tutti.client.RefusedException;
import dev.tutti.client.deployment.Deployment;
import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.client.deployment.InstanceStatus;
import dev.tutti.client.deployment.NodeValue;
import dev.tutti.client.deployment.Nodes;
import dev.tutti.client.summary.Shapes;
import dev.tutti.planner.split.Ledger;
import dev.tutti.server.live.Shift;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** What the model wants of a node, beside the attributes that one instance has for it. All values are JSON text. */
final class NodeValues {
    private final Map<String, String> wanted = new LinkedHashMap<>();
    private final Map<String, String> actual = new LinkedHashMap<>();
    private final Set<String> differing = new HashSet<>();

    private final Mask mask = new Mask();

    private NodeValues() {}

    /** The status is of the one instance. */
    static Object of(Shift shift, DeploymentStatus status, String node) throws IOException, InterruptedException {
        InstanceStatus instance = status.instances().get(0);
        var values = new NodeValues();
        if (shift.deployment(status.id()) instanceof Deployment own) {
            Ledger.Entry entry = own.ledger().nodes().get(node);
            Topology model = own.model();
            Node template = model.nodes().get(node);
            if (entry != null && template != null) {
                values.mask.learn(model);
                values.noteProperties(template, entry.values());
            }
        }
        instance.values().stream().filter(value -> value.node().equals(node)).forEach(values::noteReported);
        String trouble = null;
        try {
            new Nodes(shift.requester(), status)
                    .read(node)
                    .forEach((slot, json) -> values.noteAttribute(node, slot, json));
        } catch (RefusedException e) {
            trouble = e.getMessage();
        }
        return Shapes.object(
                "agent", instance.agent().toString(),
                "instance", instance.instance(),
                "trouble", trouble,
                "values", values.rows());
    }

    /** The summary has operations and files too. */
    private void noteProperties(Node node, Map<String, String> summary) {
        Set<String> names = new HashSet<>(node.values().properties().keySet());
        node.capabilities()
                .forEach((name, capability) ->
                        capability.values().properties().keySet().forEach(each -> names.add(name + "." + each)));
        wanted.putAll(summary);
        wanted.keySet().retainAll(names);
    }

    /** These are known while the instance is offline too, and come in full. */
    private void noteReported(NodeValue value) {
        wanted.put(value.name(), value.wanted().json());
        if (value.actual() != null) {
            actual.put(value.name(), value.actual().json());
        }
        if (value.differs()) {
            differing.add(value.name());
        }
    }

    private void noteAttribute(String node, String slot, String json) {
        if (slot.startsWith(node + ".") && !json.equals("null")) {
            mask.learn(Value.fromJson(json));
            actual.putIfAbsent(slot.substring(node.length() + 1), json);
        }
    }

    private Object rows() {
        Set<String> names = new LinkedHashSet<>(actual.keySet());
        names.addAll(wanted.keySet());
        return names.stream()
                .map(name -> Shapes.object(
                        "name",
                        name,
                        "wanted",
                        mask.overAny(wanted.get(name)),
                        "actual",
                        mask.overAny(actual.get(name)),
                        "differs",
                        differing.contains(name)))
                .toList();
    }
}
