package dev.tutti.tosca.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What must hold for any arguments, tried on seeded ones. */
class FunctionLawsTest {
    private static final Value TRUE = new Value.Bool(true);
    private static final Value SIZE = new Value.Text("scalar-unit.size");

    @Test
    void listsObeyTheLawsOfSets() {
        forEachSeed(random -> {
            Value a = list(random);
            Value b = list(random);
            Value union = call("union", a, b);
            Value common = call("intersection", a, b);
            assertThat(length(union) + length(common)).isEqualTo(length(call("union", a)) + length(call("union", b)));
            assertThat(call("has_all_entries", union, a)).isEqualTo(TRUE);
            assertThat(call("has_any_entry", a, b)).isEqualTo(new Value.Bool(length(common) > 0));
        });
    }

    @Test
    void whatIsConcatenatedKeepsItsParts() {
        forEachSeed(random -> {
            boolean lists = random.nextBoolean();
            Value a = lists ? list(random) : word(random);
            Value b = lists ? list(random) : word(random);
            Value both = call("concat", a, b);
            assertThat(length(both)).isEqualTo(length(a) + length(b));
            assertThat(List.of(call("has_prefix", both, a), call("has_suffix", both, b), call("contains", both, b)))
                    .containsOnly(TRUE);
        });
    }

    @Test
    void tokenUndoesJoin() {
        forEachSeed(random -> {
            List<Value> words = Stream.generate(() -> word(random))
                    .limit(1 + random.nextInt(5))
                    .toList();
            int index = random.nextInt(words.size());
            Value comma = new Value.Text(",");
            assertThat(call("token", call("join", new Value.Items(words), comma), comma, new Value.Whole(index)))
                    .isEqualTo(words.get(index));
        });
    }

    @Test
    void integersStayExactAndRoundingGoesToTheNearest() {
        forEachSeed(random -> {
            Value a = new Value.Whole(random.nextLong() / 2);
            Value b = new Value.Whole(random.nextLong() / 2);
            assertThat(call("difference", call("sum", a, b), b)).isEqualTo(a);
            assertThat(List.of(call("floor", a), call("ceil", a), call("round", a)))
                    .containsOnly(a);
            double quarters = (random.nextInt(400) - 200) / 4.0;
            assertThat(call("round", new Value.Decimal(quarters)))
                    .isEqualTo(new Value.Whole((long) Math.ceil(quarters - 0.5)));
        });
    }

    @Test
    void scalarsCompareAndAddByTheirSize() {
        List<String> units = List.of("B", "kB", "KiB", "MB", "mib", "GB");
        List<Long> sizes = List.of(1L, 1000L, 1024L, 1_000_000L, 1L << 20, 1_000_000_000L);
        forEachSeed(random -> {
            int[] unit = random.ints(2, 0, units.size()).toArray();
            int[] number = random.ints(2, 0, 2000).toArray();
            Value a = call("as.number", new Value.Text(number[0] + " " + units.get(unit[0])), SIZE);
            Value b = call("as.number", new Value.Text(number[1] + units.get(unit[1])), SIZE);
            long first = number[0] * sizes.get(unit[0]);
            long second = number[1] * sizes.get(unit[1]);
            assertOrder(a, b, Long.compare(first, second));
            assertThat(call("as.scalar", call("sum", a, b), new Value.Text("B"), TRUE)
                            .text())
                    .isEqualTo((first + second) + " B");
        });
    }

    @Test
    void versionsCompareByTheirNumbers() {
        forEachSeed(random -> {
            int[] a = random.ints(3, 8, 12).toArray();
            int[] b = random.ints(3, 8, 12).toArray();
            assertOrder(version(a, ""), version(b, ""), Arrays.compare(a, b));
            assertOrder(version(a, ".rc-9"), version(a, ".rc-10"), -1);
            assertOrder(version(a, ".rc-10"), version(a, ""), -1);
        });
    }

    @Test
    void timestampsCompareByTheirInstantInAnyZone() {
        forEachSeed(random -> {
            Instant a = Instant.ofEpochSecond(random.nextInt(), random.nextInt(3));
            Instant b = a.plusSeconds(3600L * (random.nextInt(3) - 1)).plusNanos(random.nextInt(2));
            assertOrder(instant(a, random), instant(b, random), a.compareTo(b));
        });
    }

    private static void assertOrder(Value a, Value b, int order) {
        assertThat(Stream.of("less_than", "less_or_equal", "equal", "greater_or_equal", "greater_than")
                        .map(each -> call(each, a, b).equals(TRUE)))
                .containsExactly(order < 0, order <= 0, order == 0, order >= 0, order > 0);
    }

    private static Value version(int[] parts, String qualifier) {
        return call("as.version", new Value.Text(parts[0] + "." + parts[1] + "." + parts[2] + qualifier));
    }

    private static Value instant(Instant time, Random random) {
        String text = DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                time.atOffset(ZoneOffset.ofHours(random.nextInt(25) - 12)));
        return call("as.instant", new Value.Text(text));
    }

    private static Value list(Random random) {
        return new Value.Items(random.longs(random.nextInt(6), 0, 8)
                .<Value>mapToObj(Value.Whole::new)
                .toList());
    }

    private static Value word(Random random) {
        int[] letters = random.ints(1 + random.nextInt(4), 0, 4)
                .map(i -> new int[] {'a', ' ', 0xE9, 0x1F600}[i])
                .toArray();
        return new Value.Text(new String(letters, 0, letters.length));
    }

    private static long length(Value value) {
        return ((Value.Whole) call("length", value)).value();
    }

    private static Value call(String function, Value... arguments) {
        return (Value) Expression.call(function, List.of(arguments));
    }

    private static void forEachSeed(Consumer<Random> law) {
        for (long seed : new Random(1).longs(300).toArray()) {
            try {
                law.accept(new Random(seed));
            } catch (AssertionError e) {
                throw new AssertionError("seed " + seed, e);
            }
        }
    }
}
