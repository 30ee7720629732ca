package dev.tutti.tosca.internal.template;

import static java.util.Objects.requireNonNull;

import dev.tutti.tosca.internal.load.Library;
import dev.tutti.tosca.internal.load.Location;
import dev.tutti.tosca.internal.load.Shelf;
import dev.tutti.tosca.internal.types.TypeDefinition;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Problems;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Problem;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The service templates that can take the place of a node. One is read only once a node of its type calls for it. */
public final class Catalogue {
    /** Reads a file with all that it imports, and tells these problems what is wrong. */
    public interface Loader {
        Library load(Location file, Problems problems) throws IOException;
    }

    private record Loaded(
            Shelf.Entry entry, Problems problems, @Nullable Blueprint blueprint) {}

    private record Wish(TypeDefinition type, boolean asked) {}

    private final Shelf shelf;
    private final Loader loader;
    private final Problems problems;
    private final Map<Shelf.Entry, Loaded> loaded = new HashMap<>();
    private final Map<Element, Loaded> byTemplate = new HashMap<>();
    private final Map<Wish, List<Blueprint>> fitting = new HashMap<>();
    private final Map<Shelf.Entry, Loaded> used = new LinkedHashMap<>();

    public Catalogue(Shelf shelf, Loader loader, Problems problems) {
        this.shelf = shelf;
        this.loader = loader;
        this.problems = problems;
    }

    /**
     * Those for the nearest type first, and among them those with a filter. Unless a directive has asked for it, only
     * one that the model names will do, and only for the very type.
     */
    List<Blueprint> templatesFor(Entity node, boolean asked) throws IOException {
        Wish wish = new Wish(node.type, asked);
        if (!fitting.containsKey(wish)) {
            Function<Blueprint, Integer> distance = each -> Names.distance(
                    node.type.type(),
                    requireNonNull(each.mappings()).type().type().name());
            fitting.put(
                    wish,
                    candidates(node, asked).stream()
                            .map(Loaded::blueprint)
                            .filter(each -> each != null && each.mappings() != null)
                            .map(Objects::requireNonNull)
                            .filter(each -> asked ? distance.apply(each) >= 0 : distance.apply(each) == 0)
                            .sorted(Comparator.comparing(distance).thenComparing(Catalogue::takesAny))
                            .toList());
        }
        return fitting.get(wish);
    }

    private static boolean takesAny(Blueprint blueprint) {
        Mappings mappings = requireNonNull(blueprint.mappings());
        return !mappings.section().has("substitution_filter")
                && mappings.values().fixed().isEmpty();
    }

    private List<Loaded> candidates(Entity node, boolean asked) throws IOException {
        List<Loaded> candidates = new ArrayList<>();
        for (Shelf.Entry entry : asked ? shelf.all() : shelf.named()) {
            if (Names.isCalled(node.type.type(), Names.bare(entry.nodeType()))) {
                if (!loaded.containsKey(entry)) {
                    loaded.put(entry, load(entry));
                }
                candidates.add(loaded.get(entry));
            }
        }
        return candidates;
    }

    private Loaded load(Shelf.Entry entry) throws IOException {
        Problems own = new Problems();
        Library library = loader.load(entry.file(), own);
        Blueprint blueprint = library.main().exists() ? Blueprint.of(library) : null;
        Loaded read = new Loaded(entry, own, blueprint);
        if (blueprint != null) {
            byTemplate.put(blueprint.template(), read);
        }
        return read;
    }

    void use(Blueprint blueprint) {
        Loaded read = requireNonNull(byTemplate.get(blueprint.template()));
        used.put(read.entry(), read);
    }

    /** Where none fits a node, it may be because one is beyond use. */
    void explain(Entity node) throws IOException {
        candidates(node, true).stream()
                .filter(each -> each.blueprint() == null || each.blueprint().mappings() == null)
                .forEach(each -> used.put(each.entry(), each));
    }

    /** A mistake in a file that merely lies beside the model, or on the profile path, does not make the model invalid. */
    void report() {
        for (Loaded each : used.values()) {
            each.problems()
                    .obstacles()
                    .forEach(obstacle -> problems.addObstacle(obstacle.position(), obstacle.message()));
            try {
                each.problems().throwIfAny();
            } catch (InvalidModelException e) {
                for (Problem problem : e.problems()) {
                    if (each.entry().belongs()) {
                        problems.add(problem.position(), problem.message());
                    } else {
                        problems.addObstacle(problem.position(), problem.message());
                    }
                }
            }
        }
    }
}
