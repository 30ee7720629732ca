package dev.tutti.client.policy;

import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Type;
import dev.tutti.tosca.model.Value;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A node, as policies see it.
 *
 * @param change added, changed, unchanged or deleted; nothing for a request
 * @param traits null for one of which there is no record
 * @param origin null unless it is just what a published type makes of its properties
 */
public record Resident(
        String name,
        String change,
        @Nullable Traits traits,
        @Nullable Origin origin) {
    public static final Resident NONE = new Resident("", "", new Traits(Type.of(""), Map.of(), Map.of()), null);

    /**
     * What the model says of a node.
     *
     * @param properties those that are set; any but a {@link Value} is not known until run time
     * @param requirements their targets, by the requirement's name
     */
    public record Traits(Type type, Map<String, Expression> properties, Map<String, List<Target>> requirements) {}

    /** A node that another requires. */
    public record Target(String name, Type type, Map<String, Expression> properties) {}

    /**
     * The profile that has a node's type.
     *
     * @param own whether the judging organisation has published it
     */
    public record Origin(String profile, String version, boolean own) {}

    public static Resident unrecorded(String name) {
        return new Resident(name, "", null, null);
    }

    public Resident that(String undergoes) {
        return new Resident(name, undergoes, traits, origin);
    }

    /** For one that is to run something else than its type says. */
    public Resident tamperedWith() {
        return new Resident(name, change, traits, null);
    }
}
