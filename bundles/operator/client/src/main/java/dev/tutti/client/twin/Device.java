package dev.tutti.client.twin;

import static java.util.Objects.requireNonNull;

import dev.tutti.planner.TuttiTypes;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Interface;
import dev.tutti.tosca.model.Kind;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Operation;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Position;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import dev.tutti.tosca.model.Values;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A node of a model that is a device.
 *
 * @param described the facets of each of its values
 */
record Device(Node node, Value described) {
    static final String OVERRIDES = "overrides";
    static final String ID = "device_id";
    static final String SET = "Twin.set";

    /** By name. One that is selected from another deployment is that one's. */
    static Map<String, Device> in(Topology model) {
        Map<String, Device> devices = new LinkedHashMap<>();
        for (Node node : model.nodes().values()) {
            Interface twin = node.interfaces().get("Twin");
            Operation reading = twin == null ? null : twin.operations().get("reading");
            if (reading != null
                    && TuttiTypes.isCalled(node.type(), TuttiTypes.DEVICE)
                    && reading.inputs().get("values") instanceof Value described) {
                devices.put(node.name(), new Device(node, described));
            }
        }
        return devices;
    }

    Map<String, DeviceValue> values() {
        return DeviceValue.allIn(described);
    }

    Expression property(String name) {
        Parameter property = node.values().properties().get(name);
        return property == null ? Value.NULL : property.value();
    }

    /** Of what gives a property its value; else of the node. */
    Position positionOf(String property) {
        Parameter given = node.values().properties().get(property);
        return given == null || given.value().equals(Value.NULL) ? node.position() : given.position();
    }

    /** Of its declaration, unless the node gives it a value. */
    Position positionOf(DeviceValue value) {
        Values all = node.values();
        return requireNonNull((value.isWritable() ? all.properties() : all.attributes()).get(value.name()))
                .position();
    }

    Node overriddenBy(Value overrides) {
        Map<String, Parameter> properties = new LinkedHashMap<>(node.values().properties());
        properties.put(OVERRIDES, new Parameter(Kind.MAP, overrides, node.position()));
        return new Node(
                node.name(),
                node.type(),
                new Values(properties, node.values().attributes()),
                node.capabilities(),
                node.interfaces(),
                node.artifacts(),
                node.selector(),
                node.position());
    }
}
