package dev.tutti.client.policy;

import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Type;
import dev.tutti.tosca.model.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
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
     * @param needs the inputs that differ by instance, and without which it does not run
     */
    public record Traits(
            Type type, Map<String, Expression> properties, Map<String, List<Target>> requirements, Set<String> needs) {
        public Traits(Type type, Map<String, Expression> properties, Map<String, List<Target>> requirements) {
            this(type, properties, requirements, Set.of());
        }

        /** With each property, of its targets too, worked out further. */
        public Traits with(UnaryOperator<Expression> change) {
            Map<String, List<Target>> targets = new LinkedHashMap<>(requirements);
            targets.replaceAll((name, all) -> all.stream()
                    .map(each -> new Target(each.name(), each.type(), changed(each.properties(), change)))
                    .toList());
            return new Traits(type, changed(properties, change), targets, needs);
        }

        private static Map<String, Expression> changed(
                Map<String, Expression> properties, UnaryOperator<Expression> change) {
            Map<String, Expression> changed = new LinkedHashMap<>(properties);
            changed.replaceAll((name, value) -> change.apply(value));
            changed.values().removeIf(Value.NULL::equals);
            return changed;
        }
    }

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
