package dev.tutti.tosca.internal.template;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.load.Declaration;
import dev.tutti.tosca.internal.types.Features;
import dev.tutti.tosca.internal.types.RequirementDefinition;
import dev.tutti.tosca.internal.types.TypeDefinition;
import dev.tutti.tosca.internal.types.Types;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.model.Artifact;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The artifacts of types, which are otherwise read only for a node or relationship that is of them. */
public final class DeclaredArtifacts {
    private DeclaredArtifacts() {}

    public static List<Artifact> in(Blueprint blueprint) {
        var artifacts = new Artifacts(blueprint.library(), blueprint.types());
        return featuresIn(blueprint).stream()
                .flatMap(each -> Stream.concat(each.artifacts().values().stream(), implementationsIn(each)))
                .map(artifacts::defined)
                .distinct()
                .toList();
    }

    private static List<Features> featuresIn(Blueprint blueprint) {
        Types types = blueprint.types();
        List<Features> all = new ArrayList<>();
        for (Declaration declaration : blueprint.library().declarations()) {
            if (declaration.family() == Family.NODE || declaration.family() == Family.RELATIONSHIP) {
                Features features = types.define(declaration).features();
                all.add(features);
                for (RequirementDefinition requirement : features.requirements().values()) {
                    TypeDefinition relationship = requirement.relationship();
                    if (relationship != null) {
                        all.add(requirement.features(relationship, types));
                    }
                }
            }
        }
        return all;
    }

    private static Stream<Element> implementationsIn(Features features) {
        return features.interfaces().values().stream()
                .flatMap(each -> each.members().values().stream())
                .flatMap(operation -> Stream.concat(
                        Stream.ofNullable(operation.primary()),
                        operation.setting("dependencies").map(Element::items).orElse(List.of()).stream()))
                .filter(written -> !written.isScalar() || !namesAnArtifact(written.text(), features));
    }

    /** A mere word may stand for one that a derived type or a template is to bring. */
    private static boolean namesAnArtifact(String written, Features features) {
        return features.artifacts().containsKey(written) || written.matches("[^./]+");
    }
}
