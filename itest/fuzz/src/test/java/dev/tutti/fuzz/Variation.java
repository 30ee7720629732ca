package dev.tutti.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Changes whole words and lines. Most changes to bytes break the YAML, and then nothing behind the parser runs. */
final class Variation {
    private static final Pattern WORD = Pattern.compile("[$\\w][\\w.-]*");
    private static final Pattern VALUE = Pattern.compile("(?<=: )\\S.*");
    private static final Pattern BLOCK = Pattern.compile("(?m)^( *+)[^\\s#].*\\n(?:\\1 .*\\n){0,40}");
    private static final List<String> ODD =
            List.of(("[]|{}|~|''|0|-1|1.5|.nan|true|9223372036854775807|[[]]|[0, UNBOUNDED]"
                            + "|SELF|HOST|SOURCE|TARGET|ALL|RELATIONSHIP|CAPABILITY|$value|$node_index|$$|1 GB|list|map|range"
                            + "|version|timestamp|integer|Root|Compute|count|copy|default|value|directives|node_filter"
                            + "|{get_input: []}|{get_property: [SELF]}|{$get_attribute: [SELF, state]}|{$concat: [a, 1]}")
                    .split("\\|"));

    private Variation() {}

    /** The same input always gives the same, so a finding can be replayed. */
    static byte[] of(byte[] input) {
        String text = new String(input, ISO_8859_1);
        var random = new Random(text.hashCode());
        if (random.nextInt(3) == 0) {
            return renamed(text, random).getBytes(ISO_8859_1);
        }
        for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
            Pattern kind = List.of(WORD, VALUE, BLOCK).get(random.nextInt(3));
            List<MatchResult> found = kind.matcher(text).results().toList();
            if (!found.isEmpty()) {
                MatchResult place = found.get(random.nextInt(found.size()));
                String odd = kind.equals(BLOCK) ? "" : ODD.get(random.nextInt(ODD.size()));
                String other = random.nextBoolean()
                        ? odd
                        : found.get(random.nextInt(found.size())).group();
                text = text.substring(0, place.start()) + other + text.substring(place.end());
            }
        }
        return text.getBytes(ISO_8859_1);
    }

    /** A word that changes everywhere often leaves the model valid, and so takes an awkward name to the writer. */
    private static String renamed(String text, Random random) {
        List<String> words =
                WORD.matcher(text).results().map(MatchResult::group).distinct().toList();
        if (words.isEmpty()) {
            return text;
        }
        String old = words.get(random.nextInt(words.size()));
        String name = random.nextBoolean()
                ? words.get(random.nextInt(words.size()))
                : '"' + ODD.get(random.nextInt(ODD.size())) + '"';
        return WORD.matcher(text)
                .replaceAll(word -> Matcher.quoteReplacement(word.group().equals(old) ? name : word.group()));
    }
}
