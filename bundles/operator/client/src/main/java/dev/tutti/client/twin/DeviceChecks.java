package dev.tutti.client.twin;

import dev.tutti.planner.split.Placement;
import dev.tutti.tosca.Yaml;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Position;
import dev.tutti.tosca.model.Problem;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import dev.tutti.tosca.model.Workflow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds what is valid TOSCA, and yet would be refused by a gateway or a mapper, which are far away by then. */
public final class DeviceChecks {
    /** KubeEdge's rule. */
    public static final Pattern VALUE_NAME = Pattern.compile("[A-Za-z0-9_.,:/@#-]{1,128}");

    public static final Pattern ID = Pattern.compile("(?=.{1,128}$)[A-Za-z0-9_.:@-]+(/[A-Za-z0-9_.:@-]+)?");

    private final Map<String, Device> devices;
    private final Placement placement;
    private final Set<Problem> problems = new LinkedHashSet<>();
    private final Set<String> typesSeen = new HashSet<>();
    private final Map<List<String>, String> owners = new HashMap<>();

    private DeviceChecks(Map<String, Device> devices, Placement placement) {
        this.devices = devices;
        this.placement = placement;
    }

    public static void check(Topology model, Placement.Agents agents) throws InvalidModelException {
        Map<String, Device> devices = Device.in(model);
        if (!devices.isEmpty()) {
            check(model, devices, Placement.of(model, agents, new ArrayList<>()));
        }
    }

    static void check(Topology model, Map<String, Device> devices, Placement placement) throws InvalidModelException {
        var checks = new DeviceChecks(devices, placement);
        devices.values().forEach(checks::checkDevice);
        model.workflows().values().stream()
                .flatMap(workflow -> workflow.steps().values().stream())
                .forEach(checks::checkStep);
        if (!checks.problems.isEmpty()) {
            throw new InvalidModelException(List.copyOf(checks.problems));
        }
    }

    private void checkDevice(Device device) {
        if (!device.property(Device.OVERRIDES).equals(Value.NULL)) {
            refuse(
                    device.positionOf(Device.OVERRIDES),
                    "only `tutti twin set` gives overrides; write a wanted value as a property of its own");
        }
        boolean firstOfItsType = typesSeen.add(device.node().type().name());
        for (DeviceValue value : device.values().values()) {
            if (firstOfItsType) {
                checkDeclaration(device, value);
            }
            if (device.property(value.name()) instanceof Value wanted) {
                checkWanted(device, value, wanted, device.positionOf(value));
            }
        }
        checkId(device);
    }

    private void checkDeclaration(Device device, DeviceValue value) {
        Position at = device.positionOf(value);
        String what =
                "the value '" + value.name() + "' of " + device.node().type().name();
        if (!VALUE_NAME.matcher(value.name()).matches()) {
            refuse(at, "no mapper can name " + what + "; use up to 128 letters, digits and _.,:/@#-");
        } else if (value.admitsNothing()) {
            refuse(at, "nothing meets all the constraints of " + what + "; correct them");
        }
    }

    private void checkWanted(Device device, DeviceValue value, Value wanted, Position at) {
        if (!wanted.equals(Value.NULL)) {
            value.objectionTo(wanted)
                    .ifPresent(why ->
                            refuse(at, value.name() + " of " + device.node().name() + " " + why));
        }
    }

    private void checkId(Device device) {
        String name = device.node().name();
        if (!(device.property(Device.ID) instanceof Value given)) {
            return;
        }
        String agent = placement.agents().get(name);
        // A guest has only the namespace of its own name.
        boolean guest =
                agent != null && agent.contains("@") && !placement.owner().isEmpty();
        String namespace = guest ? placement.owner() + "/" : "";
        String id = given.equals(Value.NULL) ? namespace + name : given.text();
        String other = owners.putIfAbsent(Arrays.asList(agent, id), name);
        if (!ID.matcher(id).matches()) {
            refuse(
                    device.positionOf(Device.ID),
                    "'" + id
                            + "' cannot be a device's id in an MQTT topic; give it a device_id of letters, digits and _.:@-");
        } else if (!id.startsWith(namespace)) {
            refuse(
                    device.positionOf(Device.ID),
                    "on " + agent + ", which is another organisation's, a device's id must begin with " + namespace);
        } else if (other != null) {
            refuse(
                    device.positionOf(Device.ID),
                    "%s and %s both have the id %s%s; give each its own device_id"
                            .formatted(other, name, id, agent == null ? "" : " on " + agent));
        }
    }

    private void checkStep(Workflow.Step step) {
        Device device = devices.get(step.node());
        for (Workflow.Activity activity : step.activities()) {
            if (device != null
                    && activity.verb() == Workflow.Verb.CALL_OPERATION
                    && activity.subject().equals(Device.SET)) {
                activity.inputs().forEach((name, input) -> checkSet(device, name, input, step.position()));
            }
        }
    }

    private void checkSet(Device device, String name, Expression input, Position at) {
        Map<String, DeviceValue> values = device.values();
        DeviceValue value = values.get(name);
        String owner = device.node().name();
        if (value == null) {
            refuse(at, owner + " has no value " + name + " to set; " + Yaml.choices(name, values.keySet()));
        } else if (!value.isWritable()) {
            refuse(at, name + " of " + owner + " is read-only; to set it, declare it as a property of its type");
        } else if (input instanceof Value wanted) {
            checkWanted(device, value, wanted, at);
        }
    }

    private void refuse(Position at, String message) {
        problems.add(new Problem(at, message));
    }
}
