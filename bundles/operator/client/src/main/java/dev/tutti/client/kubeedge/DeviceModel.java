package dev.tutti.client.kubeedge;

import dev.tutti.client.twin.DeviceChecks;
import dev.tutti.tosca.Yaml;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * KubeEdge's resource of that kind.
 *
 * @param protocol its name, or nothing
 */
record DeviceModel(ResourceName name, String protocol, Map<String, Property> properties) {
    private static final int MOST_VALUES = 256;

    /** What every device has already. */
    private static final Set<String> TAKEN = Set.of(
            "state",
            "tosca_id",
            "tosca_name",
            "device_id",
            "details",
            "overrides",
            "device_state",
            "reported_at",
            "twin");

    static DeviceModel read(Yaml resource, Losses losses) {
        Yaml spec = resource.get("spec");
        losses.addKeysBut(spec, List.of("properties", "protocol"));
        Map<String, Property> properties = new LinkedHashMap<>();
        for (Yaml item : spec.get("properties").items()) {
            Property.read(item, losses).ifPresent(property -> {
                String name = property.declared().name();
                Yaml at = item.get("name");
                if (TAKEN.contains(name)) {
                    losses.add(
                            at,
                            "the property " + name
                                    + " is left out: every node has that name already; rename it, in its mapper too");
                } else if (!name.isEmpty()
                        && !DeviceChecks.VALUE_NAME.matcher(name).matches()) {
                    losses.add(
                            at,
                            "the property '" + name
                                    + "' is left out: a twin's key has up to 128 letters, digits and _.,:/@#-");
                } else if (properties.putIfAbsent(name, property) != null && !name.isEmpty()) {
                    at.problem("there are two properties called " + name + "; remove or rename one");
                }
            });
        }
        if (properties.size() > MOST_VALUES) {
            spec.get("properties")
                    .problem("a device can have " + MOST_VALUES + " values; make several models of this one");
        }
        return new DeviceModel(ResourceName.of(resource), ResourceName.optional(spec.get("protocol"), ""), properties);
    }
}
