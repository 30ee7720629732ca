package dev.tutti.client.kubeedge;

import dev.tutti.client.twin.DeviceValue;
import dev.tutti.tosca.Yaml;
import dev.tutti.tosca.model.Position;
import dev.tutti.tosca.model.Value;

/**
 * A value as it is written. KubeEdge has most as text, whatever their type.
 *
 * @param text nothing if there is none
 */
record Given(String text, Position position) {
    static Given of(Yaml scalar) {
        return new Given(scalar.isEmpty() ? "" : scalar.text().orElse(""), scalar.position());
    }

    /** Unset if there is none. What is not of the type stays text. */
    Value as(DeviceValue declared) {
        String word = text.strip();
        if (word.isEmpty()) {
            return Value.NULL;
        }
        return switch (declared.type()) {
            // Kubernetes reads YAML 1.1, and mappers read as Go does.
            case "boolean" ->
                word.matches("(?i)true|t|yes|on|1")
                        ? new Value.Bool(true)
                        : word.matches("(?i)false|f|no|off|0") ? new Value.Bool(false) : new Value.Text(text);
            case "integer" -> declared.read(word.replaceFirst("\\.0*$", ""));
            case "float" ->
                word.matches("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?")
                        ? new Value.Decimal(Double.parseDouble(word))
                        : new Value.Text(text);
            default -> new Value.Text(text);
        };
    }
}
