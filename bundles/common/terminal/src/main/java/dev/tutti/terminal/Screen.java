package dev.tutti.terminal;

import com.fasterxml.jackson.jr.ob.JSON;
import dev.tutti.terminal.wire.Answer;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Shows what commands print. It stays text: an agent cannot move the cursor, or retitle the window. */
public final class Screen {
    private static final Pattern COLOUR = Pattern.compile("\\e\\[[0-9;]*m|\\r(?=\\n)");
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\n\\t]]");

    private final String program;
    private final PrintWriter out;
    private final PrintWriter err;
    private final boolean json;
    private final StringBuilder gathered = new StringBuilder();
    private boolean midLine;

    /** With {@code json}, each command's result is one object on one line. */
    public Screen(String program, PrintWriter out, PrintWriter err, boolean json) {
        this.program = program;
        this.out = out;
        this.err = err;
        this.json = json;
    }

    void show(Answer answer) throws IOException {
        if (json) {
            gathered.append(answer.out());
        } else if (!answer.out().isEmpty()) {
            out.print(harmless(answer.out()));
            midLine = !answer.out().endsWith("\n");
        }
        // It flushes, too.
        boolean unread = out.checkError();
        err.print(harmless(answer.err()));
        err.flush();
        if (unread && !answer.finished()) {
            throw new IOException("nothing reads the output any more");
        }
    }

    void finish(String command, String failure) throws IOException {
        if (json) {
            Map<String, Object> result = new LinkedHashMap<>();
            result.put("command", command);
            result.put("ok", failure.isEmpty());
            result.put("output", gathered.toString());
            result.put("error", failure);
            // JSON itself escapes only the first 32 control characters.
            out.println(CONTROL.matcher(JSON.std.asString(result))
                    .replaceAll(
                            found -> "\\\\u%04x".formatted((int) found.group().charAt(0))));
        } else if (midLine) {
            out.println();
        }
        out.flush();
        gathered.setLength(0);
        midLine = false;
        if (!failure.isEmpty()) {
            complain(failure);
        }
    }

    public void complain(String problem) {
        err.println(program + ": " + harmless(problem));
        err.flush();
    }

    static String harmless(String text) {
        return CONTROL.matcher(COLOUR.matcher(text).replaceAll("")).replaceAll("?");
    }
}
