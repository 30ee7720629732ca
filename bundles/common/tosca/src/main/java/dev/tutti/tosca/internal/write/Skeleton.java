package dev.tutti.tosca.internal.write;

import static java.util.Objects.requireNonNull;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.types.Types;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Type;
import dev.tutti.tosca.model.Value;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The types of one family that a topology uses. A lineage is names only, and its leaf declares the members in use.
 * Where that would give a template members that it does not have, because its siblings differ or other types derive
 * from its type, each set of members goes on an anonymous subtype instead.
 */
final class Skeleton {
    private final Family family;

    /** Each type's parent, which is empty for a root. */
    private final SortedMap<String, String> parents = new TreeMap<>();

    private final Set<String> derivedFrom = new HashSet<>();
    private final Map<String, Map<Expression, Block>> members = new LinkedHashMap<>();
    private final Map<String, Map<Expression, String>> names = new HashMap<>();
    private final SortedMap<String, Block> declared = new TreeMap<>();

    Skeleton(Family family) {
        this.family = family;
    }

    void use(Type type, Block used) {
        List<String> lineage = type.lineage();
        for (int i = 0; i < lineage.size(); i++) {
            String parent = i + 1 < lineage.size() ? lineage.get(i + 1) : "";
            String known = parents.put(lineage.get(i), parent);
            if (known != null && !known.equals(parent)) {
                throw new IllegalArgumentException(family.label() + " " + lineage.get(i) + " has two lineages");
            }
            derivedFrom.add(parent);
        }
        members.computeIfAbsent(type.name(), first -> new LinkedHashMap<>()).putIfAbsent(used.map(), used);
    }

    /** Comes after the last use. */
    void declare() {
        parents.forEach((name, parent) ->
                declared.put(name, new Block().put("derived_from", parent.isEmpty() ? null : parent)));
        members.forEach((leaf, variants) -> {
            Map<Expression, String> named = new HashMap<>();
            names.put(leaf, named);
            variants.forEach((key, used) -> {
                String name = leaf;
                if (!used.isEmpty() && (variants.size() > 1 || derivedFrom.contains(leaf))) {
                    for (int number = named.size() + 1; declared.containsKey(name); number++) {
                        name = leaf + "." + number;
                    }
                    Block marker = new Block().put(Types.ANONYMOUS, new Value.Bool(true));
                    declared.put(name, new Block().put("derived_from", leaf).section("metadata", marker));
                }
                declaration(name).putAll(used);
                named.put(key, name);
            });
        });
    }

    /** The type to write for a template. */
    String name(Type type, Block used) {
        return requireNonNull(requireNonNull(names.get(type.name())).get(used.map()));
    }

    Block declaration(String name) {
        return requireNonNull(declared.get(name));
    }

    void writeTo(Block file) {
        file.section(family.section(), Block.ordered(declared, Block::map));
    }
}
