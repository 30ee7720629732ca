package dev.tutti.client.sites;

import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Position;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** Reads a table as spreadsheets save it. The library knows no cell's place, so this follows it through the text. */
final class Csv {
    private static final Pattern DECLARED = Pattern.compile("(?i)\"?sep=([^\\w\"\\n])\"?[,;\\t]*\\n");
    private static final Pattern KEPT_AS_TEXT = Pattern.compile("=\"([^\"]*)\"");
    private static final Pattern PADDING = Pattern.compile("^[\\h\\x1A]++|(?<![\\h\\x1A])[\\h\\x1A]++$");
    private static final List<Character> SEPARATORS = List.of('\t', ';', ',', '|');
    private static final String INSTANCE = "instance";
    private static final int ROWS_TO_GUESS_FROM = 50;

    private final String name;
    private final String text;
    private final char separator;
    private final List<List<Cell>> rows = new ArrayList<>();
    private final List<List<Cell>> comments = new ArrayList<>();
    private @Nullable Position brokenAt;
    private int offset;
    private int line = 1;
    private int column = 1;

    /** Reads so many of the rows that are neither blank nor comments. */
    private Csv(String name, String text, int start, char separator, int most) throws IOException {
        this.name = name;
        this.text = text;
        this.separator = separator;
        passTo(start);
        CSVFormat format = CSVFormat.RFC4180
                .builder()
                .setDelimiter(separator)
                .setIgnoreSurroundingSpaces(true)
                .get();
        try (CSVParser parser = CSVParser.parse(text.substring(start), format)) {
            for (Iterator<CSVRecord> records = parser.iterator(); rows.size() < most && records.hasNext(); ) {
                List<Cell> row = records.next().stream().map(this::locate).toList();
                if (filled(row) > 0) {
                    (isComment(row) ? comments : rows).add(row);
                }
            }
        } catch (UncheckedIOException malformed) {
            brokenAt = new Position(name, line, column);
        }
    }

    static InputsFile read(String name, String text) throws IOException, InvalidModelException {
        Matcher declared = DECLARED.matcher(text);
        boolean says = declared.lookingAt();
        char separator = says ? declared.group(1).charAt(0) : separatorIn(text);
        return new Csv(name, text, says ? declared.end() : 0, separator, Integer.MAX_VALUE).table();
    }

    /** Another than the right one may split some rows too, but not the header as well. */
    private static char separatorIn(String text) throws IOException {
        char best = ',';
        long most = 0;
        for (char each : SEPARATORS) {
            long split = new Csv("", text, 0, each, ROWS_TO_GUESS_FROM)
                    .rows.stream().filter(row -> filled(row) > 1).count();
            best = split > most ? each : best;
            most = Math.max(most, split);
        }
        return best;
    }

    /** Not a header whose first column is left out, nor a row that begins with a formula's failure. */
    private boolean isComment(List<Cell> row) {
        return isLeftOut(row.get(0).text())
                && (rows.stream().anyMatch(above -> filled(above) > 1)
                        || row.stream().noneMatch(cell -> cell.text().equalsIgnoreCase(INSTANCE)));
    }

    private static long filled(List<Cell> row) {
        return row.stream().filter(cell -> !cell.isEmpty()).count();
    }

    private Cell locate(String value) {
        while (isInCell() && Character.isWhitespace(text.charAt(offset))) {
            passTo(offset + 1);
        }
        var position = new Position(name, line, column);
        boolean quoted = text.startsWith("\"", offset);
        passTo(quoted ? offset + value.replace("\"", "\"\"").length() + 2 : offset);
        while (isInCell()) {
            passTo(offset + 1);
        }
        passTo(offset + 1);
        Matcher formula = KEPT_AS_TEXT.matcher(value);
        return new Cell(formula.matches() ? formula.group(1) : quoted ? value : trim(value), null, position);
    }

    static String trim(String value) {
        return PADDING.matcher(value).replaceAll("");
    }

    private boolean isInCell() {
        return offset < text.length() && text.charAt(offset) != separator && text.charAt(offset) != '\n';
    }

    private void passTo(int next) {
        for (; offset < Math.min(next, text.length()); offset++) {
            char passed = text.charAt(offset);
            line += passed == '\n' ? 1 : 0;
            column = passed == '\n' ? 1 : column + (Character.isLowSurrogate(passed) ? 0 : 1);
        }
    }

    /** A row above the header with one cell in it is a title. */
    private InputsFile table() throws InvalidModelException {
        if (brokenAt != null) {
            throw InputsFile.refusal(
                    brokenAt,
                    "a quote in this row is not closed, or has text after it; write a quote within a quoted cell as \"\"");
        }
        List<List<Cell>> table = rows.stream().dropWhile(row -> filled(row) < 2).toList();
        if (table.isEmpty()) {
            throw InputsFile.refusal(
                    new Position(name, 1, 1),
                    "it has no header; begin with a row such as instance,port (or, for YAML, name the file .yaml)");
        }
        List<String> titles =
                table.get(0).stream().map(cell -> trim(cell.text())).toList();
        int names = IntStream.range(0, titles.size())
                .filter(at -> titles.get(at).equalsIgnoreCase(INSTANCE))
                .findFirst()
                .orElseGet(
                        () -> (int) titles.stream().takeWhile(String::isEmpty).count());
        var file = new InputsFile();
        file.separator = separator;
        for (int at = 0; at < titles.size(); at++) {
            var title = new Cell(titles.get(at), null, table.get(0).get(at).position());
            if (at != names
                    && !title.isEmpty()
                    && !title.text().startsWith("#")
                    && file.titles.put(title.text(), title) != null) {
                file.problems.add(title.problem("there are two columns " + title.text() + "; remove one"));
            }
        }
        table.stream()
                .skip(1)
                .filter(row -> !row.stream().map(Cell::text).toList().equals(titles))
                .filter(row -> names >= row.size() || !isLeftOut(row.get(names).text()))
                .forEach(row -> add(row, titles, names, file));
        int header = table.get(0).get(0).position().line();
        comments.stream()
                .filter(row -> row.get(0).position().line() > header && mayBeValues(row, names))
                .forEach(
                        row -> file.problems.add(
                                row.get(0)
                                        .problem(
                                                "this may be a value or begin a comment; make instance the first column, or write a comment with a space after the #")));
        return file;
    }

    private static boolean isLeftOut(String text) {
        return text.startsWith("#") && !Notation.isFailedFormula(text);
    }

    /** Where the names are not in the first column, a row may well begin with a colour such as #ff0000. */
    private static boolean mayBeValues(List<Cell> comment, int names) {
        return names > 0
                && names < comment.size()
                && !comment.get(names).isEmpty()
                && !comment.get(0).text().startsWith("# ");
    }

    private static void add(List<Cell> row, List<String> titles, int names, InputsFile file) {
        Map<String, Cell> cells = new LinkedHashMap<>();
        for (int at = 0; at < Math.max(row.size(), titles.size()); at++) {
            Cell cell = at < row.size()
                    ? row.get(at)
                    : new Cell("", null, row.get(0).position());
            String title = at < titles.size() ? titles.get(at) : "";
            if (at != names && file.titles.containsKey(title)) {
                cells.put(title, cell);
            } else if (title.isEmpty() && !cell.isEmpty()) {
                file.problems.add(cell.problem(
                        "this cell is in no column of the header; give the column a title, or put a value with '"
                                + file.separator + "' in it in quotes"));
            }
        }
        file.lines.add(new InputsFile.Line(
                names < row.size()
                        ? row.get(names)
                        : new Cell("", null, row.get(0).position()),
                cells));
    }
}
