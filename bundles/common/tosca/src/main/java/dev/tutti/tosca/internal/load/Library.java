package dev.tutti.tosca.internal.load;

import static java.util.Objects.requireNonNull;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.grammar.Header;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Grammar;
import dev.tutti.tosca.internal.yaml.Source;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All the files of one model, and which type a name means in each (TOSCA 2.0 section 6.8.4). */
public final class Library {
    private record Name(Family family, String name) {}

    private record Reached(Document document, String prefix) {}

    private final Document main;
    private final Document normative;
    private final Map<Source, Document> documents = new HashMap<>();
    private final Map<Document, List<Document>> merged = new HashMap<>();
    private final Map<Element, Declaration> byBody = new HashMap<>();
    private final Map<Name, Declaration> own = new LinkedHashMap<>();
    private final Map<Location, Boolean> escaping = new HashMap<>();

    Library(List<Document> all, Document normative) {
        this.main = all.get(0);
        this.normative = normative;
        all.forEach(document -> documents.put(document.source, document));
        // Plain imports go first, so that a file which is imported both ways keeps its plain names.
        Deque<Reached> next = new ArrayDeque<>(List.of(new Reached(main, "")));
        Set<Document> seen = new HashSet<>();
        while (!next.isEmpty()) {
            Reached reached = next.remove();
            for (Document document : merged(reached.document())) {
                if (!document.isBuiltIn() && seen.add(document)) {
                    declare(document, reached.prefix());
                    document.imports.forEach(
                            each -> next.add(new Reached(each.document(), reached.prefix() + each.namespace() + ":")));
                }
            }
        }
    }

    public Element main() {
        return main.root();
    }

    public Element rootOf(Source source) {
        return document(source).root();
    }

    /** The types of the model and its imports, without the built-in ones. */
    public Collection<Declaration> declarations() {
        return own.values();
    }

    public @Nullable Declaration find(Family family, Source from, String name) {
        Document document = document(from);
        Declaration found = find(family, document, name);
        // Files written for 1.x tools count on seeing what their importer sees.
        return (found == null && from.grammar() == Grammar.SIMPLE) ? find(family, main, name) : found;
    }

    /** The first artifact type that claims a file extension, the model's own before the built-in ones. */
    public @Nullable Declaration claiming(Source from, String extension) {
        Stream<Declaration> builtIn = merged(document(from)).stream()
                .filter(Document::isBuiltIn)
                .flatMap(profile -> profile.types(Family.ARTIFACT).values().stream())
                .map(body -> builtIn(Family.ARTIFACT, body));
        return Stream.concat(own.values().stream().filter(type -> type.family() == Family.ARTIFACT), builtIn)
                .filter(type -> type.body().get("file_ext").items().stream()
                        .anyMatch(item -> item.text().equals(extension)))
                .findFirst()
                .orElse(null);
    }

    /** An artifact's path from the model's root (TOSCA 2.0 section 12.2). */
    public String artifactPath(Element at, String file) {
        Location from = document(at.source()).location;
        if (from == null) {
            return file;
        }
        Location location = from.resolve(file);
        if (!from.root().equals(requireNonNull(main.location).root())) {
            at.unsupported(
                    "an artifact of a profile from the profile path",
                    "copy the profile into the model and import its file");
        } else if (file.startsWith("/") || escaping.computeIfAbsent(location, Location::escapes)) {
            at.problem("artifact " + file + " is outside the model's folder; move it inside and give a relative path");
        } else if (location.path().isEmpty() || file.isEmpty() || file.indexOf(0) >= 0) {
            at.problem("this names no file; give the artifact's path");
        }
        return location.path();
    }

    private void declare(Document document, String prefix) {
        for (Family family : Family.values()) {
            document.types(family).forEach((name, body) -> {
                Header.checkName(body);
                Declaration declaration = new Declaration(family, prefix + name, body);
                Declaration first = own.putIfAbsent(new Name(family, prefix + name), declaration);
                byBody.put(body, first == null ? declaration : first);
                // A file may replace a type that it imports, but of two imports neither comes first.
                if (first != null && !merged(document(first.body().source())).contains(document)) {
                    body.key()
                            .problem(family.label() + " " + name + " is also defined at "
                                    + first.body().position() + "; rename one, or import its file under a namespace");
                }
            });
        }
    }

    private @Nullable Declaration find(Family family, Document from, String name) {
        List<Document> visible = merged(from);
        for (Document document : visible) {
            if (!document.isBuiltIn() && document.types(family).containsKey(name)) {
                return byBody.get(document.types(family).get(name));
            }
        }
        Declaration found = name.contains(":") ? inNamespace(family, visible, name) : null;
        if (found != null || !visible.contains(normative)) {
            return found;
        }
        // The normative types come first, so that a model which uses nothing else has no other profile parsed.
        return Stream.concat(
                        family.fullNames(name).stream()
                                .map(full -> normative.types(family).get(full)),
                        visible.stream()
                                .filter(Document::isBuiltIn)
                                .map(profile -> profile.types(family).get(name)))
                .filter(Objects::nonNull)
                .findFirst()
                .map(body -> builtIn(family, body))
                .orElse(null);
    }

    /** Each colon ends a namespace of the files that the one before it led to. */
    private @Nullable Declaration inNamespace(Family family, List<Document> visible, String name) {
        List<String> parts = List.of(name.split(":", -1));
        List<Document> reached = visible;
        for (String namespace : parts.subList(0, parts.size() - 1)) {
            reached = reached.stream()
                    .flatMap(document -> document.imports.stream())
                    .filter(each -> !namespace.isEmpty() && each.namespace().equals(namespace))
                    .flatMap(each -> merged(each.document()).stream())
                    .distinct()
                    .toList();
        }
        return reached.stream()
                .map(document -> find(family, document, parts.get(parts.size() - 1)))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** A model's own type replaces the built-in one everywhere, so that one name never has two lineages. */
    private Declaration builtIn(Family family, Element body) {
        return own.getOrDefault(new Name(family, body.name()), new Declaration(family, body.name(), body));
    }

    private Document document(Source source) {
        return requireNonNull(documents.get(source));
    }

    private List<Document> merged(Document document) {
        return merged.computeIfAbsent(document, Document::merged);
    }
}
