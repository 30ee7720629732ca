package dev.tutti.tosca.internal.types;

import dev.tutti.tosca.internal.grammar.Keynames;
import dev.tutti.tosca.internal.yaml.Element;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An operation, with every layer so far applied (TOSCA 2.0 sections 11.4 and 11.5).
 *
 * @param implementations the last one that names an artifact, and the later ones that only add to it
 * @param outputs the path to the attribute of each output that is mapped
 */
public record OperationDefinition(
        List<Element> implementations, Map<String, Property> inputs, Map<String, Element> outputs) {
    OperationDefinition refine(Element operation, boolean template, Types types) {
        Keynames.OPERATION.checkIfLong(operation);
        Element implementation = operation.isScalar() ? operation : operation.get("implementation");
        List<Element> layers = implementations;
        if (!implementation.isEmpty()) {
            (implementation.has("file") ? Keynames.ARTIFACT : Keynames.IMPLEMENTATION).checkIfLong(implementation);
            layers = Layers.plus(primaryOf(implementation).exists() ? List.of() : layers, List.of(implementation));
        }
        return new OperationDefinition(
                layers,
                inputs(inputs, operation.get("inputs"), template, types),
                Layers.over(outputs, operation.get("outputs").entries(), (old, each) -> mapping(old, each, types)));
    }

    OperationDefinition withInputs(Element layer, boolean template, Types types) {
        return new OperationDefinition(implementations, inputs(inputs, layer, template, types), outputs);
    }

    /** The artifact that runs; null if nothing implements the operation. */
    public @Nullable Element primary() {
        for (Element implementation : implementations) {
            Element primary = primaryOf(implementation);
            if (primary.exists()) {
                return primary;
            }
        }
        return null;
    }

    /** The last value that an implementation gives to a key. */
    public Optional<Element> setting(String key) {
        for (int layer = implementations.size() - 1; layer >= 0; layer--) {
            if (implementations.get(layer).has(key)) {
                return Optional.of(implementations.get(layer).get(key));
            }
        }
        return Optional.empty();
    }

    static Map<String, Property> inputs(Map<String, Property> inherited, Element layer, boolean template, Types types) {
        return Layers.over(
                inherited,
                layer.entries(),
                (old, each) -> (template && !isLongNotation(each))
                        ? Property.assign(old, each, false)
                        : Property.define(old, each, Keynames.PARAMETER, types));
    }

    /** Simple Profile templates often write an input as a definition with a value. */
    private static boolean isLongNotation(Element input) {
        return !input.isTosca2()
                && Keynames.PARAMETER.fits(input)
                && (input.has("value") || (input.has("type") && input.has("default")));
    }

    private static Element primaryOf(Element implementation) {
        return implementation.has("file") ? implementation : implementation.getOrSelf("primary");
    }

    /** Sections 9.7 and 9.9. */
    private static @Nullable Element mapping(@Nullable Element inherited, Element output, Types types) {
        Element mapping = output.isList() ? output : output.get("mapping");
        if (!output.isList()) {
            Keynames.PARAMETER.check(output);
            Schema.ANY.refine(output.isMap() ? output : Element.nothing(output.source()), false, types);
        }
        if (output.has("value")) {
            output.get("value")
                    .key()
                    .cannotRun(
                            "an operation's output gets its value from the operation; map it to an attribute, as in [SELF, name]");
        }
        if (inherited != null
                && mapping.exists()
                && mapping.isTosca2()
                && !steps(mapping).equals(steps(inherited))) {
            output.key()
                    .problem("output " + output.name() + " is mapped already, at " + inherited.position()
                            + "; remove this");
        }
        return mapping.exists() ? mapping : null;
    }

    private static List<String> steps(Element mapping) {
        return mapping.items().stream().map(Element::text).toList();
    }
}
