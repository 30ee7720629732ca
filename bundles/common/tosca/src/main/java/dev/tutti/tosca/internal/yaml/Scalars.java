package dev.tutti.tosca.internal.yaml;

import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Value;
import java.util.regex.Pattern;

/** What an unquoted scalar means (YAML 1.2 section 10.3.2). */
public final class Scalars {
    private static final Pattern INTEGER = Pattern.compile("[-+]?[0-9]+|0o[0-7]+|0x[0-9a-fA-F]+");
    private static final Pattern FLOAT = Pattern.compile("[-+]?(\\.[0-9]+|[0-9]++(\\.[0-9]*+)?)([eE][-+]?[0-9]+)?");

    private Scalars() {}

    /** Throws {@link EvaluationException} for an integer that does not fit. */
    public static Value resolve(String text, Grammar grammar) {
        return switch (text) {
            case "", "~", "null", "Null", "NULL" -> Value.NULL;
            case "true", "false" -> new Value.Bool(text.equals("true"));
            // TOSCA 2.0 section 9.1.1.4 takes lower case only.
            case "True", "TRUE", "False", "FALSE" ->
                grammar == Grammar.TOSCA_2 ? new Value.Text(text) : new Value.Bool(text.startsWith("T"));
            case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF" -> new Value.Decimal(Double.POSITIVE_INFINITY);
            case "-.inf", "-.Inf", "-.INF" -> new Value.Decimal(Double.NEGATIVE_INFINITY);
            case ".nan", ".NaN", ".NAN" -> new Value.Decimal(Double.NaN);
            default -> text.charAt(0) > '9' ? new Value.Text(text) : numberOrText(text);
        };
    }

    /** As {@link #resolve}, for a part of a value: a map's key, or the number before a unit. */
    public static Value resolveOrKeep(String text) {
        try {
            return resolve(text, Grammar.DATA);
        } catch (EvaluationException e) {
            return new Value.Text(text);
        }
    }

    private static Value numberOrText(String text) {
        int digits = 0;
        while (digits < text.length() && text.charAt(digits) >= '0' && text.charAt(digits) <= '9') {
            digits++;
        }
        // The patterns are slow, and few numbers need them.
        if (digits == text.length() && digits <= 18) {
            return new Value.Whole(Long.parseLong(text));
        } else if (text.indexOf(' ') >= 0) {
            return new Value.Text(text);
        } else if (!INTEGER.matcher(text).matches()) {
            return FLOAT.matcher(text).matches() ? new Value.Decimal(Double.parseDouble(text)) : new Value.Text(text);
        }
        int radix = text.startsWith("0x") ? 16 : text.startsWith("0o") ? 8 : 10;
        try {
            return new Value.Whole(Long.parseLong(radix == 10 ? text : text.substring(2), radix));
        } catch (NumberFormatException e) {
            throw new EvaluationException("this integer does not fit in 64 bits; put it in quotes if it is text");
        }
    }
}
