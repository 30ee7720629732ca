package dev.tutti.planner.facts;

import java.util.List;

/**
 * Text in which some places stand for any text.
 *
 * @param parts what lies between those places; at least two
 */
public record Wildcards(List<String> parts) {
    public boolean matches(String text) {
        String last = parts.get(parts.size() - 1);
        int at = text.startsWith(parts.get(0)) ? parts.get(0).length() : -1;
        for (int i = 1; at >= 0 && i < parts.size() - 1; i++) {
            at = text.indexOf(parts.get(i), at);
            at += at < 0 ? 0 : parts.get(i).length();
        }
        return at >= 0 && at <= text.length() - last.length() && text.endsWith(last);
    }
}
