package dev.tutti.planner.reconcile;

import dev.tutti.planner.facts.FactKind;
import dev.tutti.planner.unit.Attribute;
import dev.tutti.planner.unit.Blueprint;
import dev.tutti.planner.unit.Expansion;
import dev.tutti.planner.unit.Unit;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What this instance is, for the attributes of a {@code tutti.nodes.Instance}.
 *
 * @param facts one that changes by itself keeps the value that the node first saw, and so restarts nothing
 * @param withheld why the deployment may not know any of it, or nothing
 */
public record Likeness(String name, Map<String, String> labels, Map<String, String> facts, String withheld) {

    /** What such a node has to do to keep in step; null if nothing, or if it is another unit. */
    @Nullable
    Move follow(Installed now) {
        Map<String, String> news = new HashMap<>();
        for (Attribute attribute : now.unit().sets().keySet()) {
            String part = now.blueprint().descriptions().get(attribute);
            if (part != null && !withheld.isEmpty()) {
                return now.state().stage() == Stage.UP ? null : new Move.Wait(withheld);
            }
            String json = part == null
                    ? now.valueOf(attribute)
                    : valueOf(part, Value.fromJson(now.valueOf(attribute))).json();
            if (!json.equals(now.valueOf(attribute))) {
                news.put(attribute.name(), json);
            }
        }
        return news.isEmpty() ? null : new Move.Become(now.state().knowing(news, Map.of()));
    }

    private Value valueOf(String part, Value before) {
        Map<String, Value> entries = new TreeMap<>();
        (part.equals("labels") ? labels : facts).forEach((key, text) -> entries.put(key, new Value.Text(text)));
        if (part.equals("facts") && before instanceof Value.Entries seen) {
            seen.entries().forEach((key, value) -> {
                if (FactKind.isChanging(key) || !facts.containsKey(key)) {
                    entries.put(key, value);
                }
            });
        }
        return part.equals("name") ? new Value.Text(name) : new Value.Entries(entries);
    }

    /** A label or fact that a unit reads and this instance lacks, in the user's words. */
    @Nullable
    String lackedBy(Unit unit, Blueprint of) {
        for (Attribute attribute : unit.reads()) {
            String part = of.descriptions().get(attribute);
            if (part == null) {
                continue;
            } else if (!withheld.isEmpty()) {
                return withheld;
            }
            for (List<Value> path : pathsInto(attribute, unit)) {
                if (!path.isEmpty() && valueOf(part, Value.NULL).child(path.get(0)) == null) {
                    return (part.equals("labels") ? "the label " : "the fact ")
                            + path.get(0).text() + ", which this instance does not have";
                }
            }
        }
        return null;
    }

    /** A change to one label is nothing to a unit that reads another. */
    static boolean differsFor(Unit unit, Attribute attribute, String read, String offered) {
        Value before = Value.fromJson(read);
        Value now = Value.fromJson(offered);
        return pathsInto(attribute, unit).stream()
                .anyMatch(path -> path.isEmpty() || !Objects.equals(before.child(path.get(0)), now.child(path.get(0))));
    }

    private static List<List<Value>> pathsInto(Attribute attribute, Unit unit) {
        return unit.steps().stream()
                .flatMap(step -> step.operation().inputs().values().stream())
                .flatMap(input -> Expansion.reads(input).stream())
                .filter(read -> read.slot().equals(attribute.slot()))
                .map(Reference.Read::path)
                .toList();
    }
}
