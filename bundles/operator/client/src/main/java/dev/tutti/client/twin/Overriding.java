package dev.tutti.client.twin;

import dev.tutti.client.summary.Shapes;
import dev.tutti.identity.Address;
import dev.tutti.tosca.Yaml;
import dev.tutti.tosca.model.Value;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An operator's value in place of the one that a model or a gateway wants.
 *
 * @param json the value
 * @param author who set it
 */
public record Overriding(String device, String name, Extent extent, String json, String author, long epochSecond) {
    public Value value() {
        return Value.fromJson(json);
    }

    /** What two have in common of which only one can stand. */
    List<Object> place() {
        return List.of(device, name, extent);
    }

    Overriding movedTo(String other) {
        return new Overriding(other, name, extent, json, author, epochSecond);
    }

    /** Without its value, which not every reader of a plan may see. */
    public String title() {
        return device + "." + name + " on " + extent;
    }

    /** Plans end up in logs, and the audit trail is for good, so neither has what may be a password. */
    public String shown(String text) {
        return Yaml.unlessSecret(name, text);
    }

    /** For a plan. The agent and the instance are null where it is for all. */
    public Map<String, @Nullable Object> shape(String organisation) {
        return Shapes.object(
                "device",
                device,
                "name",
                name,
                "value",
                shown("").isEmpty() ? value().plain() : shown(json),
                "agent",
                extent.agent().isEmpty()
                        ? null
                        : Address.parse(extent.agent(), organisation).toString(),
                "instance",
                Shapes.orNull(extent.instance()),
                "author",
                author,
                "time",
                Instant.ofEpochSecond(epochSecond).toString());
    }

    @Override
    public String toString() {
        return device + "." + name + " = " + shown(value().brief()) + " on " + extent;
    }
}
