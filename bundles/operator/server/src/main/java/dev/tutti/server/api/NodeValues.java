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
    static Object of(Shift shift, Outlines outlines, DeploymentStatus status, String node)
            throws IOException, InterruptedException {
        InstanceStatus instance = status.instances().get(0);
        var values = new NodeValues();
        if (shift.deployment(status.id()) instanceof Deployment own) {
            Ledger.Entry entry = own.ledger().nodes().get(node);
            Outlines.Outline outline = outlines.of(own);
            Set<String> properties = outline.properties().get(node);
            if (entry != null && properties != null) {
                values.mask.learn(outline.mask());
                // The ledger has operations and files too.
                values.wanted.putAll(entry.values());
                values.wanted.keySet().retainAll(properties);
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
