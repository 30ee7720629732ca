package dev.tutti.client.kubeedge;

import dev.tutti.client.twin.DeviceChecks;
import dev.tutti.tosca.Yaml;
import dev.tutti.tosca.model.Position;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * KubeEdge's Device.
 *
 * @param id what is in its topics
 * @param node the edge node that it is bound to, or nothing
 * @param desired by property
 * @param details how it is reached, with dotted keys
 */
record DeviceResource(
        ResourceName name,
        String id,
        ResourceName model,
        Position modelNamedAt,
        Given node,
        Map<String, Given> desired,
        Map<String, String> labels,
        Map<String, String> details) {
    /** With v1beta1, KubeEdge has put the namespace into the topics. */
    static DeviceResource read(Yaml resource, boolean namespaced, Losses losses) {
        ResourceName name = ResourceName.of(resource);
        String id = namespaced ? name.toString() : name.name();
        if (!name.name().isEmpty() && !DeviceChecks.ID.matcher(id).matches()) {
            resource.get("metadata")
                    .get("name")
                    .problem("'" + id + "' cannot be a device's id; use up to 128 letters, digits and _.:@-");
        }
        Yaml spec = resource.get("spec");
        losses.addKeysBut(
                spec,
                List.of("deviceModelRef", "nodeName", "nodeSelector", "protocol", "properties", "propertyVisitors"));
        Map<String, Given> desired = new LinkedHashMap<>();
        Map<String, String> details = new LinkedHashMap<>();
        flatten("protocol", spec.get("protocol"), details, losses);
        losses.addKeysBut(resource.get("status"), List.of("twins", "state", "lastOnlineTime"));
        for (Yaml twin : resource.get("status").get("twins").items()) {
            losses.addKeysBut(twin, List.of("propertyName", "desired"));
            desired.put(ResourceName.required(twin.get("propertyName")), desiredIn(twin));
        }
        for (Yaml property : spec.get("properties").items()) {
            String key = ResourceName.required(property.get("name"));
            losses.addKeysBut(property, List.of("name", "desired", "visitors", "collectCycle", "reportCycle"));
            desired.put(key, desiredIn(property));
            flatten("visitors." + key, property.get("visitors"), details, losses);
            for (String cycle : List.of("collectCycle", "reportCycle")) {
                flatten("visitors." + key + "." + cycle, property.get(cycle), details, losses);
            }
        }
        for (Yaml visitor : spec.get("propertyVisitors").items()) {
            String key = ResourceName.required(visitor.get("propertyName"));
            visitor.entries().stream()
                    .filter(part -> !part.name().equals("propertyName"))
                    .forEach(part -> flatten("visitors." + key + "." + part.name(), part, details, losses));
        }
        if (!details.isEmpty()) {
            losses.add(
                    spec.get("protocol"),
                    "the protocol and the visitors are in the device's details, which a mapper gets as its attributes; give one that reads a ConfigMap, or speaks DMI, a configuration of its own");
        }
        Map<String, String> labels = new LinkedHashMap<>();
        resource.get("metadata")
                .get("labels")
                .entries()
                .forEach(label -> labels.put(label.name(), Given.of(label).text()));
        Yaml model = spec.get("deviceModelRef").get("name");
        return new DeviceResource(
                name,
                id,
                new ResourceName(name.namespace(), ResourceName.required(model)),
                model.position(),
                nodeIn(spec, losses),
                desired,
                labels,
                details);
    }

    private static Given desiredIn(Yaml property) {
        Yaml desired = property.get("desired");
        if (!desired.isEmpty() && !desired.isMap()) {
            desired.problem("desired must be a map, as in desired: {value: \"21\"}");
        }
        return Given.of(desired.get("value"));
    }

    /** KubeEdge itself goes by the selector's first value alone. */
    private static Given nodeIn(Yaml spec, Losses losses) {
        List<Yaml> tests = spec.get("nodeSelector").get("nodeSelectorTerms").items().stream()
                .flatMap(term -> term.get("matchExpressions").items().stream())
                .toList();
        List<Yaml> named = tests.stream()
                .filter(test ->
                        ResourceName.optional(test.get("operator"), "In").equals("In"))
                .flatMap(test -> test.get("values").items().stream())
                .toList();
        if (named.size() > 1 || (!named.isEmpty() && tests.size() > 1)) {
            losses.add(spec.get("nodeSelector"), "only the first node of a nodeSelector counts");
        }
        Yaml node = spec.get("nodeName").isEmpty() && !named.isEmpty() ? named.get(0) : spec.get("nodeName");
        return new Given(ResourceName.optional(node, ""), node.position());
    }

    private static void flatten(String key, Yaml part, Map<String, String> details, Losses losses) {
        if (Losses.says(part) && mayBeSecret(part)) {
            losses.add(
                    part,
                    part.name()
                            + " is left out: it may be a secret, and all mappers get a device's details; use `tutti secret set`");
        } else if (part.isMap()) {
            part.entries().forEach(entry -> flatten(key + "." + entry.name(), entry, details, losses));
        } else if (part.isList()) {
            for (int index = 0; index < part.items().size(); index++) {
                flatten(key + "." + index, part.items().get(index), details, losses);
            }
        } else if (!part.isEmpty()) {
            details.put(key, Given.of(part).text());
        }
    }

    /** All under a key that is named like one, and an address with a password in it. */
    private static boolean mayBeSecret(Yaml part) {
        return !Yaml.unlessSecret(part.name(), "").isEmpty()
                || (!part.isMap()
                        && !part.isList()
                        && Given.of(part).text().matches("(?s)[\\w.+-]+://[^/@:]*:[^/]*@.*"));
    }
}
