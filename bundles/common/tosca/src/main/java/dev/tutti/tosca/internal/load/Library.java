package dev.tutti.tosca.internal.load;

import static java.util.Objects.requireNonNull;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.grammar.Header;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Grammar;
import dev.tutti.tosca.internal.yaml.Source;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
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
    /** The metadata key of a file that was written from a checked topology, and has only the outlines of types. */
    public static final String FLATTENED = "flattened";

    private record Name(Family family, String name) {}

    private record Reached(Document document, String prefix) {}

    private final Document main;
    private final Document normative;
    private final Map<Source, Document> documents = new HashMap<>();
    private final Map<Document, List<Document>> merged = new HashMap<>();
    private final Map<Element, Declaration> byBody = new HashMap<>();
    private final Map<Name, Declaration> own = new LinkedHashMap<>();
    private final Map<List<String>, Element> functionsAndRepositories = new LinkedHashMap<>();
    private final Map<Name, Declaration> standIns = new HashMap<>();
    private ArtifactFiles files;

    Library(List<Document> all, Document normative) {
        this.main = all.get(0);
        this.normative = normative;
        this.files = new ArtifactFiles(requireNonNull(main.location).root());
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

    public boolean isFlattened() {
        return main().get("metadata").has(FLATTENED);
    }

    /** Makes its artifacts' paths those of a model that it is a part of. */
    public Library partOf(Library model) {
        files = model.files;
        return this;
    }

    public ArtifactFiles files() {
        return files;
    }

    /** The functions of the model and its imports, without those within the service template. */
    public List<Element> functions() {
        return functionsAndRepositories.entrySet().stream()
                .filter(each -> each.getKey().get(0).equals("functions"))
                .map(Map.Entry::getValue)
                .toList();
    }

    /** A function's definition, which need not exist. */
    public Element function(Source from, String name) {
        return documents.getOrDefault(from, main).definition("functions", name);
    }

    /** The definition of the repository that an element names, if it exists. A problem says if there is none. */
    public Element repository(Element named) {
        return document(named.source()).repository(named, main);
    }

    /** An empty type for a name in a namespace that is a mere placeholder, since its files define no types at all. */
    public @Nullable Declaration standIn(Family family, Element named) {
        List<Document> files = named.isTosca2() && named.text().contains(":")
                ? namespaceOf(named.text(), merged(document(named.source())))
                : List.of();
        boolean placeholder = !files.isEmpty()
                && files.stream()
                        .allMatch(file -> file.root().exists()
                                && !file.isBuiltIn()
                                && Stream.of(Family.values())
                                        .allMatch(each -> file.types(each).isEmpty()));
        return !placeholder
                ? null
                : standIns.computeIfAbsent(
                        new Name(family, named.text()),
                        name -> new Declaration(family, name.name(), Element.nothing(named.source())));
    }

    /** A type with no parent that is called {@code ns.Name} extends the type Name of the profile in that namespace. */
    public @Nullable Declaration extendedBy(Declaration type) {
        String name = type.body().name();
        for (Document.Import each : document(type.body().source()).imports) {
            if (!each.namespace().isEmpty()
                    && name.startsWith(each.namespace() + ".")
                    && each.document().root().has("profile")) {
                return each.document().types(type.family()).values().stream()
                        .filter(body -> name.endsWith(
                                "." + body.name().substring(body.name().lastIndexOf('.') + 1)))
                        .findFirst()
                        .map(byBody::get)
                        .orElse(null);
            }
        }
        return null;
    }

    /** The imported files that have a service template of their own. */
    List<Location> importedServices() {
        return documents.values().stream()
                .filter(each -> each.location != null
                        && !each.equals(main)
                        && Header.serviceTemplate(each.root()).exists())
                .map(each -> requireNonNull(each.location))
                .sorted(Comparator.comparing(Location::shown))
                .toList();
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

    /** The names of the types that a file sees, in its own namespace and in those that it imports. */
    public List<String> names(Family family, Source from) {
        List<String> names = new ArrayList<>();
        for (Document document : merged(document(from))) {
            names.addAll(document.types(family).keySet());
            document.imports.stream()
                    .filter(each -> !each.namespace().isEmpty())
                    .forEach(each -> merged(each.document())
                            .forEach(file -> file.types(family)
                                    .keySet()
                                    .forEach(name -> names.add(each.namespace() + ":" + name))));
        }
        return names;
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

    /** An artifact's URL, or else its path as {@link ArtifactFiles} has it (TOSCA 2.0 section 12.2). */
    public String locate(Element at, String file, Element repository) {
        Address address = new Address(document(at.source()), file);
        if (repository.exists() && !address.hasScheme()) {
            address = new Address(
                            document(repository.source()),
                            repository.getOrSelf("url").text())
                    .within(file);
        }
        String url = address.url();
        if (url != null && url.startsWith("file:")) {
            at.problem("a fetched file cannot name a local one; give a path on its own server");
            return "";
        }
        return url != null ? url : address.from().isBuiltIn() ? file : files.add(address, at);
    }

    private void declare(Document document, String prefix) {
        for (String section : document.root().isTosca2() ? List.of("functions", "repositories") : List.<String>of()) {
            for (Element definition : document.root().get(section).entries()) {
                Element first =
                        functionsAndRepositories.putIfAbsent(List.of(section, prefix + definition.name()), definition);
                if (first != null) {
                    first.key()
                            .problem(definition.name() + " is also among the " + section + " at "
                                    + definition.position() + "; rename one, or import its file under a namespace");
                }
            }
        }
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
    private static List<Document> namespaceOf(String name, List<Document> visible) {
        List<Document> reached = visible;
        for (String namespace : name.substring(0, name.lastIndexOf(':')).split(":", -1)) {
            reached = Document.importedAs(namespace, reached);
        }
        return reached;
    }

    private @Nullable Declaration inNamespace(Family family, List<Document> visible, String name) {
        return namespaceOf(name, visible).stream()
                .map(document -> find(family, document, name.substring(name.lastIndexOf(':') + 1)))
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
