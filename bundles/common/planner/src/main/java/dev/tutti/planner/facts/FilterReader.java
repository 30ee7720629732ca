package dev.tutti.planner.facts;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The grammar of OSGi Core, section 3.2.7. */
final class FilterReader {
    private static final int LONGEST = 4096;
    private static final int DEEPEST = 32;

    /** A mistyped fact would match nothing, or under a negation everything. */
    private static final Pattern MISTYPED = Pattern.compile(
            "memory\\.(?!(total|free)$).*|os\\.(?!(id|version)$).*|disk\\.(?!(.+\\.)?(size|free|kind)$).*");

    private final String text;
    private int at;

    FilterReader(String text) {
        this.text = text;
    }

    Filter whole() {
        if (text.length() > LONGEST) {
            throw new IllegalArgumentException("the filter has over " + LONGEST + " characters; use a label instead");
        }
        Filter filter = filter(0);
        if (at < text.length()) {
            throw problem("there is more after its end; join filters as in (&(a=1)(b=2))");
        }
        return filter;
    }

    private Filter filter(int depth) {
        skipSpace();
        expect('(');
        skipSpace();
        if (depth > DEEPEST) {
            throw problem("it is nested over " + DEEPEST + " deep");
        }
        Filter filter = takes("&")
                ? new Filter.All(list(depth))
                : takes("|") ? new Filter.Any(list(depth)) : takes("!") ? new Filter.Not(filter(depth + 1)) : term();
        expect(')');
        skipSpace();
        return filter;
    }

    private List<Filter> list(int depth) {
        List<Filter> parts = new ArrayList<>();
        do {
            parts.add(filter(depth + 1));
        } while (text.startsWith("(", at));
        return parts;
    }

    private Filter term() {
        int start = at;
        while (at < text.length() && "=<>~()!".indexOf(text.charAt(at)) < 0) {
            at++;
        }
        String fact = text.substring(start, at).strip();
        String plain = fact.toLowerCase(Locale.ROOT);
        if (fact.isEmpty()) {
            throw problem("the name of a fact is missing");
        } else if (MISTYPED.matcher(plain).matches()) {
            throw problem("there is no fact '" + fact + "'; `tutti agents --json` shows them");
        }
        String operator = Stream.of("=", "~=", "<=", ">=")
                .filter(this::takes)
                .findFirst()
                .orElseThrow(() -> problem("write =, ~=, <= or >=; the opposite of each is as in (!(cores<=2))"));
        int value = at;
        List<String> operand = operand(operator.equals("="));
        if (operator.equals("=") && text.substring(value, at).stripTrailing().equals("*")) {
            operand = List.of("", "");
        }
        if (operand.size() == 1 && FactKind.of(plain) == FactKind.NUMBER) {
            operand = List.of(operand.get(0).strip());
            if (!FactKind.isNumber(operand.get(0))) {
                throw problem(fact + " takes a plain number" + (fact.contains(".") ? ", of MiB" : ""));
            }
        } else if (!operator.equals("=") && operand.get(0).isEmpty()) {
            throw problem("a value is missing");
        }
        return new Filter.Term(fact, operator, operand);
    }

    private List<String> operand(boolean hasWildcards) {
        List<String> parts = new ArrayList<>();
        var part = new StringBuilder();
        while (at < text.length() && text.charAt(at) != ')') {
            if (text.charAt(at) == '(') {
                throw problem("')' is missing; in a value, write \\( for a bracket");
            } else if (hasWildcards && takes("*")) {
                parts.add(part.toString());
                part.setLength(0);
            } else if (!takes("\\") || at < text.length()) {
                part.append(text.charAt(at++));
            }
        }
        parts.add(part.toString());
        return parts;
    }

    private boolean takes(String word) {
        boolean there = text.startsWith(word, at);
        at += there ? word.length() : 0;
        return there;
    }

    private void expect(char bracket) {
        if (!takes(String.valueOf(bracket))) {
            throw problem("'" + bracket + "' is missing");
        }
    }

    private void skipSpace() {
        while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
    }

    private IllegalArgumentException problem(String what) {
        return new IllegalArgumentException(
                "'%s' is not an LDAP filter such as (site=berlin): at character %d, %s".formatted(text, at + 1, what));
    }
}
