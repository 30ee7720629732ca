package dev.tutti.planner.bid;

import dev.tutti.planner.split.Split;
import dev.tutti.planner.unit.ConditionalGroup;
import dev.tutti.planner.unit.Terms;
import java.util.ArrayList;
import java.util.List;

/** A {@link Lot}, as operators keep it in a deployment's record. */
public record Tender(String agent, String group, int count, List<String> selectors, Needs needs) {
    public static List<Tender> in(Split split) {
        List<Tender> all = new ArrayList<>();
        split.subgraphs().forEach((agent, subgraph) -> {
            for (Lot lot : Terms.lotsOf(subgraph.topology(), subgraph.lineage())) {
                List<String> selectors = lot.groups().stream()
                        .map(ConditionalGroup::selector)
                        .filter(selector -> !selector.isEmpty())
                        .toList();
                all.add(new Tender(agent, lot.name(), lot.count(), selectors, lot.needs()));
            }
        });
        return all;
    }
}
