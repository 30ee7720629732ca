package dev.tutti.tosca.internal.types;

import dev.tutti.tosca.internal.yaml.Element;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lays a type's definitions over those that it inherits. What a layer leaves alone is shared, not copied. */
final class Layers {
    /** Makes a definition from its text and the one that it refines; null if it is beyond use. */
    interface Refinement<T> {
        @Nullable
        T apply(@Nullable T inherited, Element definition);
    }

    private Layers() {}

    static <T> Map<String, T> over(Map<String, T> inherited, Collection<Element> layer, Refinement<T> refinement) {
        if (layer.isEmpty()) {
            return inherited;
        }
        Map<String, T> all = new LinkedHashMap<>(inherited);
        for (Element definition : layer) {
            T refined = refinement.apply(all.get(definition.name()), definition);
            if (refined != null) {
                all.put(definition.name(), refined);
            }
        }
        return all;
    }

    static List<Element> plus(List<Element> inherited, List<Element> added) {
        return added.isEmpty()
                ? inherited
                : Stream.concat(inherited.stream(), added.stream()).toList();
    }
}
