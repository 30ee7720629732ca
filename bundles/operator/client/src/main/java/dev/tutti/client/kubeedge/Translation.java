package dev.tutti.client.kubeedge;

import static java.util.Objects.requireNonNull;

import dev.tutti.client.twin.DeviceValue;
import dev.tutti.identity.Names;
import dev.tutti.planner.TuttiTypes;
import dev.tutti.tosca.model.Value;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes a node type for each model, a node for each device and a group for each edge node, for a person to edit. */
final class Translation {
    /** Text that no version of YAML takes for anything else, in any place. */
    private static final Pattern PLAIN =
            Pattern.compile("(?!(?i:y|n|yes|no|on|off|true|false|null)\\z)[A-Za-z_][\\w./-]*");

    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\x{FEFF}\\x{FFFE}\\x{FFFF}]");

    private final Collection<DeviceModel> models;
    private final Map<DeviceResource, DeviceModel> devices;
    private final Losses losses;
    private final Map<ResourceName, String> typeNames;
    private final Map<ResourceName, String> nodeNames;
    private final Map<String, List<String>> members = new LinkedHashMap<>();
    private final List<String> lines = new ArrayList<>();

    Translation(Collection<DeviceModel> models, Map<DeviceResource, DeviceModel> devices, Losses losses) {
        this.models = models;
        this.devices = devices;
        this.losses = losses;
        typeNames = shortest(models.stream().map(DeviceModel::name).toList());
        nodeNames = shortest(devices.keySet().stream().map(DeviceResource::name).toList());
    }

    /** A namespace is named only where that tells two apart. No name in Kubernetes has an underscore. */
    private static Map<ResourceName, String> shortest(List<ResourceName> names) {
        Map<String, Long> uses =
                names.stream().collect(Collectors.groupingBy(ResourceName::name, Collectors.counting()));
        return names.stream()
                .collect(Collectors.toMap(
                        each -> each,
                        each -> uses.getOrDefault(each.name(), 0L) > 1
                                ? each.namespace() + "_" + each.name()
                                : each.name()));
    }

    List<String> lines() {
        lines.addAll(List.of("tosca_definitions_version: tosca_simple_yaml_1_3", "", "node_types:"));
        models.forEach(this::writeType);
        if (!devices.isEmpty()) {
            lines.addAll(List.of("", "topology_template:", "  node_templates:"));
            devices.forEach(this::writeNode);
            writeGroups();
        }
        return lines;
    }

    private String typeOf(DeviceModel model) {
        return quoted("kubeedge." + typeNames.get(model.name()));
    }

    private void writeType(DeviceModel model) {
        line(1, typeOf(model) + ":");
        line(2, "derived_from: " + TuttiTypes.DEVICE);
        writeTexts(2, "metadata", model.protocol().isEmpty() ? Map.of() : Map.of("protocol", model.protocol()));
        for (boolean writable : List.of(true, false)) {
            List<Property> some = model.properties().values().stream()
                    .filter(each -> each.declared().isWritable() == writable)
                    .toList();
            if (!some.isEmpty()) {
                line(2, writable ? "properties:" : "attributes:");
                some.forEach(this::writeValue);
            }
        }
    }

    private void writeValue(Property property) {
        DeviceValue value = property.declared();
        line(3, quoted(value.name()) + ":");
        line(4, "type: " + value.type());
        if (!property.description().isEmpty()) {
            line(4, "description: " + quoted(property.description()));
        }
        if (value.isWritable()) {
            line(4, "required: false");
        }
        Value min = value.facets().get("min");
        Value max = value.facets().get("max");
        if (min != null && max != null) {
            line(4, "constraints: [in_range: [" + min.text() + ", " + max.text() + "]]");
        } else if (min != null) {
            line(4, "constraints: [greater_or_equal: " + min.text() + "]");
        } else if (max != null) {
            line(4, "constraints: [less_or_equal: " + max.text() + "]");
        }
        if (!value.unit().isEmpty()) {
            line(4, "metadata: {unit: " + quoted(value.unit()) + "}");
        }
    }

    private void writeNode(DeviceResource device, DeviceModel model) {
        String name = requireNonNull(nodeNames.get(device.name()));
        line(2, quoted(name) + ":");
        line(3, "type: " + typeOf(model));
        writeTexts(3, "metadata", device.labels());
        line(3, "properties:");
        line(4, "device_id: " + quoted(device.id()));
        device.desired().forEach((key, given) -> {
            Property property = model.properties().get(key);
            Value wanted = property == null ? Value.NULL : Property.wanted(property.declared(), given, losses);
            if (!wanted.equals(Value.NULL)) {
                line(4, quoted(key) + ": " + scalar(wanted));
            } else if (property == null && !given.text().isBlank()) {
                losses.add(
                        given.position(),
                        "the desired value is left out: " + model.name().name() + " has no value " + key);
            }
        });
        writeTexts(4, "details", device.details());
        try {
            String agent = device.node().text();
            if (agent.isEmpty()) {
                losses.add(
                        device.node().position(),
                        "a device is bound to no node; put it in a group, or deploy with --agent");
            } else {
                members.computeIfAbsent(Names.check("agent", agent), any -> new ArrayList<>())
                        .add(name);
            }
        } catch (IllegalArgumentException unfit) {
            losses.add(
                    device.node().position(),
                    "the node is left out, so put its devices in a group: " + unfit.getMessage());
        }
    }

    private void writeGroups() {
        if (!members.isEmpty()) {
            lines.addAll(List.of("", "  groups:"));
        }
        members.forEach((agent, names) -> {
            boolean taken = nodeNames.containsValue(agent);
            line(2, quoted(taken ? "on_" + agent : agent) + ":");
            line(3, "type: " + TuttiTypes.AGENT_GROUP);
            writeTexts(3, "properties", taken ? Map.of("agent", agent) : Map.of());
            line(3, "members:");
            names.forEach(name -> line(4, "- " + quoted(name)));
        });
    }

    private void writeTexts(int depth, String key, Map<String, String> texts) {
        if (!texts.isEmpty()) {
            line(depth, key + ":");
            texts.forEach((name, text) -> line(depth + 1, quoted(name) + ": " + quoted(text)));
        }
    }

    private void line(int depth, String text) {
        lines.add("  ".repeat(depth) + text);
    }

    private static String scalar(Value value) {
        return value instanceof Value.Text text ? quoted(text.value()) : value.text();
    }

    /** JSON is YAML, but lets more characters stand for themselves. */
    private static String quoted(String text) {
        return PLAIN.matcher(text).matches()
                ? text
                : UNPRINTABLE
                        .matcher(new Value.Text(text).json())
                        .replaceAll(odd -> "\\\\u%04X".formatted(odd.group().codePointAt(0)));
    }
}
