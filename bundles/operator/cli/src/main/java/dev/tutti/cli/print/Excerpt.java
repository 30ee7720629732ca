package dev.tutti.cli.print;

import dev.tutti.tosca.model.Position;
import java.util.List;
import java.util.regex.Pattern;

/** A line of a model, and a caret that a terminal puts under the right character. */
final class Excerpt {
    private static final int BEFORE = 70;
    private static final int WIDTH = 110;
    private static final int SEARCHED = 4000;
    private static final Pattern UNSEEN = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    /** A URL's user and query, and the value of a key that is named like a secret. Output ends up in logs. */
    private static final Pattern SECRET = Pattern.compile(
            "://([^\\s/]+)@|(?:://[^\\s?@]*+|(?<=@)[^\\s?@]*+)\\?([^\\s\"']+)"
                    + "|(?i:password|secret|token)[\"']?: +(?:\\{[^}]*?\\b(?:default|value): +)?(\"[^\"]*\"|'[^']*'|[^\\s{\\[][^,}]*)");

    /** The first and last of each block of characters that take two cells (Unicode's East Asian Width). */
    private static final int[] WIDE = {
        0x1100, 0x115F, 0x2E80, 0xA4CF, 0xAC00, 0xD7A3, 0xF900, 0xFAFF, 0xFE30, 0xFE6F, 0xFF00, 0xFF60, 0xFFE0, 0xFFE6,
        0x1F300, 0x1FAFF, 0x20000, 0x3FFFD
    };

    private Excerpt() {}

    static List<String> of(String line, Position at) {
        // A whole model may be on one line.
        int skipped = Math.max(0, at.column() - SEARCHED);
        int[] near = line.codePoints().skip(skipped).limit(2 * SEARCHED).toArray();
        int length = near.length;
        String text = masked(new String(near, 0, length));
        int caret = Math.min(Math.max(at.column() - 1 - skipped, 0), length);
        int from = length <= WIDTH ? 0 : Math.max(0, caret - BEFORE);
        int to = Math.min(length, from + WIDTH);
        String before = (from > 0 ? "..." : "") + part(text, from, caret);
        String after = part(text, caret, to) + (to < length ? "..." : "");
        String number = "%5d".formatted(at.line());
        return List.of(
                number + " | " + before + after,
                " ".repeat(number.length()) + " | "
                        + " ".repeat(before.codePoints().map(Excerpt::cells).sum()) + "^");
    }

    /** On one line, with nothing that moves the cursor or turns the text around. */
    static String visible(String text) {
        return UNSEEN.matcher(text).replaceAll("?");
    }

    private static String part(String text, int from, int to) {
        return visible(text.substring(text.offsetByCodePoints(0, from), text.offsetByCodePoints(0, to))
                .replace("\t", "    "));
    }

    private static String masked(String line) {
        var masked = new StringBuilder();
        int done = 0;
        for (var secret = SECRET.matcher(line); secret.find(); ) {
            int group = secret.start(1) >= 0 ? 1 : secret.start(2) >= 0 ? 2 : 3;
            masked.append(line, done, secret.start(group));
            done = secret.end(group);
            masked.append("*".repeat(line.codePointCount(secret.start(group), done)));
        }
        return masked.append(line, done, line.length()).toString();
    }

    private static int cells(int character) {
        int type = Character.getType(character);
        if (type == Character.NON_SPACING_MARK || type == Character.ENCLOSING_MARK) {
            return 0;
        }
        for (int i = 0; i < WIDE.length; i += 2) {
            if (character >= WIDE[i] && character <= WIDE[i + 1]) {
                return 2;
            }
        }
        return 1;
    }
}
