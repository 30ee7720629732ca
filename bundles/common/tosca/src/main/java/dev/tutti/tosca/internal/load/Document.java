package dev.tutti.tosca.internal.load;

import dev.tutti.tosca.Fetcher;
import dev.tutti.tosca.Profile;
import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.grammar.Header;
import dev.tutti.tosca.internal.yaml.Composer;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Problems;
import dev.tutti.tosca.internal.yaml.Source;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One TOSCA file, and what it imports. A built-in one is parsed when a type is first looked for in it. */
final class Document {
    /** An import, whose namespace is empty if it has none. */
    record Import(String namespace, Document document) {}

    final Source source;
    final List<Import> imports = new ArrayList<>();

    /** Null for a built-in profile, and for a fetched file. */
    final @Nullable Location location;

    /** Null unless it was fetched. */
    @Nullable
    URI url;

    private final Supplier<Element> parser;
    private final Map<Family, Map<String, Element>> types = new EnumMap<>(Family.class);
    private @Nullable Element root;

    private Document(Source source, @Nullable Location location, Supplier<Element> parser) {
        this.source = source;
        this.location = location;
        this.parser = parser;
    }

    static Document read(Location location, Problems problems) throws IOException {
        Source source = new Source(location.shown(), problems);
        Element root = parse(source, Files.newInputStream(location.file()));
        return new Document(source, location, () -> root);
    }

    /** Its problems leave out the URL's password and query, which may be secret. */
    static Document fetched(Fetcher.Fetched file, Problems problems) throws IOException {
        Source source = new Source(file.url().toString().replaceAll("(?<=//)[^/]*@|[?#].*", ""), problems);
        Element root = parse(source, file.content());
        Document document = new Document(source, null, () -> root);
        document.url = file.url();
        return document;
    }

    static Document builtIn(String name, Profile.File file, Problems problems) {
        Source source = new Source(name, problems);
        return new Document(source, null, () -> {
            try {
                return parse(source, file.open());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private static Element parse(Source source, InputStream in) throws IOException {
        source.expectTosca();
        return Composer.compose(source, in).filter(Header::check).orElse(Element.nothing(source));
    }

    boolean isBuiltIn() {
        return location == null && url == null;
    }

    Element root() {
        if (root == null) {
            root = parser.get();
        }
        return root;
    }

    Map<String, Element> types(Family family) {
        return types.computeIfAbsent(family, absent -> {
            Map<String, Element> named = new LinkedHashMap<>();
            root().get(family.section()).entries().forEach(type -> named.put(type.name(), type));
            return named;
        });
    }

    /** The definition of a repository or function, which have namespaces as types do (section 6.8.4). It need not exist. */
    Element definition(String section, String name) {
        List<Document> visible = merged();
        String rest = name;
        while (true) {
            for (Document document : visible) {
                if (!document.isBuiltIn() && document.root().get(section).has(rest)) {
                    return document.root().get(section).get(rest);
                }
            }
            int colon = rest.indexOf(':');
            if (colon < 0) {
                return Element.nothing(source);
            }
            visible = importedAs(rest.substring(0, colon), visible);
            rest = rest.substring(colon + 1);
        }
    }

    /** The files that some others import under a namespace. */
    static List<Document> importedAs(String namespace, List<Document> importers) {
        return importers.stream()
                .flatMap(document -> document.imports.stream())
                .filter(each -> !namespace.isEmpty() && each.namespace().equals(namespace))
                .flatMap(each -> each.document().merged().stream())
                .distinct()
                .toList();
    }

    /** The repository that an element of this file names, here or else in the entry file. A problem says if there is none. */
    Element repository(Element named, Document entry) {
        String name = named.exists() ? named.string() : null;
        if (name == null) {
            return Element.nothing(source);
        }
        Element own = definition("repositories", name);
        // A fetched file is not to have the model's credentials used for it.
        Element found = own.exists() || url != null ? own : entry.definition("repositories", name);
        if (!found.exists()) {
            List<String> known = root().get("repositories").entries().stream()
                    .map(Element::name)
                    .toList();
            named.problem("there is no repository " + name + "; "
                    + Problems.nearestOr(name, known, "define it under repositories"));
        }
        return found;
    }

    /** This file and all that it imports into its own namespace, the nearest first. */
    List<Document> merged() {
        List<Document> merged = new ArrayList<>(List.of(this));
        Set<Document> seen = new HashSet<>(merged);
        for (int i = 0; i < merged.size(); i++) {
            for (Import each : merged.get(i).imports) {
                if (each.namespace().isEmpty() && seen.add(each.document())) {
                    merged.add(each.document());
                }
            }
        }
        return merged;
    }
}
