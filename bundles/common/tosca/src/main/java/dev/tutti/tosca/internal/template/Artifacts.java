package dev.tutti.tosca.internal.template;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.grammar.Keynames;
import dev.tutti.tosca.internal.load.Library;
import dev.tutti.tosca.internal.types.Property;
import dev.tutti.tosca.internal.types.Schema;
import dev.tutti.tosca.internal.types.TypeDefinition;
import dev.tutti.tosca.internal.types.Types;
import dev.tutti.tosca.internal.values.Typing;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Source;
import dev.tutti.tosca.model.Artifact;
import dev.tutti.tosca.model.Expression;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads artifact definitions (TOSCA 2.0 section 12.2; Simple Profile 1.3 section 3.6.7). */
final class Artifacts {
    private static final String CONTAINER = "tosca.nodes.Container.Application";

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
        return defined(definitionOf(entity, written));
    }

    /** Simple Profile 1.3 section 5.8.4.3: with no create of its own, a container is made from its one image. */
    @Nullable
    Element onlyImageOf(Entity entity) {
        if (!entity.type.type().isA(CONTAINER)) {
            return null;
        }
        List<Element> images = entity.artifacts.values().stream()
                .filter(definition -> defined(definition).isImage())
                .toList();
        if (images.size() > 1) {
            images.get(1).key().problem(entity + " has several images; name one as the implementation of create");
        }
        return images.isEmpty() ? null : images.get(0);
    }

    /** Null unless the implementation comes from a repository that has a credential. */
    @Nullable
    Expression credential(Entity entity, Element written, Typing typing) {
        Element definition = definitionOf(entity, written);
        if (!definition.has("repository")) {
            return null;
        }
        Element credential = new Repository(definition, library).credential();
        if (!credential.exists()) {
            return null;
        }
        Schema schema = Schema.of(types.lookUp(Family.DATA, credential.source(), "tosca.datatypes.Credential"));
        return typing.value(new Property(credential, schema, true, credential, false), credential, "credential");
    }

    private static Element definitionOf(Entity entity, Element written) {
        Element named =
                written.isScalar() ? entity.artifacts.get(written.scalar().text()) : null;
        return named != null ? named : written;
    }

    private Artifact defined(Element definition) {
        return read.computeIfAbsent(definition, first -> {
            Keynames.ARTIFACT.checkIfLong(definition);
            Element named = definition.getOrSelf("file");
            String file = named.string();
            TypeDefinition declared =
                    definition.has("type") ? types.find(Family.ARTIFACT, definition.get("type")) : null;
            if (file != null && declared != null && declared.type().isA(Artifact.IMAGE)) {
                if (definition.has("checksum")) {
                    definition.get("checksum").key().problem("an image takes no checksum; name it as name@sha256:...");
                }
                return new Artifact(
                        declared.type(), new Repository(definition, library).locate(file, named), named.position());
            } else if (definition.has("repository")) {
                definition
                        .get("repository")
                        .key()
                        .unsupported("repository in an artifact that is no container image", "give its https:// URL");
            }
            String checksum = ArtifactSource.checksum(definition);
            String url = file != null && file.contains("://") ? file : null;
            String path = url != null
                    ? checksum + "/" + ArtifactSource.nameIn(url, named, definition)
                    : (file == null || definition.has("repository")) ? "" : library.artifactPath(named, file);
            TypeDefinition type = definition.has("type") ? declared : byExtension(named, path);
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
