package dev.tutti.agent.secret;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.tosca.model.Value;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Stars out one deployment's secrets. Each byte becomes one star, so a log can be masked while it is written to. */
public final class Mask {
    /** A text shorter than this can turn up by chance. */
    static final int DISTINCTIVE = 8;

    private static final int SHORTEST_BEGINNING = 4;
    private static final int MOST_FORMER = 64;

    private final Set<String> values = new LinkedHashSet<>();

    /** Each byte is one character here, so that a search fits any log, whatever its encoding. */
    private volatile List<String> forms = List.of();

    /** Former values stay for a while, since what was started with one may still print it. */
    synchronized void learn(Collection<String> current) {
        values.removeAll(current);
        List.copyOf(values).subList(0, Math.max(0, values.size() - MOST_FORMER)).forEach(values::remove);
        values.addAll(current);
        forms = values.stream()
                .flatMap(Mask::formsOf)
                .map(form -> new String(form.getBytes(UTF_8), ISO_8859_1))
                .distinct()
                .toList();
    }

    /** A value as it is, as a list or map has it, and line by line. */
    static Stream<String> formsOf(String value) {
        String json = new Value.Text(value.strip()).json();
        return Stream.concat(
                        Stream.of(value.strip(), json.substring(1, json.length() - 1)),
                        value.lines().map(String::strip).filter(line -> line.length() >= DISTINCTIVE))
                .filter(form -> !form.isEmpty());
    }

    /** How far before a place a secret that covers it can begin; 0 if there is nothing to mask. */
    public int reach() {
        int longest = 0;
        for (String form : forms) {
            longest = Math.max(longest, form.length());
        }
        return longest;
    }

    /** Differs once there is something else to mask. */
    public int edition() {
        return forms.hashCode();
    }

    public String over(String text) {
        return forms.isEmpty() ? text : new String(over(text.getBytes(UTF_8)), UTF_8);
    }

    public byte[] over(byte[] bytes) {
        String text = new String(bytes, ISO_8859_1);
        byte[] masked = bytes.clone();
        for (String form : forms) {
            int done = 0;
            for (int at = text.indexOf(form); at >= 0; at = text.indexOf(form, at + 1)) {
                star(masked, Math.max(at, done), at + form.length());
                done = at + form.length();
            }
        }
        return masked;
    }

    /** The same for the end of a log, where a writer's buffer may still hold the rest of a secret. */
    public byte[] overEnd(byte[] bytes) {
        String text = new String(bytes, ISO_8859_1);
        byte[] masked = over(bytes);
        for (String form : forms) {
            IntStream.rangeClosed(Math.max(0, text.length() - form.length()), text.length() - SHORTEST_BEGINNING)
                    .filter(at -> text.regionMatches(at, form, 0, text.length() - at))
                    .findFirst()
                    .ifPresent(at -> star(masked, at, masked.length));
        }
        return masked;
    }

    /** How much of a stream so far can be shown, whatever follows: all but an end that a secret begins with. */
    public int settledIn(byte[] bytes) {
        String text = new String(bytes, ISO_8859_1);
        return forms.stream()
                .flatMapToInt(form -> IntStream.range(Math.max(0, text.length() - form.length() + 1), text.length())
                        .filter(at -> text.regionMatches(at, form, 0, text.length() - at)))
                .reduce(text.length(), Math::min);
    }

    private static void star(byte[] bytes, int from, int to) {
        for (int i = from; i < to; i++) {
            bytes[i] = bytes[i] == '\n' ? bytes[i] : (byte) '*';
        }
    }
}
