package dev.tutti.cli.print;

import static java.util.stream.Collectors.joining;

import dev.tutti.client.summary.Shapes;
import dev.tutti.governance.audit.Entry;
import dev.tutti.governance.audit.Findings;
import dev.tutti.protocol.document.Event;
import dev.tutti.protocol.document.Revision;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The audit trail as lines. */
public final class AuditText {
    private static final int SHORT_COMMIT = 10;

    private AuditText() {}

    public static List<String> entries(Findings found) {
        return Texts.table(
                found.entries().stream().map(AuditText::row).toList(),
                "time",
                "where",
                "by",
                "deployment",
                "rev",
                "commit",
                "result",
                "what");
    }

    private static Map<String, @Nullable Object> row(Entry entry) {
        Event event = entry.event();
        String commit = event.fact(Event.COMMIT);
        String exitCode = event.fact(Event.EXIT_CODE);
        Map<String, @Nullable Object> row = Shapes.object(
                "time", Instant.ofEpochMilli(event.time()).truncatedTo(ChronoUnit.SECONDS),
                "where", entry.chain().writer(),
                "by", event.fact(Event.BY),
                "deployment", event.deployment(),
                "rev", event.revision() == 0 ? "" : Revision.numberOf(event.revision()),
                "commit", commit.substring(0, Math.min(commit.length(), SHORT_COMMIT)),
                "result", event.fact(Event.RESULT) + (exitCode.isEmpty() ? "" : " (" + exitCode + ")"),
                "what", what(entry));
        row.replaceAll((column, text) -> oneLine(text));
        return row;
    }

    private static String what(Entry entry) {
        Event event = entry.event();
        List<String> parts =
                new ArrayList<>(List.of(Stream.of(event.act(), event.subject(), event.fact(Event.OPERATION))
                        .filter(word -> !word.isEmpty())
                        .collect(joining(" "))));
        if (!event.fact(Event.APPROVERS).isEmpty()) {
            parts.add("approved by " + event.fact(Event.APPROVERS));
        }
        entry.details().forEach((name, text) -> parts.add(name + " " + text));
        return String.join("; ", parts);
    }

    /** The notes, then the flaws or that there is none. */
    public static List<String> verdict(Findings found) {
        List<String> lines = new ArrayList<>();
        found.notes().forEach(note -> lines.add("note: " + oneLine(note)));
        found.flaws().forEach(flaw -> lines.add(oneLine(flaw)));
        String extent = Texts.count(
                        found.chains().stream()
                                .mapToLong(Findings.Extent::segments)
                                .sum(),
                        "segment") + " in " + Texts.count(found.chains().size(), "chain");
        lines.add(
                found.isSound()
                        ? "Verified " + extent + "."
                        : "NOT verified: " + Texts.count(found.flaws().size(), "flaw") + " among " + extent + ".");
        return lines;
    }

    /** A writer must not be able to make up a line of another's. */
    private static String oneLine(@Nullable Object text) {
        return String.valueOf(text).replaceAll("[\\p{C}\\u2028\\u2029]", "?");
    }
}
