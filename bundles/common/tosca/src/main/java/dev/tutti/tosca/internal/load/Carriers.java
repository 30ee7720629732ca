package dev.tutti.tosca.internal.load;

import static java.util.Objects.requireNonNull;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.grammar.Header;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds the artifacts that may hold profiles. Types cannot be resolved until those are known, so this goes by names
 * alone, and leaves every problem to the later phases.
 */
final class Carriers {
    private final Map<String, Element> nodeTypes = new HashMap<>();
    private final Map<Source, Location> locations = new HashMap<>();

    private Carriers(List<Document> documents) {
        for (Document document : documents) {
            if (document.location != null) {
                locations.put(document.source, document.location);
                document.types(Family.NODE).forEach(nodeTypes::putIfAbsent);
            }
        }
    }

    /** The first document is the model's entry. */
    static Set<Location> filesIn(List<Document> documents, String carrier) {
        Set<Location> files = new LinkedHashSet<>();
        if (carrier.isEmpty()) {
            return files;
        }
        var carriers = new Carriers(documents);
        Map<String, Optional<List<Element>>> lineages = new HashMap<>();
        for (Element node : Header.serviceTemplate(documents.get(0).root())
                .get("node_templates")
                .entries()) {
            lineages.computeIfAbsent(node.get("type").text(), type -> carriers.lineageUpTo(carrier, type))
                    .ifPresent(types -> Stream.concat(types.stream(), Stream.of(node))
                            .flatMap(holder -> holder.get("artifacts").entries().stream())
                            .map(carriers::locate)
                            .filter(file -> file.isFile() && !file.escapes())
                            .forEach(files::add));
        }
        return files;
    }

    /** The model's own types from the carrier down to this one, if it derives from the carrier. */
    private Optional<List<Element>> lineageUpTo(String carrier, String type) {
        List<Element> lineage = new ArrayList<>();
        for (String name = plain(type); !name.equals(carrier); ) {
            Element definition = nodeTypes.get(name);
            if (definition == null || lineage.contains(definition)) {
                return Optional.empty();
            }
            lineage.add(0, definition);
            name = plain(definition.get("derived_from").text());
        }
        return Optional.of(lineage);
    }

    private static String plain(String name) {
        return name.substring(name.lastIndexOf(':') + 1);
    }

    private Location locate(Element artifact) {
        return requireNonNull(locations.get(artifact.source()))
                .resolve(artifact.getOrSelf("file").text());
    }
}
