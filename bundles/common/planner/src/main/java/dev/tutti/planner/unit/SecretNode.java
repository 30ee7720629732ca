package dev.tutti.planner.unit;

import dev.tutti.tosca.model.Value;
import org.jspecify.annotations.Nullable;

/**
 * A {@code tutti.nodes.Secret}. Its attribute holds the secret's name and version, so it changes when the secret does
 * and is safe in a journal. What marks it as a secret is its place in the model, which no text can imitate.
 */
public record SecretNode(String name, Attribute attribute) {
    /** Null for any other unit. */
    public static @Nullable SecretNode of(Unit unit) {
        for (Step step : unit.lane()) {
            Attribute attribute = step.outputs().get("value");
            if (attribute != null && step.awaitsSecret()) {
                String name = step.operation().inputs().get("name") instanceof Value given ? given.text() : unit.node();
                return new SecretNode(name, attribute);
            }
        }
        return null;
    }

    /** JSON of the attribute. */
    public String standingFor(String version) {
        return new Value.Text(name + " " + version).json();
    }

    /** The name of the secret that an attribute's JSON stands for. */
    public static String nameIn(String json) {
        return Value.fromJson(json).text().split(" ", 2)[0];
    }
}
