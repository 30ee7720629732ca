package dev.tutti.cli.print;

import dev.tutti.client.model.Comparison;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The strategies side by side. */
public final class ComparisonText {
    private ComparisonText() {}

    public static List<String> of(List<Comparison> comparisons) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("STRATEGY", "AGENT", "BYTES", "FOREIGN VALUES", "MESSAGES"));
        List<String> refusals = new ArrayList<>();
        for (Comparison each : comparisons) {
            String strategy = each.strategy().word();
            for (Comparison.Cost cost : each.costs()) {
                rows.add(Stream.of(
                                strategy,
                                cost.agent(),
                                cost.bytes(),
                                cost.values().size(),
                                cost.messages())
                        .map(Object::toString)
                        .toList());
            }
            if (!each.problems().isEmpty()) {
                refusals.add("\n" + strategy + " refuses the model:");
                each.problems().forEach(problem -> refusals.add("  " + problem));
            }
        }
        return Stream.concat(Texts.aligned(rows).stream(), refusals.stream()).toList();
    }
}
