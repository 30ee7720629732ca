package dev.tutti.client.twin;

import dev.tutti.planner.split.Ledger;
import dev.tutti.tosca.model.Value;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * What a revision's record says of devices, so that they can be shown and overridden without reading its model.
 *
 * @param models by type, JSON of the facets of each value
 */
public record Devices(Map<String, String> models, Overrides overrides) {
    public static final Devices NONE = new Devices(Map.of(), Overrides.NONE);

    /** The values of each node that is a device. */
    Map<String, Map<String, DeviceValue>> among(Ledger ledger) {
        Map<String, Map<String, DeviceValue>> byType = new HashMap<>();
        models.forEach((type, json) -> byType.put(type, DeviceValue.allIn(Value.fromJson(json))));
        Map<String, Map<String, DeviceValue>> byNode = new LinkedHashMap<>();
        ledger.nodes().forEach((name, node) -> {
            if (byType.containsKey(node.type())) {
                byNode.put(name, byType.get(node.type()));
            }
        });
        return byNode;
    }
}
