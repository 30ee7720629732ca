package dev.tutti.cli.print;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tutti.client.deployment.Proposal;
import dev.tutti.client.placement.Allotment;
import dev.tutti.client.placement.Outlook;
import dev.tutti.client.policy.Finding;
import dev.tutti.planner.split.Change;
import dev.tutti.planner.split.Strategy;
import dev.tutti.server.git.Preview;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans as a comment on a pull request. Whatever users have written is in code spans, where nothing is a mention, a
 * link or HTML, and there is no table for it to break.
 */
public final class PlanMarkdown {
    /** GitHub takes 65,536 characters. */
    private static final int MOST_BYTES = 60_000;

    /** Leaves room for the sections that follow. */
    private static final int MOST_BYTES_EACH = 14_000;

    private static final int LONGEST_TEXT = 300;
    private static final int MOST_DIFFERENCES = 12;

    private final List<Preview.Item> items;
    private final boolean withValues;
    private final List<String> lines = new ArrayList<>();
    private int room = MOST_BYTES;

    private PlanMarkdown(List<Preview.Item> items, boolean withValues) {
        this.items = items;
        this.withValues = withValues;
    }

    /** Values are left out unless they are asked for, since an input may be a password that no reader of the comment has. */
    public static List<String> of(Preview preview, boolean withValues) {
        var page = new PlanMarkdown(preview.items(), withValues);
        page.write(preview.commit());
        return page.lines;
    }

    private void write(String commit) {
        List<String> deletions = each(proposal -> proposal.deletions().stream()
                .map(change -> code(change.node()) + " on " + code(change.agent()) + reason(change)));
        List<String> disclosures = disclosures(true);
        long changing = items.stream()
                .map(Preview.Item::proposal)
                .filter(each -> each != null && each.isNew())
                .count();
        lines.add("## Tutti plan" + (commit.isEmpty() ? "" : " for " + code("%.10s".formatted(commit))));
        lines.add("");
        lines.add("It changes " + changing + " of "
                + Texts.count(
                        items.stream().filter(item -> !item.id().isEmpty()).count(), "deployment") + "."
                + (deletions.isEmpty() ? "" : " **It deletes " + Texts.count(deletions.size(), "node") + ".**")
                + (disclosures.isEmpty() ? "" : " **Values cross between organisations.**"));
        section(
                ":x: This would be refused",
                items.stream()
                        .flatMap(item -> item.problems().stream().map(problem -> prefix(item) + code(problem)))
                        .toList(),
                MOST_BYTES_EACH / 2);
        section(":warning: Deleted, which cannot be undone", deletions, MOST_BYTES_EACH);
        section(":warning: Disclosed to another organisation", disclosures, MOST_BYTES_EACH);
        section(
                "Approvals that the policies demand",
                each(proposal -> proposal.findings().stream()
                        .filter(finding -> finding.effect() == Finding.Effect.APPROVAL)
                        .map(finding -> code(finding.toString()))),
                MOST_BYTES_EACH / 4);
        section(
                "Warnings",
                each(proposal -> Stream.of(proposal.caveat())
                        .filter(text -> !text.isEmpty())
                        .map(PlanMarkdown::code)),
                MOST_BYTES_EACH / 8);
        section(
                "Where it would run now",
                items.stream()
                        .flatMap(item -> places(item.outlook()).map(text -> prefix(item) + text))
                        .toList(),
                MOST_BYTES_EACH / 4);
        section(
                "Overrides, which hold in place of the model's values",
                each(proposal -> proposal.details().devices().overrides().all().stream()
                        .map(override -> code(withValues ? override.toString() : override.title()))),
                MOST_BYTES_EACH / 8);
        section("Changes", items.stream().flatMap(this::changes).toList(), room - MOST_BYTES_EACH / 4);
        section("Shared between the agents of one organisation", disclosures(false), room);
    }

    /** No prices and no figures: those are facts of gateways, which are not for every reader of the comment. */
    private static Stream<String> places(Outlook outlook) {
        return Stream.of(
                        outlook.matches().stream()
                                .map(each -> code(each.group()) + " with " + code(each.selector()) + " matches "
                                        + each.matching().size() + " of "
                                        + Texts.count(each.known(), "known instance")),
                        outlook.multiplied().stream()
                                .map(agents ->
                                        "the count of " + code(agents.get(0).group()) + PlacementText.inAll(agents)),
                        outlook.placements().stream()
                                .sorted(Comparator.comparing(Allotment::isSettled))
                                .map(each -> code(each.subject()) + holders(each)))
                .flatMap(Function.identity());
    }

    private static String holders(Allotment allotment) {
        if (allotment.entries().isEmpty()) {
            return " has no forecast, since no instance tells its facts";
        }
        return allotment.shortfall().isEmpty()
                ? " would be held by " + code(String.join(", ", allotment.holders()))
                : " **would fall short**: " + code(allotment.shortfall());
    }

    private List<String> disclosures(boolean crossing) {
        return each(proposal -> proposal.disclosures().stream()
                .filter(disclosure -> proposal.isNew() && disclosure.crossesOrganisations() == crossing)
                .map(disclosure -> code(disclosure.to()) + " learns " + code(disclosure.value())));
    }

    private Stream<String> changes(Preview.Item item) {
        Proposal proposal = item.proposal();
        if (proposal == null || !proposal.isNew()) {
            return Stream.empty();
        }
        Strategy strategy = proposal.details().strategy();
        String heading = "- " + code(item.id()) + ", revision " + proposal.revision() + ": "
                + proposal.history().current().summary()
                + (strategy == Strategy.DEFAULT ? "" : "; strategy " + code(strategy.word()));
        return Stream.concat(
                Stream.of(heading),
                proposal.changes().stream()
                        .filter(change -> change.action() != Change.Action.UNCHANGED
                                || !change.differences().isEmpty()
                                || !change.reason().isEmpty())
                        .map(change -> "  - **" + change.action() + "** " + code(change.node()) + " on "
                                + code(change.agent()) + reason(change) + differences(change)));
    }

    private String differences(Change change) {
        int more = change.differences().size() - MOST_DIFFERENCES;
        return change.differences().isEmpty()
                ? ""
                : change.differences().stream()
                        .limit(MOST_DIFFERENCES)
                        .map(each -> code(each.name())
                                + (withValues ? " from " + valueOf(each.from()) + " to " + valueOf(each.to()) : ""))
                        .collect(joining(", ", ": ", more > 0 ? " and " + more + " more" : ""));
    }

    private List<String> each(Function<Proposal, Stream<String>> facts) {
        return items.stream()
                .flatMap(item -> Stream.ofNullable(item.proposal())
                        .flatMap(facts)
                        .distinct()
                        .map(fact -> prefix(item) + fact))
                .toList();
    }

    private void section(String heading, List<String> entries, int mostBytes) {
        if (entries.isEmpty()) {
            return;
        }
        lines.addAll(List.of("", "### " + heading, ""));
        int left = mostBytes;
        for (int at = 0; at < entries.size(); at++) {
            int bytes = entries.get(at).getBytes(UTF_8).length + 1;
            if (bytes > left) {
                lines.add("- **and " + (entries.size() - at) + " more**, which `tutti plan` lists without `--format`");
                break;
            }
            lines.add(entries.get(at));
            left -= bytes;
            room -= bytes;
        }
    }

    private static String prefix(Preview.Item item) {
        return item.id().isEmpty() ? "- " : "- " + code(item.id()) + ": ";
    }

    private static String reason(Change change) {
        return change.reason().isEmpty() ? "" : " (" + code(change.reason()) + ")";
    }

    private static String valueOf(@Nullable String value) {
        return value == null ? "none" : code(value);
    }

    /** A span ends only at a run of as many backticks as began it. So the text is left with single ones. */
    static String code(String text) {
        String plain = (text.length() > LONGEST_TEXT ? text.substring(0, LONGEST_TEXT) + "..." : text)
                .replaceAll("[\\p{C}\\p{Zl}\\p{Zp}]", "?")
                .replaceAll("`(?=`)", "` ");
        return plain.contains("`") || plain.isEmpty() ? "`` " + plain + " ``" : "`" + plain + "`";
    }
}
