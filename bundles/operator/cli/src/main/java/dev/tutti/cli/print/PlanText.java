package dev.tutti.cli.print;

import dev.tutti.client.deployment.Proposal;
import dev.tutti.planner.split.Change;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A proposal as lines. */
public final class PlanText {
    private PlanText() {}

    public static List<String> of(String id, Proposal proposal) {
        List<String> lines = new ArrayList<>();
        lines.add(
                proposal.isNew()
                        ? id + ", revision " + proposal.revision() + ": "
                                + proposal.history().current().summary()
                        : id + ": nothing changes from revision " + proposal.revision());
        String agent = "";
        for (Change change : proposal.changes()) {
            if (!change.agent().equals(agent)) {
                agent = change.agent();
                lines.add("\n" + agent);
            }
            String warning = change.action() == Change.Action.DELETED ? " (irreversible)" : "";
            lines.add("  %-13s %s%s%s".formatted(change.action(), change.node(), warning, reason(change)));
            for (Change.Difference difference : change.differences()) {
                lines.add("      %s: %s -> %s"
                        .formatted(
                                difference.name(),
                                Objects.toString(difference.from(), "none"),
                                Objects.toString(difference.to(), "none")));
            }
        }
        Map<String, List<String>> learned = proposal.disclosures().stream()
                .collect(Collectors.groupingBy(
                        Proposal.Disclosure::to,
                        TreeMap::new,
                        Collectors.mapping(Proposal.Disclosure::value, Collectors.toList())));
        if (!learned.isEmpty()) {
            lines.add("\nWho learns which value:");
            learned.forEach((reader, values) -> lines.add("  " + reader + ": " + String.join(", ", values)));
        }
        return lines;
    }

    public static String deletion(Change change) {
        return change.node() + " on " + change.agent() + reason(change);
    }

    private static String reason(Change change) {
        return change.reason().isEmpty() ? "" : ": " + change.reason();
    }
}
