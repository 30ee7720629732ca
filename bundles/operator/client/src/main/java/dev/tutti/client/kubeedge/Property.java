package dev.tutti.client.kubeedge;

import dev.tutti.client.twin.DeviceValue;
import dev.tutti.tosca.Yaml;
import dev.tutti.tosca.model.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;

/** One property of a DeviceModel. Its defaultValue is left out: wanted of every device, it would move actuators. */
record Property(DeviceValue declared, String description) {
    private static final Map<String, String> TYPES = Map.of(
            "int", "integer",
            "float", "float",
            "double", "float",
            "boolean", "boolean",
            "string", "string",
            "bytes", "string");
    private static final String STREAM = "stream";
    private static final List<String> FACETS = List.of("accessMode", "minimum", "maximum", "unit");

    /** Empty for one that cannot be carried over. */
    static Optional<Property> read(Yaml property, Losses losses) {
        String name = ResourceName.required(property.get("name"));
        Yaml type = property.get("type");
        // Before v1beta1, the type is the key of a map that has the rest.
        boolean nested = type.isMap();
        if (nested && type.entries().size() != 1) {
            type.problem("type must have one key, such as int or string; indent the rest under that");
            return Optional.empty();
        }
        Yaml facets = nested ? type.entries().get(0) : property;
        String word = (nested ? facets.name() : ResourceName.required(type)).toLowerCase(Locale.ROOT);
        List<String> own = List.of("name", "description", "type");
        losses.addKeysBut(
                property,
                nested ? own : Stream.concat(own.stream(), FACETS.stream()).toList());
        if (nested) {
            losses.addKeysBut(facets, FACETS);
        }
        String known = TYPES.get(word);
        if (word.equals(STREAM)) {
            losses.add(type, "the property " + name + " is left out: a twin holds no stream");
        } else if (known == null && !word.isEmpty()) {
            type.problem("unknown type " + word + "; " + Yaml.choices(word, new TreeSet<>(TYPES.keySet())));
        }
        if (known == null) {
            return Optional.empty();
        }
        DeviceValue declared = declaration(name, known, facets, losses);
        return Optional.of(new Property(declared, ResourceName.optional(property.get("description"), "")));
    }

    private static DeviceValue declaration(String name, String type, Yaml facets, Losses losses) {
        Map<String, Value> all = new HashMap<>();
        all.put("type", new Value.Text(type));
        all.put("writable", new Value.Bool(isWritable(name, facets.get("accessMode"), losses)));
        all.put("unit", new Value.Text(ResourceName.optional(facets.get("unit"), "")));
        var unbounded = new DeviceValue(name, Map.copyOf(all));
        for (String end : List.of("min", "max")) {
            Given given = Given.of(facets.get(end + "imum"));
            Value bound = given.as(unbounded);
            if (bound.plain() instanceof Number && unbounded.objectionTo(bound).isEmpty()) {
                all.put(end, bound);
            } else if (!given.text().isEmpty()) {
                losses.add(
                        given.position(),
                        "the " + end + "imum of " + name + " is left out: "
                                + unbounded
                                        .objectionTo(bound)
                                        .map(why -> "it " + why)
                                        .orElse("only a number has a range"));
            }
        }
        var bounded = new DeviceValue(name, all);
        if (bounded.admitsNothing()) {
            facets.get("minimum").problem("the minimum of " + name + " is above its maximum; correct one of them");
        }
        return bounded;
    }

    private static boolean isWritable(String name, Yaml mode, Losses losses) {
        String word = ResourceName.optional(mode, "");
        if (word.isEmpty()) {
            losses.add(mode, name + " has no accessMode, and is taken as read-only");
        } else if (!word.matches("(?i)ReadOnly|ReadWrite")) {
            mode.problem("unknown accessMode " + word + "; use ReadOnly or ReadWrite");
        }
        return word.equalsIgnoreCase("ReadWrite");
    }

    /** Unset unless it is given, and can be wanted. */
    static Value wanted(DeviceValue declared, Given given, Losses losses) {
        Value value = given.as(declared);
        Optional<String> objection = value.equals(Value.NULL)
                ? Optional.empty()
                : declared.isWritable() ? declared.objectionTo(value) : Optional.of("is read-only");
        objection.ifPresent(
                why -> losses.add(given.position(), "the desired value is left out: " + declared.name() + " " + why));
        return objection.isPresent() ? Value.NULL : value;
    }
}
