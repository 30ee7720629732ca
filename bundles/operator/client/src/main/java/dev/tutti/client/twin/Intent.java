package dev.tutti.client.twin;

import static java.util.Objects.requireNonNull;

import dev.tutti.client.deployment.Details;
import dev.tutti.planner.split.Ledger;
import dev.tutti.tosca.model.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the newest revision wants of its devices, which a gateway may not have heard yet. */
final class Intent {
    private final Details details;
    private final Map<String, Map<String, DeviceValue>> devices;
    private final Map<String, Overrides> overrides;

    Intent(Details details) {
        this.details = details;
        devices = details.devices().among(details.ledger());
        overrides = details.devices().overrides().byDevice();
    }

    Set<String> devices() {
        return devices.keySet();
    }

    /**
     * Each value that the revision declares, with what the gateway has said of it.
     *
     * @param arrived whether the gateway has taken the revision up
     */
    List<TwinValue> upon(String device, Extent instance, @Nullable Telling told, boolean arrived) {
        Map<String, TwinValue> said = new HashMap<>();
        (told == null ? List.<TwinValue>of() : told.values()).forEach(each -> said.put(each.name(), each));
        List<TwinValue> values = new ArrayList<>();
        for (DeviceValue declared : devices.getOrDefault(device, Map.of()).values()) {
            TwinValue known = said.get(declared.name());
            var sides = known == null
                    ? new TwinValue(declared, Value.NULL, "", false, Value.NULL, null)
                    : new TwinValue(
                            declared, known.wanted(), known.wantedBy(), false, known.reported(), known.reportedAt());
            values.add(declared.isWritable() ? wantedOf(device, instance, sides, known != null, arrived) : sides);
        }
        return values;
    }

    private TwinValue wantedOf(String device, Extent instance, TwinValue known, boolean told, boolean arrived) {
        Optional<Value> override = overrides
                .getOrDefault(device, Overrides.NONE)
                .holding(known.name(), instance)
                .map(Overriding::value);
        boolean overridden = known.wantedBy().equals(TwinValue.OVERRIDE);
        if (override.isPresent()) {
            boolean taken = told ? overridden && DeviceValue.isSame(override.get(), known.wanted()) : arrived;
            return known.wanting(override.get(), TwinValue.OVERRIDE, !taken);
        }
        // This is unset also if it is worked out on the gateway.
        Ledger.Entry node = requireNonNull(details.ledger().nodes().get(device));
        Value written = Telling.valueIn(node.values().getOrDefault(known.name(), "null"));
        boolean outdated = !arrived
                && !written.equals(Value.NULL)
                && !known.wantedBy().equals(TwinValue.GATEWAY)
                && !DeviceValue.isSame(written, known.wanted());
        return overridden || outdated || !told
                ? known.wanting(written, TwinValue.MODEL, overridden || outdated)
                : known;
    }
}
