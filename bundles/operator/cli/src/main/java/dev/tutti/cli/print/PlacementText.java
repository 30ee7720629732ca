package dev.tutti.cli.print;

import dev.tutti.client.placement.Allotment;
import dev.tutti.client.placement.Outlook;
import dev.tutti.planner.bid.Showing.Part;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Placements as lines. */
public final class PlacementText {
    private static final int MOST_OF_A_KIND = 5;

    private PlacementText() {}

    /** Those with no count are worth a word only if an instance refuses. */
    static List<String> of(List<Allotment> all) {
        List<String> lines = new ArrayList<>();
        all.stream().filter(each -> each.count() > 0 || !each.isSettled()).forEach(each -> add(each, false, lines));
        return lines;
    }

    static List<String> forecast(Outlook outlook) {
        List<String> lines = new ArrayList<>();
        outlook.placements().forEach(each -> add(each, true, lines));
        outlook.multiplied()
                .forEach(agents -> lines.add("\nThe count of " + agents.get(0).group() + inAll(agents)));
        return lines;
    }

    /** Follows the name of a group that has these agents. */
    static String inAll(List<Allotment> agents) {
        return " holds for each of its %d agents: %d instances in all"
                .formatted(agents.size(), agents.size() * agents.get(0).count());
    }

    static Stream<String> shortfalls(List<Allotment> all) {
        return all.stream()
                .filter(each -> !each.shortfall().isEmpty())
                .map(each -> each.subject() + ": " + each.shortfall());
    }

    private static void add(Allotment allotment, boolean forecast, List<String> lines) {
        lines.add("");
        String needs = allotment.needs().isEmpty() ? "" : ", each with " + allotment.needs();
        lines.add((forecast ? "Forecast for " : "Placement of ") + allotment.subject() + ": "
                + (allotment.count() == 0 ? "all instances" : Texts.count(allotment.count(), "instance")) + needs);
        if (forecast && allotment.entries().isEmpty()) {
            lines.add("  none can be made, since no instance tells these operators its facts");
            return;
        }
        List<List<String>> rows = new ArrayList<>();
        for (Part part : Part.values()) {
            List<Allotment.Entry> alike = allotment.entries().stream()
                    .filter(each -> each.part() == part)
                    .toList();
            alike.stream().limit(MOST_OF_A_KIND).forEach(each -> rows.add(row(allotment, each, forecast)));
            if (alike.size() > MOST_OF_A_KIND) {
                rows.add(List.of("", (alike.size() - MOST_OF_A_KIND) + " more", word(part, forecast), ""));
            }
        }
        lines.addAll(Texts.aligned(rows));
        if (!allotment.coordinator().isEmpty()) {
            boolean lost = allotment.entries().stream()
                    .anyMatch(each -> each.instance().equals(allotment.coordinator()) && !each.online());
            lines.add("  coordinator " + name(allotment, allotment.coordinator()) + ", term " + allotment.term()
                    + (lost ? "; it is offline, and another takes over when there is something to decide" : ""));
        }
        if (!allotment.shortfall().isEmpty()) {
            lines.add("  " + allotment.shortfall());
        }
    }

    private static List<String> row(Allotment allotment, Allotment.Entry entry, boolean forecast) {
        return List.of(
                "",
                name(allotment, entry.instance()),
                word(entry.part(), forecast) + (entry.online() ? "" : " (offline)"),
                Terminal.harmless(entry.why()));
    }

    private static String name(Allotment allotment, String instance) {
        return allotment.agent().name() + "/" + instance;
    }

    private static String word(Part part, boolean forecast) {
        return switch (part) {
            case HOLDS -> forecast ? "would hold" : "holds";
            case SURPLUS -> forecast ? "would stop" : "is to stop";
            case BIDS -> "undecided";
            case SPARE -> "spare";
            case REFUSES -> forecast ? "would refuse" : "refuses";
            case UNMATCHED -> "does not match";
        };
    }
}
