package dev.tutti.client.sites;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.tosca.Yaml;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Kind;
import dev.tutti.tosca.model.Value;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How one file writes its values. What it leaves in doubt is refused, and what is no value of its kind stays text. */
final class Notation {
    private static final Pattern WHOLE = Pattern.compile("([-+]?\\d{1,19})([.,](0{1,2}|0{4,}))?");
    private static final Pattern NUMBER = Pattern.compile("[-+]?(\\d+([.,]\\d*)?|[.,]\\d+)([eE][-+]?\\d{1,3})?");
    private static final Pattern MAY_BE_THOUSANDS = Pattern.compile("[-+]?[1-9]\\d{0,2}[.,]\\d{3}");
    private static final Pattern FAILED_FORMULA = Pattern.compile(
            "#(N/[ADB]|NV|ERROR!|[¡]?(REF|VALUE|NUM|NULL|SPILL|CALC|WERT|BEZUG|ZAHL|VALEUR|NOMBRE|VALOR|DIV/0)!|(NAME|NOM|¿NOMBRE) ?\\?)");
    /** With both marks, or with spaces, there is no doubt which is which. */
    private static final Pattern GROUPED = Pattern.compile(
            "[-+]?[1-9]\\d{0,2}(?:(,)\\d{3}(?:,\\d{3})*\\.\\d+|(\\.)\\d{3}(?:\\.\\d{3})*,\\d+|(?:[\\h']\\d{3})+(?:[.,]\\d+)?)");

    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\n\\t]]");
    private static final Set<String> TRUE = Set.of("true", "yes", "1", "wahr", "vrai", "verdadero", "vero", "waar");
    private static final Set<String> FALSE = Set.of("false", "no", "0", "falsch", "faux", "falso", "onwaar");

    /** The decimal marks that it is seen to use, or else the one that goes with its separator. */
    private final Set<Character> marks = new HashSet<>();

    /** {@code floats} are all its cells that should hold one. */
    Notation(char separator, Stream<Cell> floats) {
        floats.map(cell -> Csv.trim(cell.text()))
                .map(Notation::ungrouped)
                .filter(text -> NUMBER.matcher(text).matches()
                        && !MAY_BE_THOUSANDS.matcher(text).matches())
                .forEach(text -> text.chars()
                        .filter(each -> each == '.' || each == ',')
                        .forEach(mark -> marks.add((char) mark)));
        if (marks.isEmpty() && (separator == ',' || separator == ';')) {
            marks.add(separator == ',' ? '.' : ',');
        }
    }

    /** Throws {@link IllegalArgumentException} with a message for the user. */
    Value read(Cell cell, Kind kind) {
        Value data = cell.data();
        String text = Csv.trim(cell.text());
        if (data == null && text.contains("\uFFFD")) {
            throw new IllegalArgumentException(
                    "this is not UTF-8, and which Windows code page it is cannot be told; save the file as CSV UTF-8");
        } else if (data == null && CONTROL.matcher(text).find()) {
            throw new IllegalArgumentException("this has a control character in it; remove that");
        } else if (data == null && isFailedFormula(text)) {
            throw new IllegalArgumentException("the spreadsheet has left " + text + " here; mend its formula");
        } else if (data != null && !(data instanceof Value.Text) && (kind != Kind.STRING || text.isEmpty())) {
            return data;
        }
        String word = text.toLowerCase(Locale.ROOT);
        return switch (kind) {
            case STRING, ANY -> new Value.Text(cell.text());
            case INTEGER -> whole(ungrouped(text));
            case FLOAT -> decimal(text);
            case BOOLEAN ->
                TRUE.contains(word) || FALSE.contains(word)
                        ? new Value.Bool(TRUE.contains(word))
                        : new Value.Text(text);
            case LIST, MAP -> structure(text);
        };
    }

    static boolean isFailedFormula(String text) {
        return FAILED_FORMULA.matcher(text).matches();
    }

    private static String ungrouped(String text) {
        Matcher grouped = GROUPED.matcher(text);
        return !grouped.matches()
                ? text
                : text.replaceAll(grouped.group(1) != null ? "," : grouped.group(2) != null ? "\\." : "[\\h']", "");
    }

    private static Value whole(String text) {
        Matcher whole = WHOLE.matcher(text);
        return whole.matches() && new BigInteger(whole.group(1)).bitLength() < Long.SIZE
                ? new Value.Whole(Long.parseLong(whole.group(1)))
                : new Value.Text(text);
    }

    private Value decimal(String text) {
        if (MAY_BE_THOUSANDS.matcher(text).matches() && !marks.equals(Set.of(text.charAt(text.length() - 4)))) {
            throw new IllegalArgumentException("%1$s may be a fraction or in the thousands; write %1$s0, or %2$s"
                    .formatted(text, text.replaceAll("[.,]", "")));
        }
        String plain = ungrouped(text);
        double number = NUMBER.matcher(plain).matches() ? Double.parseDouble(plain.replace(',', '.')) : Double.NaN;
        return Double.isFinite(number) ? new Value.Decimal(number) : new Value.Text(text);
    }

    private static Value structure(String text) {
        try {
            return Yaml.read("", new ByteArrayInputStream(text.getBytes(UTF_8)), Yaml::value);
        } catch (IOException | InvalidModelException e) {
            throw new IllegalArgumentException(
                    "this cannot be read; write a list as [a, b], and a map as {key: value}", e);
        }
    }
}
