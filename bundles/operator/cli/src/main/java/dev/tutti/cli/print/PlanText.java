package dev.tutti.cli.print;

import dev.tutti.client.deployment.Proposal;
import dev.tutti.client.placement.Outlook;
import dev.tutti.planner.split.Change;
import dev.tutti.planner.split.Strategy;
import dev.tutti.server.git.Preview;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/** A proposal as lines. */
public final class PlanText {
    private PlanText() {}

    /** All the deployments of a commit, and then why it would be refused. */
    public static List<String> of(Preview preview) {
        List<String> lines = new ArrayList<>();
        for (Preview.Item item : preview.items()) {
            Proposal proposal = item.proposal();
            if (proposal != null) {
                lines.addAll(of(item.id(), proposal, item.outlook()));
                lines.add("");
            }
        }
        lines.add("Commit %.10s would be %s"
                .formatted(preview.commit(), preview.isAcceptable() ? "applied." : "refused:"));
        preview.problems().forEach(problem -> lines.add("  " + problem));
        return lines;
    }

    public static List<String> of(String id, Proposal proposal, Outlook outlook) {
        List<String> lines = of(id, proposal);
        lines.addAll(InventoryText.matches(outlook.matches()));
        lines.addAll(PlacementText.forecast(outlook));
        return lines;
    }

    private static List<String> of(String id, Proposal proposal) {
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
        lines.addAll(TwinText.overrides(proposal.details()));
        Map<String, Set<String>> learned = new TreeMap<>();
        for (Proposal.Disclosure each : proposal.disclosures()) {
            String mark = each.crossesOrganisations() ? " (from another organisation)" : "";
            learned.computeIfAbsent(each.to(), any -> new LinkedHashSet<>()).add(each.value() + mark);
        }
        if (proposal.isNew() && proposal.details().schedule() != null) {
            lines.add("\nRollout:");
            proposal.details().schedule().describe().forEach(pool -> lines.add("  " + pool));
        }
        Strategy strategy = proposal.details().strategy();
        if (strategy != Strategy.DEFAULT) {
            lines.add("\nStrategy: " + strategy.word());
        }
        if (!learned.isEmpty()) {
            lines.add("\nWho learns which value:");
            learned.forEach((reader, values) -> lines.add("  " + reader + ": " + String.join(", ", values)));
        }
        if (!proposal.findings().isEmpty()) {
            lines.add("\nPolicies:");
            proposal.findings().forEach(finding -> lines.add("  " + finding));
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
