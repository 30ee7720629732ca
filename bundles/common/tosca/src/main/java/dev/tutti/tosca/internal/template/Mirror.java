package dev.tutti.tosca.internal.template;

import static java.util.Objects.requireNonNull;

import dev.tutti.tosca.internal.types.Features;
import dev.tutti.tosca.internal.types.Property;
import dev.tutti.tosca.internal.types.TypeDefinition;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Interface;
import dev.tutti.tosca.model.Kind;
import dev.tutti.tosca.model.Operation;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Value;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A node that stands for something with values of its own, such as a device. A type's metadata names a notification.
 * Each scalar that a derived type declares becomes an output of that, and a property is an input too. It is spelled out
 * here, since a topology has neither constraints nor metadata.
 *
 * @param notification its interface and its name
 */
record Mirror(Entity node, List<String> notification, List<String> names) {
    static final String KEY = "mirrored_by";
    private static final int MOST_VALUES = 256;
    private static final Set<Kind> SCALARS = Set.of(Kind.STRING, Kind.INTEGER, Kind.FLOAT, Kind.BOOLEAN);

    /** Null for any other node. Call it once its own outputs are mapped. */
    static @Nullable Mirror of(Entity node) {
        TypeDefinition base = node.type;
        while (base != null && !base.body().get("metadata").has(KEY)) {
            base = base.parent();
        }
        List<String> notification = base == null
                ? List.of()
                : List.of(base.body().get("metadata").get(KEY).text().split("\\.", 2));
        if (base == null || !node.outputs.containsKey(notification)) {
            return null;
        }
        Features inherited = base.features();
        return new Mirror(
                node,
                notification,
                Stream.of(node.features.properties(), node.features.attributes())
                        .flatMap(definitions -> definitions.entrySet().stream())
                        .filter(each ->
                                SCALARS.contains(each.getValue().schema().kind()))
                        .filter(each -> isNew(each.getKey(), each.getValue(), inherited))
                        .map(Map.Entry::getKey)
                        .distinct()
                        .toList());
    }

    /** Whether an activity would give a mirror's interface a value that its node cannot be given. */
    static boolean misfits(Element activity, Entity node) {
        Mirror mirror = activity.get("inputs").entries().isEmpty() ? null : of(node);
        return mirror != null
                && activity.get("operation").text().startsWith(mirror.notification.get(0) + ".")
                && !activity.get("inputs").entries().stream().allMatch(input -> node.has(false, input.name()));
    }

    private static boolean isNew(String name, Property definition, Features inherited) {
        Property attribute = inherited.attributes().get(name);
        if (attribute != null && !attribute.equals(definition)) {
            definition
                    .definition()
                    .key()
                    .cannotRun("the node has an attribute " + name + " already; rename this value");
        }
        return attribute == null && !inherited.properties().containsKey(name);
    }

    void mapOutputs() {
        if (names.size() > MOST_VALUES) {
            node.at().key().cannotRun(node + " has over " + MOST_VALUES + " values; make several nodes of it");
        }
        node.templates.stream()
                .flatMap(template -> names.stream().map(template.get("attributes")::get))
                .filter(Element::exists)
                .forEach(given -> given.key()
                        .cannotRun("only the device itself reports " + given.name()
                                + "; write a wanted value under properties"));
        names.forEach(name -> requireNonNull(node.outputs.get(notification)).put(name, node.provide(true, name)));
    }

    /** Gives the notification its inputs, and leaves each attribute unset until it is reported. */
    Map<String, Interface> complete(Map<String, Interface> interfaces) {
        Map<String, Expression> values = new TreeMap<>();
        Map<String, Expression> wanted = new TreeMap<>();
        for (String name : names) {
            Parameter attribute = requireNonNull(node.attributes.get(name));
            node.attributes.put(name, new Parameter(attribute.kind(), Value.NULL, attribute.position()));
            values.put(name, Facets.of(node, name));
            if (node.has(false, name)) {
                wanted.put(name, new Reference.Read(node.slot(false, name), List.of(), attribute.position()));
            }
        }
        Interface owner = requireNonNull(interfaces.get(notification.get(0)));
        Map<String, Operation> operations = new LinkedHashMap<>(owner.operations());
        Operation written = requireNonNull(operations.get(notification.get(1)));
        Map<String, Expression> inputs = new LinkedHashMap<>(written.inputs());
        inputs.put("values", Expression.map(values));
        inputs.put("wanted", Expression.map(wanted));
        operations.put(notification.get(1), written.with(inputs));
        Map<String, Interface> all = new LinkedHashMap<>(interfaces);
        all.put(notification.get(0), owner.with(operations));
        return Collections.unmodifiableMap(all);
    }
}
