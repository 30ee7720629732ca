package dev.tutti.client.placement;

import dev.tutti.client.Operator;
import dev.tutti.client.deployment.Matches;
import dev.tutti.client.deployment.Proposal;
import dev.tutti.client.session.Inventory;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Where a proposal would run, by the facts that instances tell now. */
public record Outlook(List<Matches> matches, List<Allotment> placements) {
    public static final Outlook NONE = new Outlook(List.of(), List.of());

    /** By deployment, for those with a selector, needs or a count. The instances are asked once, and only for those. */
    public static Map<String, Outlook> of(Operator operator, Map<String, Proposal> proposals)
            throws IOException, InterruptedException {
        Map<String, Proposal> concerned = new LinkedHashMap<>(proposals);
        concerned
                .values()
                .removeIf(each ->
                        each.selectors().isEmpty() && each.details().tenders().isEmpty());
        List<Inventory.Item> inventory = concerned.isEmpty() ? List.of() : operator.inventory();
        var forecast = new Forecast(inventory);
        Map<String, Outlook> all = new LinkedHashMap<>();
        for (Map.Entry<String, Proposal> each : concerned.entrySet()) {
            all.put(
                    each.getKey(),
                    new Outlook(
                            Matches.of(operator, inventory, each.getValue()),
                            forecast.of(operator.deployment(each.getKey()), each.getValue())));
        }
        return all;
    }

    /** For each group whose count holds on several agents, since it names them by a pattern, what it gets on each. */
    public List<List<Allotment>> multiplied() {
        return placements.stream()
                .filter(each -> each.count() > 0)
                .collect(Collectors.groupingBy(Allotment::group, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .filter(agents -> agents.size() > 1)
                .toList();
    }

    /** Adds it to the JSON of its proposal. */
    public Map<String, @Nullable Object> addTo(Map<String, @Nullable Object> shape) {
        shape.put("selectors", matches.stream().map(Matches::shape).toList());
        shape.put("placements", placements.stream().map(Allotment::shape).toList());
        return shape;
    }
}
