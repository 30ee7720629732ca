package dev.tutti.cli.print;

import static java.util.stream.Collectors.joining;

import dev.tutti.client.deployment.Matches;
import dev.tutti.client.session.Inventory;
import dev.tutti.client.summary.Shapes;
import dev.tutti.identity.Address;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Labels;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Instances and their facts as lines. */
public final class InventoryText {
    private static final int MOST_NAMED = 10;

    private InventoryText() {}

    public static List<String> of(List<Inventory.Item> items) {
        List<String> lines = new ArrayList<>(Texts.table(
                items.stream().map(InventoryText::row).toList(),
                "name",
                "instance",
                "state",
                "age",
                "arch",
                "cores",
                "load",
                "memory",
                "disk",
                "runtime",
                "labels"));
        items.stream()
                .filter(item -> !item.trouble().isEmpty())
                .forEach(item -> lines.add(item.instance() + ": " + item.trouble()));
        return lines;
    }

    private static Map<String, @Nullable Object> row(Inventory.Item item) {
        Map<String, String> facts = new TreeMap<>(item.facts());
        // A gateway has chosen them, and must not forge a row.
        facts.replaceAll((name, value) -> value.replaceAll("\\p{Cc}", " "));
        return Shapes.object(
                "name", item.instance().address(),
                "instance", item.instance().name(),
                "state", item.online() ? "online" : "offline",
                "age", age(item.age()),
                "arch", facts.get("arch"),
                "cores", facts.get("cores"),
                "load", facts.get("load"),
                "memory", share(facts.get("memory.free"), facts.get("memory.total")),
                "disk",
                        share(facts.get("disk.free"), facts.get("disk.size")) + " "
                                + facts.getOrDefault("disk.kind", ""),
                "runtime", facts.get("runtime.version"),
                "labels",
                        facts.entrySet().stream()
                                .filter(fact -> !Labels.isReserved(fact.getKey()))
                                .map(fact -> fact.toString().replaceAll("\\p{Cc}", " "))
                                .collect(joining(" ")));
    }

    private static String share(@Nullable String free, @Nullable String all) {
        return all == null ? "" : Objects.toString(free, "?") + "/" + all;
    }

    private static String age(Inventory.@Nullable Age age) {
        if (age == null) {
            return "?";
        }
        Duration span = age.span();
        return (age.certain() ? "" : "~")
                + (span.toDays() > 1
                        ? span.toDays() + "d"
                        : span.toHours() > 1
                                ? span.toHours() + "h"
                                : span.toMinutes() > 1 ? span.toMinutes() + "m" : span.toSeconds() + "s");
    }

    /** For a plan. */
    public static List<String> matches(List<Matches> all) {
        List<String> lines = new ArrayList<>(all.isEmpty() ? List.of() : List.of("\nWho matches now:"));
        for (Matches each : all) {
            List<String> names = each.matching().stream()
                    .limit(MOST_NAMED)
                    .map(Instance::toString)
                    .toList();
            lines.add("  %s, %s: %s"
                    .formatted(
                            each.group(),
                            each.selector(),
                            names.isEmpty()
                                    ? "no instance of " + each.known()
                                    : "%d of %d: %s%s"
                                            .formatted(
                                                    each.matching().size(),
                                                    each.known(),
                                                    String.join(", ", names),
                                                    each.matching().size() > MOST_NAMED ? ", ..." : "")));
            if (!each.undisclosed().isEmpty()) {
                lines.add("    not known of "
                        + each.undisclosed().stream()
                                .limit(MOST_NAMED)
                                .map(Address::toString)
                                .collect(joining(", ")) + (each.undisclosed().size() > MOST_NAMED ? ", ..." : "")
                        + ", of which no instance tells you its facts");
            }
        }
        return lines;
    }
}
