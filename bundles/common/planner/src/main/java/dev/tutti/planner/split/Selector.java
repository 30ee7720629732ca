package dev.tutti.planner.split;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;

/** A group of the model that has a selector. */
public record Selector(String group, String agent, String filter) {
    public static List<Selector> in(Split split) {
        List<Selector> all = new ArrayList<>();
        split.placement()
                .groups()
                .forEach((name, agent) -> GroupConditions.selectorOf(
                                requireNonNull(split.model().groups().get(name)))
                        .ifPresent(filter -> all.add(new Selector(name, agent, filter))));
        return all;
    }
}
