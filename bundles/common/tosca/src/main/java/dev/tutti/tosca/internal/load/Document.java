package dev.tutti.tosca.internal.load;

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

    /** Null for a built-in profile. */
    final @Nullable Location location;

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
        return location == null;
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
