package dev.tutti.tosca.model;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The arguments of one call, each read as the kind that the function needs. */
record Arguments(List<Value> all) {
    Value get(int index) {
        return all.get(index);
    }

    int size() {
        return all.size();
    }

    IntStream indexes() {
        return IntStream.range(0, all.size());
    }

    boolean isList(int index) {
        return get(index) instanceof Value.Items;
    }

    boolean bool(int index) {
        return as(index, Value.Bool.class, "true or false").value();
    }

    long whole(int index) {
        return as(index, Value.Whole.class, "an integer").value();
    }

    double number(int index) {
        return get(index) instanceof Value.Whole whole
                ? (double) whole.value()
                : as(index, Value.Decimal.class, "a number").value();
    }

    /** Numbers and booleans count as text, as in the standard's own examples of concat and join. */
    String text(int index) {
        return switch (Kind.of(get(index))) {
            case LIST, MAP, ANY -> throw mismatch(index, "a string");
            default -> get(index).text();
        };
    }

    List<Value> list(int index) {
        return as(index, Value.Items.class, "a list").items();
    }

    Map<String, Value> map(int index) {
        return as(index, Value.Entries.class, "a map").entries();
    }

    /** The items of a list, or the values of a map. */
    Collection<Value> entries(int index) {
        return get(index) instanceof Value.Entries map ? map.entries().values() : list(index);
    }

    private <T extends Value> T as(int index, Class<T> kind, String wanted) {
        if (!kind.isInstance(get(index))) {
            throw mismatch(index, wanted);
        }
        return kind.cast(get(index));
    }

    private EvaluationException mismatch(int index, String wanted) {
        String got =
                get(index) instanceof Value.Null ? "an unset value" : get(index).brief();
        return new EvaluationException("needs " + wanted + ", but got " + got);
    }
}
