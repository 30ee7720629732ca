package dev.tutti.tosca.internal.template;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.grammar.Keynames;
import dev.tutti.tosca.internal.load.Library;
import dev.tutti.tosca.internal.types.TypeDefinition;
import dev.tutti.tosca.internal.types.Types;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Source;
import dev.tutti.tosca.model.Artifact;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads artifact definitions (TOSCA 2.0 section 12.2; Simple Profile 1.3 section 3.6.7). */
final class Artifacts {
    private final Library library;
    private final Types types;

    /** All the templates of a type share its scripts. */
    private final Map<Element, Artifact> read = new HashMap<>();

    private final Map<Extension, Optional<TypeDefinition>> claimed = new HashMap<>();

    private record Extension(Source seenFrom, String name) {}

    Artifacts(Library library, Types types) {
        this.library = library;
        this.types = types;
    }

    Map<String, Artifact> of(Entity node) {
        Map<String, Artifact> artifacts = new LinkedHashMap<>();
        node.artifacts.forEach((name, definition) -> artifacts.put(name, defined(definition)));
        return Collections.unmodifiableMap(artifacts);
    }

    /** Section 11.8: the name of one of the entity's artifacts, or else a definition. */
    Artifact implementing(Entity entity, Element written) {
        Element named =
                written.isScalar() ? entity.artifacts.get(written.scalar().text()) : null;
        return defined(named != null ? named : written);
    }

    private Artifact defined(Element definition) {
        return read.computeIfAbsent(definition, first -> {
            Keynames.ARTIFACT.checkIfLong(definition);
            Element named = definition.getOrSelf("file");
            String file = named.string();
            String checksum = ArtifactSource.checksum(definition);
            String url = file != null && file.contains("://") ? file : null;
            String path = url != null
                    ? checksum + "/" + ArtifactSource.nameIn(url, named, definition)
                    : (file == null || definition.has("repository")) ? "" : library.artifactPath(named, file);
            TypeDefinition type = definition.has("type")
                    ? types.find(Family.ARTIFACT, definition.get("type"))
                    : byExtension(named, path);
            return new Artifact(type == null ? null : type.type(), path, url, checksum, named.position());
        });
    }

    private @Nullable TypeDefinition byExtension(Element at, String path) {
        int dot = path.lastIndexOf('.');
        if (dot < 0) {
            return null;
        }
        return claimed.computeIfAbsent(
                        new Extension(at.source(), path.substring(dot + 1)),
                        extension -> Optional.ofNullable(library.claiming(extension.seenFrom(), extension.name()))
                                .map(types::define))
                .orElse(null);
    }
}
