package dev.tutti.linker;

import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;

/** Every kind of lambda and record that the linker treats differently. It gives what they compute. */
public final class Samples implements Callable<List<Object>> {
    private record Everything(boolean z, char c, byte b, short s, int i, long j, float f, double d, String text) {}

    private record Nothing() {}

    private record Own(int ignored) {
        @Override
        public boolean equals(Object other) {
            return other instanceof Own;
        }

        @Override
        public int hashCode() {
            return 7;
        }
    }

    private interface Other {
        /** It has the simple name of another interface. */
        interface Supplier {
            String supply();
        }

        default Other.Supplier mine() {
            return () -> hidden() + "!";
        }

        private String hidden() {
            return "hidden";
        }
    }

    private final List<Object> results = new ArrayList<>();

    @Override
    public List<Object> call() {
        capture(true, 'c', (byte) -1, (short) -2, 1L << 40, 0.5f, new int[] {4});
        refer();
        convert();
        compare();
        return results;
    }

    private void capture(boolean z, char c, byte b, short s, long j, float f, int[] array) {
        List<Supplier<Object>> suppliers =
                List.of(() -> "none", () -> j, () -> List.of(z, c, b, s, j, f, array[0], results.size()));
        suppliers.forEach(supplier -> results.add(supplier.get()));
        results.add(new Other() {}.mine().supply());
    }

    private void refer() {
        Function<String, StringBuilder> constructor = StringBuilder::new;
        BiFunction<StringBuilder, String, CharSequence> unbound = StringBuilder::append;
        Consumer<Object> dropsItsResult = results::add;
        Function<CharSequence, String> ofAnInterface = CharSequence::toString;
        Function<Object, List<Object>> staticOfAnInterface = List::of;
        dropsItsResult.accept(
                staticOfAnInterface.apply(ofAnInterface.apply(unbound.apply(constructor.apply("a"), "b"))));
        results.add(((Supplier<String> & Serializable) () -> "serializable").get());
    }

    private void convert() {
        Function<Integer, Long> unboxesWidensAndBoxes = Long::reverse;
        ToIntFunction<Character> widensACharacter = Math::abs;
        IntFunction<String> boxes = Objects::toString;
        IntToLongFunction widensItsResult = Integer::signum;
        LongSupplier unboxesItsResult = new ArrayDeque<>(List.of(5))::pop;
        ToDoubleFunction<Float> widensAFloat = Math::sqrt;
        results.addAll(List.of(
                unboxesWidensAndBoxes.apply(3),
                widensACharacter.applyAsInt('a'),
                boxes.apply(1),
                widensItsResult.applyAsLong(-3),
                unboxesItsResult.getAsLong(),
                widensAFloat.applyAsDouble(2f)));
    }

    private void compare() {
        var values = new ArrayList<Object>(List.of(new Nothing(), new Nothing(), new Own(1), new Own(2)));
        for (int odd = -1; odd < 10; odd++) {
            values.add(new Everything(
                    odd == 1,
                    odd == 2 ? 'a' : 'b',
                    (byte) (odd == 3 ? -1 : 1),
                    (short) (odd == 4 ? -1 : 1),
                    odd == 5 ? 1 : 2,
                    odd == 6 ? 1L << 32 : 0,
                    odd == 7 ? -0f : 0f,
                    odd == 8 ? 0 : Double.NaN,
                    odd == 9 ? null : "text"));
        }
        values.add(null);
        for (Object value : values.subList(0, values.size() - 1)) {
            results.add(List.of(value.toString(), value.hashCode()));
            results.add(values.stream().map(value::equals).toList());
        }
    }
}
