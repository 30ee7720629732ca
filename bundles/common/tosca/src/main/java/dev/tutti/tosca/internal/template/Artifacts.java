package dev.tutti.tosca.internal.template;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.load.Library;
import dev.tutti.tosca.internal.types.ArtifactDefinition;
import dev.tutti.tosca.internal.types.Property;
import dev.tutti.tosca.internal.types.Schema;
import dev.tutti.tosca.internal.types.TypeDefinition;
import dev.tutti.tosca.internal.types.Types;
import dev.tutti.tosca.internal.values.Typing;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Source;
import dev.tutti.tosca.model.Artifact;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Value;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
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

    /** Also checks the properties of each, which may read those of the node. */
    Map<String, Artifact> of(Entity node, Typing typing) {
        node.artifacts.values().forEach(definition -> properties(definition, typing));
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

    boolean isCreatedFromAnImage(Entity entity) {
        return entity.interfaces.values().stream()
                .flatMap(each -> Stream.ofNullable(each.operations().get("create")))
                .map(create -> create.primary() != null ? create.primary() : onlyImageOf(entity))
                .anyMatch(primary ->
                        primary != null && implementing(entity, primary).isImage());
    }

    /** What an implementation hands to its executor: its properties (section 12.1), and an image's credential. */
    Map<String, Expression> inputs(Entity entity, Element written, Typing typing) {
        Element definition = definitionOf(entity, written);
        if (!definition.isMap()) {
            return Map.of();
        }
        Map<String, Expression> inputs = properties(definition, typing);
        Element credential = library.repository(definition.get("repository")).get("credential");
        if (credential.exists() && defined(definition).isImage()) {
            Schema schema = Schema.of(types.lookUp(Family.DATA, credential.source(), "tosca.datatypes.Credential"));
            inputs.put(
                    Artifact.CREDENTIAL,
                    typing.value(new Property(credential, schema, true, credential, false), credential, "credential"));
        }
        return inputs;
    }

    private Map<String, Expression> properties(Element definition, Typing typing) {
        Map<String, Expression> values = new LinkedHashMap<>();
        TypeDefinition type = definition.has("type") ? types.find(Family.ARTIFACT, definition.get("type")) : null;
        if (type != null) {
            Assignments.properties(
                            type,
                            type.features(),
                            List.of(definition),
                            typing,
                            definition,
                            "artifact " + definition.name())
                    .forEach((name, property) -> values.put(name, property.value()));
            values.values().removeIf(Value.NULL::equals);
        } else if (definition.has("properties") && !definition.has("type")) {
            definition
                    .get("properties")
                    .key()
                    .problem("an artifact with properties needs a type that defines them; add one");
        }
        return values;
    }

    private static Element definitionOf(Entity entity, Element written) {
        Element named =
                written.isScalar() ? entity.artifacts.get(written.scalar().text()) : null;
        return named != null ? named : written;
    }

    Artifact defined(Element definition) {
        return read.computeIfAbsent(definition, this::define);
    }

    private Artifact define(Element definition) {
        ArtifactDefinition written = ArtifactDefinition.read(definition, types);
        Element named = definition.getOrSelf("file");
        String file = written.file();
        TypeDefinition declared = written.type();
        if (file == null
                || (definition.has("repository") && !written.repository().exists())) {
            return new Artifact(null, "", named.position());
        } else if (declared != null && declared.type().isA(Artifact.IMAGE)) {
            if (definition.has("checksum")) {
                definition.get("checksum").key().cannotRun("an image takes no checksum; name it as name@sha256:...");
            }
            return new Artifact(
                    declared.type(), new Repository(written.repository()).locate(file, named), named.position());
        }
        String checksum = ArtifactSource.checksum(definition);
        String address = library.locate(named, file, written.repository());
        String url = null;
        String path = address;
        if (address.contains("://")) {
            String name = ArtifactSource.nameIn(address, named, definition);
            if (written.repository().has("credential")) {
                definition
                        .get("repository")
                        .cannotRun("only an image can be fetched with a repository's credential; put that in the URL");
            }
            // A URL that cannot run is not kept, so that nothing can come to fetch it.
            url = name == null || checksum == null ? null : address;
            path = url == null ? "unavailable" : checksum + "/" + name;
        } else if (!address.startsWith("../")) {
            ArtifactSource.verifyOther(
                    definition,
                    () -> library.files()
                            .rootOf(address)
                            .resolve(library.files().pathOf(address)));
        }
        TypeDefinition type = definition.has("type") ? declared : byExtension(named, path);
        return new Artifact(
                type == null ? null : type.type(), path, url, checksum, deployPath(definition), named.position());
    }

    /** TOSCA 2.0 has no such key, so a written template has it in the metadata. */
    private String deployPath(Element definition) {
        Element path = (library.isFlattened() ? definition.get("metadata") : definition).get("deploy_path");
        try {
            String name =
                    path.text().endsWith("/") ? definition.get("file").text().replaceAll("[?#].*|.*/", "") : "";
            return path.exists() ? ArtifactSource.place(path.scalar().text() + name) : "";
        } catch (EvaluationException e) {
            path.problem(String.valueOf(e.getMessage()));
            return "";
        }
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
