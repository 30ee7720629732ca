package dev.tutti.server.notice;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * One message, however much has happened.
 *
 * @param title holds no text that anyone else has written
 */
record Notice(String title, List<String> lines) {
    private static final int MOST_NAMED = 10;
    private static final int MOST_DETAILS = 4;
    private static final int LONGEST_LINE = 300;

    static Notice of(String organisation, List<Concern> begun, List<Concern> over) {
        List<String> headings = new ArrayList<>();
        List<String> lines = new ArrayList<>();
        for (Concern.Kind kind : Concern.Kind.values()) {
            tell(kind.begun, begun.stream().filter(each -> each.kind() == kind).toList(), headings, lines);
            tell(kind.over, over.stream().filter(each -> each.kind() == kind).toList(), headings, lines);
        }
        return new Notice("Tutti, " + organisation + ": " + String.join("; ", headings), lines);
    }

    private static void tell(String heading, List<Concern> concerns, List<String> headings, List<String> lines) {
        if (concerns.isEmpty()) {
            return;
        }
        headings.add(heading.toLowerCase(Locale.ROOT) + (concerns.size() > 1 ? " (" + concerns.size() + ")" : ""));
        for (Concern concern : concerns.subList(0, Math.min(concerns.size(), MOST_NAMED))) {
            lines.add(heading + (concern.subject().isEmpty() ? "" : ": " + oneLine(concern.subject())));
            concern.details().stream().limit(MOST_DETAILS).forEach(detail -> lines.add("    " + oneLine(detail)));
        }
        if (concerns.size() > MOST_NAMED) {
            lines.add(heading + ": " + (concerns.size() - MOST_NAMED) + " more");
        }
    }

    private static String oneLine(String text) {
        return (text.length() > LONGEST_LINE ? text.substring(0, LONGEST_LINE) + "..." : text)
                .replaceAll("[\\p{C}\\p{Zl}\\p{Zp}]", " ");
    }

    String text() {
        return title + "\n\n" + String.join("\n", lines) + "\n";
    }
}
