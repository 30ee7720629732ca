package dev.tutti.tosca.internal.types;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Problems;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The keys that list which types are valid somewhere (TOSCA 2.0 sections 7.3, 8.1, 8.2, 16.1 and 16.3). */
public final class TypeLists {
    /** A policy may also target groups, and 1.x models list node types among the valid targets. */
    private static final Map<String, List<Family>> KEYS = Map.of(
            "valid_source_types", List.of(Family.NODE),
            "valid_source_node_types", List.of(Family.NODE),
            "valid_target_node_types", List.of(Family.NODE),
            "valid_target_types", List.of(Family.CAPABILITY, Family.NODE),
            "valid_capability_types", List.of(Family.CAPABILITY),
            "valid_relationship_types", List.of(Family.RELATIONSHIP),
            "members", List.of(Family.NODE),
            "targets", List.of(Family.NODE, Family.GROUP));

    private TypeLists() {}

    /** Each name must be a type. In TOSCA 2.0 a list can only narrow that of the type which it refines. */
    public static void check(Element body, @Nullable TypeDefinition refined, Types types) {
        KEYS.forEach((key, families) -> {
            List<Element> above = refined == null || !body.isTosca2() || !body.has(key)
                    ? List.of()
                    : refined.inherited(key).items();
            for (Element named : body.get(key).items()) {
                List<TypeDefinition> meant = meant(named, families, types).toList();
                if (meant.isEmpty()) {
                    types.find(families.get(0), named);
                } else if (!above.isEmpty()
                        && above.stream()
                                .flatMap(each -> meant(each, families, types))
                                .noneMatch(allowed ->
                                        meant.stream().anyMatch(type -> type.isBroken() || type.isA(allowed)))) {
                    named.problem(named.text() + " widens the " + key + " of " + refined + "; "
                            + Problems.choices(above.stream().map(Element::text).toList()));
                }
            }
        });
    }

    private static Stream<TypeDefinition> meant(Element named, List<Family> families, Types types) {
        return families.stream()
                .map(family -> types.lookUp(family, named.source(), named.text()))
                .filter(Objects::nonNull);
    }
}
