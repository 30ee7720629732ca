package dev.tutti.tosca.internal.write;

import static java.util.Objects.requireNonNull;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.types.Types;
import dev.tutti.tosca.model.Type;
import dev.tutti.tosca.model.Value;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * The types of one family that a topology uses. A lineage is names only, and its leaf declares the members in use.
 * Where that would give a template members that it does not have, because its siblings differ or other types derive
 * from its type, each set of members goes on an anonymous subtype instead.
 */
final class Skeleton {
    /** A type with one set of members. */
    static final class Variant {
        private String name;

        private Variant(String name) {
            this.name = name;
        }

        /** The type to write for its templates, once the skeleton is declared. */
        String name() {
            return name;
        }
    }

    private final Family family;

    /** Each type's parent, which is empty for a root. */
    private final SortedMap<String, String> parents = new TreeMap<>();

    private final Set<String> derivedFrom = new HashSet<>();
    private final Map<Type, Map<Members, Variant>> variants = new LinkedHashMap<>();
    private final SortedMap<String, Block> declared = new TreeMap<>();

    Skeleton(Family family) {
        this.family = family;
    }

    Variant use(Type type, Members used) {
        return variants.computeIfAbsent(type, this::trace).computeIfAbsent(used, first -> new Variant(type.name()));
    }

    private Map<Members, Variant> trace(Type type) {
        List<String> lineage = type.lineage();
        for (int i = 0; i < lineage.size(); i++) {
            String parent = i + 1 < lineage.size() ? lineage.get(i + 1) : "";
            String known = parents.put(lineage.get(i), parent);
            if (known != null && !known.equals(parent)) {
                throw new IllegalArgumentException(family.label() + " " + lineage.get(i) + " has two lineages");
            }
            derivedFrom.add(parent);
        }
        return new LinkedHashMap<>();
    }

    /** Comes after the last use. */
    void declare() {
        parents.forEach((name, parent) ->
                declared.put(name, new Block().put("derived_from", parent.isEmpty() ? null : parent)));
        variants.forEach((type, all) -> declare(type.name(), all));
    }

    private void declare(String leaf, Map<Members, Variant> all) {
        int place = 0;
        for (Map.Entry<Members, Variant> each : all.entrySet()) {
            place++;
            Variant variant = each.getValue();
            if (!each.getKey().equals(Members.NONE) && (all.size() > 1 || derivedFrom.contains(leaf))) {
                for (int number = place; declared.containsKey(variant.name); number++) {
                    variant.name = leaf + "." + number;
                }
                Block marker = new Block().put(Types.ANONYMOUS, new Value.Bool(true));
                declared.put(variant.name, new Block().put("derived_from", leaf).section("metadata", marker));
            }
            declaration(variant.name).putAll(each.getKey().declaration());
        }
    }

    boolean anyVariant(Predicate<Members> test) {
        return variants.values().stream().flatMap(all -> all.keySet().stream()).anyMatch(test);
    }

    Block declaration(String name) {
        return requireNonNull(declared.get(name));
    }

    void writeTo(Block file) {
        file.section(family.section(), Block.ordered(declared, Block::map));
    }
}
