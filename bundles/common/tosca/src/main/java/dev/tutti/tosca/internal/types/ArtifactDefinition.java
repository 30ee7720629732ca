package dev.tutti.tosca.internal.types;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.grammar.Keynames;
import dev.tutti.tosca.internal.yaml.Element;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An artifact as it is written (TOSCA 2.0 section 12.2; Simple Profile 1.3 section 3.6.7).
 *
 * @param file null once a problem says why there is none
 * @param type null unless it is declared
 * @param repository its definition, which does not exist unless the artifact names one
 */
public record ArtifactDefinition(
        @Nullable String file, @Nullable TypeDefinition type, Element repository) {
    public static ArtifactDefinition read(Element definition, Types types) {
        Keynames.ARTIFACT.checkIfLong(definition);
        boolean needsType =
                definition.isMap() && definition.isTosca2() && !types.library().isFlattened();
        Stream.of("artifact_version", "checksum_algorithm", "deploy_path")
                .map(definition::get)
                .filter(each -> each.exists() && (each.isTosca2() || !each.isScalar()))
                .forEach(Element::string);
        if (definition.has("checksum") && !definition.has("checksum_algorithm")) {
            definition
                    .get("checksum")
                    .key()
                    .problem("this checksum names no algorithm; add checksum_algorithm: SHA-256");
        }
        return new ArtifactDefinition(
                definition.getOrSelf("file").string(),
                definition.has("type") || needsType ? types.find(Family.ARTIFACT, definition.get("type")) : null,
                types.library().repository(definition.get("repository")));
    }
}
