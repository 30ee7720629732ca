package dev.tutti.tosca.internal.yaml;

import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;

/** Says why a text is not YAML. The parser tells what it expected; this tells what people usually did. */
final class Syntax {
    static final String NO_BREAK_SPACES =
            "the line is indented with no-break spaces, as in text from a web page; use plain spaces";

    private static final Pattern TABBED = Pattern.compile(" *\t\\s*[^\\s#].*");
    private static final Pattern PASTED = Pattern.compile("[ \u00A0]*\u00A0.*");

    private static final Pattern GLUED = Pattern.compile("[ -]*+[\\w.-]++:\u00A0");

    private Syntax() {}

    static void explain(MarkedYamlEngineException error, Source source, String text) {
        String context = String.valueOf(error.getContext());
        String problem = error.getProblem().replaceAll("\\s+", " ");
        boolean unclosed = context.contains("quoted scalar") && problem.contains("found unexpected");
        Mark mark = (unclosed || context.contains("simple key") ? error.getContextMark() : error.getProblemMark())
                .orElseThrow();
        String line = text.lines().skip(mark.getLine()).findFirst().orElse("");
        String advice;
        if (unclosed) {
            advice = "this quote is never closed; close it";
        } else if (TABBED.matcher(line).matches()) {
            advice = "the line is indented with a tab; indent with spaces";
        } else if (PASTED.matcher(line).matches()) {
            advice = NO_BREAK_SPACES;
        } else if (text.lines()
                .limit(mark.getLine() + 1L)
                .anyMatch(each -> GLUED.matcher(each).lookingAt())) {
            advice = "a key here or above has a no-break space after its colon; use a plain space";
        } else if (line.startsWith("```")) {
            advice = "this is the fence of a Markdown code block; remove it, and the other one";
        } else if (text.startsWith("<<<<<<< ") || text.contains("\n<<<<<<< ")) {
            advice = "the file has the marks of a merge conflict; resolve it";
        } else if (context.contains("simple key")) {
            advice = "this key has no colon; write it as 'name: value', with a space after the colon";
        } else if (problem.contains("mapping values are not allowed")) {
            advice = "a key cannot start here; line it up with the keys beside it, or quote a value that holds ': '";
        } else if (problem.contains("escape")) {
            advice = "a backslash in double quotes starts an escape; double it, or use single quotes";
        } else if (problem.contains("cannot start any token")) {
            advice = problem.contains("TAB")
                    ? "a tab cannot stand here; use spaces"
                    : "a value cannot start with this character; put it in quotes";
        } else if (context.contains("flow") && error.getContextMark().isPresent()) {
            advice = "the bracket on line " + (error.getContextMark().get().getLine() + 1)
                    + " is not closed, or a comma is missing; add it, or quote a value that holds brackets";
        } else if (problem.startsWith("expected <block end>")) {
            advice = "this does not line up with what is above it; check its indentation and quotes";
        } else {
            advice = (source.isQuotable() ? problem + "; " : "") + "check the indentation and quotes up to here";
        }
        source.problems()
                .add(source.position(mark.getLine() + 1, mark.getColumn() + 1), "this is not valid YAML: " + advice);
    }
}
