package dev.tutti.client.kubeedge;

import dev.tutti.tosca.Yaml;
import dev.tutti.tosca.model.Position;
import dev.tutti.tosca.model.Problem;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What is not carried over. What a thousand devices have in common is told once. */
final class Losses {
    private record Loss(Position first, int count) {}

    private final Map<String, Loss> byMessage = new LinkedHashMap<>();

    void add(Yaml at, String message) {
        add(at.position(), message);
    }

    void add(Position at, String message) {
        byMessage.merge(message, new Loss(at, 1), (known, next) -> new Loss(known.first(), known.count() + 1));
    }

    /** Notes each key of a map but these. Its value is not shown, since it may be a password. */
    void addKeysBut(Yaml map, Collection<String> carried) {
        for (Yaml entry : map.entries()) {
            if (!carried.contains(entry.name()) && says(entry)) {
                add(entry.key(), entry.name() + " is left out: " + reasonFor(entry.name()));
            }
        }
    }

    /** The API server fills in empty maps. */
    static boolean says(Yaml entry) {
        return entry.isMap() ? entry.entries().stream().anyMatch(Losses::says) : !entry.isEmpty();
    }

    private static String reasonFor(String key) {
        return switch (key) {
            case "protocolConfigData", "propertyVisitors", "visitors" ->
                "only a Device's go into its details; copy it there";
            case "reported", "observedDesired" -> "a device reports its values anew";
            case "reportCycle", "reportToCloud", "stateReport" ->
                "the mapper sets its own pace, and the gateway passes on the latest of every value";
            case "pushMethod", "data" -> "a gateway sends readings to no database; have a node read them";
            case "methods" -> "use `tutti twin set`, or a workflow";
            default -> "it has no meaning here; check its spelling and its indentation";
        };
    }

    List<Problem> all() {
        return byMessage.entrySet().stream()
                .map(each -> new Problem(
                        each.getValue().first(),
                        each.getKey()
                                + (each.getValue().count() == 1
                                        ? ""
                                        : " (" + each.getValue().count() + " times)")))
                .toList();
    }
}
