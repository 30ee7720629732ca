package dev.tutti.cli.print;

import dev.tutti.tosca.model.Position;
import dev.tutti.tosca.model.Problem;
import java.util.ArrayList;
import java.util.List;

/** Problems as a compiler shows them: one line each that tools can read, and under it the source with a caret. */
public final class Diagnostics {
    /** Nobody reads more, and each takes a pass through its file. */
    private static final int QUOTED = 100;

    private static final int LONGEST_MESSAGE = 2000;

    private Diagnostics() {}

    public static String errors(List<Problem> problems) {
        return text(problems, "");
    }

    public static String warnings(List<Problem> problems) {
        return text(problems, "warning: ");
    }

    private static String text(List<Problem> problems, String label) {
        List<String> lines = new ArrayList<>();
        int shown = 0;
        for (Problem problem : problems) {
            Position at = problem.position();
            lines.add(Excerpt.visible(at + ": " + label + shortened(problem.message())));
            if (shown++ < QUOTED) {
                at.sourceLine().filter(line -> !line.isBlank()).ifPresent(line -> lines.addAll(Excerpt.of(line, at)));
            }
        }
        return String.join("\n", lines);
    }

    /** It is the middle that quotes the model; the advice is at the end. */
    private static String shortened(String message) {
        int half = LONGEST_MESSAGE / 2;
        return message.length() <= LONGEST_MESSAGE
                ? message
                : message.substring(0, half) + "..." + message.substring(message.length() - half);
    }
}
