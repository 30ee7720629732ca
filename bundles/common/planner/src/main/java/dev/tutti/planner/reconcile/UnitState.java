package dev.tutti.planner.reconcile;

import dev.tutti.planner.unit.Attribute;
import dev.tutti.planner.unit.Step;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the journal knows of one unit.
 *
 * @param revision the blueprint that it follows, and whose scripts stop and delete it
 * @param done the fingerprints of the steps of its lane that have finished
 * @param values JSON of the attributes that it has set, by name
 * @param readings JSON of the attributes that it has read from others, by name
 * @param proven whether it has been up with these steps, so that it comes back by itself and waits for no peer
 * @param begun the operation that has begun and not ended, or nothing
 */
public record UnitState(
        String id,
        long revision,
        Stage stage,
        List<String> done,
        Map<String, String> values,
        Map<String, String> readings,
        boolean proven,
        String begun,
        @Nullable Failure failure) {

    static UnitState initial(String id, long revision, boolean proven) {
        return new UnitState(id, revision, Stage.INITIAL, List.of(), Map.of(), Map.of(), proven, "", null);
    }

    UnitState at(Stage next) {
        return new UnitState(id, revision, next, done, values, readings, proven, begun, failure);
    }

    UnitState risen() {
        return new UnitState(id, revision, Stage.UP, done, values, readings, true, "", null);
    }

    UnitState following(long next, boolean isProven) {
        return new UnitState(id, next, stage, done, values, readings, isProven, begun, failure);
    }

    UnitState running(String operation) {
        return new UnitState(id, revision, stage, done, values, readings, proven, operation, failure);
    }

    UnitState failing(@Nullable Failure cause) {
        return new UnitState(id, revision, stage, done, values, readings, proven, begun, cause);
    }

    /** With no more than so many steps done. */
    UnitState rewoundTo(int steps) {
        return having(List.copyOf(done.subList(0, Math.min(steps, done.size()))));
    }

    UnitState having(List<String> steps) {
        return new UnitState(id, revision, stage, steps, values, readings, proven, begun, failure);
    }

    UnitState after(Step step) {
        return having(
                Stream.concat(done.stream(), Stream.of(step.fingerprint())).toList());
    }

    UnitState knowing(Map<String, String> set, Map<String, String> read) {
        return new UnitState(
                id, revision, stage, done, merged(values, set), merged(readings, read), proven, begun, failure);
    }

    /** With newer readings of single values, and of {@link Table}s. */
    UnitState informed(Map<Attribute, String> singles, Map<Attribute, String> tables) {
        Map<String, String> read = new TreeMap<>();
        singles.forEach((attribute, value) -> read.put(attribute.name(), value));
        tables.forEach((attribute, table) -> read.put(Table.nameOf(attribute), table));
        return knowing(Map.of(), read);
    }

    UnitState readingOnly(List<Attribute> attributes) {
        Map<String, String> kept = new TreeMap<>(readings);
        kept.keySet()
                .retainAll(attributes.stream()
                        .flatMap(each -> Stream.of(each.name(), Table.nameOf(each)))
                        .collect(Collectors.toSet()));
        return new UnitState(id, revision, stage, done, values, kept, proven, begun, failure);
    }

    /** Whether it has all the steps of an earlier state, and a value for each of its names. */
    public boolean addsTo(UnitState earlier) {
        return done.size() >= earlier.done.size()
                && done.subList(0, earlier.done.size()).equals(earlier.done)
                && values.keySet().containsAll(earlier.values.keySet())
                && readings.keySet().containsAll(earlier.readings.keySet());
    }

    /** With only the steps and values that it {@link #addsTo} an earlier state. */
    public UnitState without(UnitState earlier) {
        return holding(
                done.subList(earlier.done.size(), done.size()),
                changed(values, earlier.values),
                changed(readings, earlier.readings));
    }

    /** Undoes {@link #without}. */
    public UnitState onTopOf(UnitState earlier) {
        return holding(
                Stream.concat(earlier.done.stream(), done.stream()).toList(),
                merged(earlier.values, values),
                merged(earlier.readings, readings));
    }

    private UnitState holding(List<String> steps, Map<String, String> set, Map<String, String> read) {
        return new UnitState(id, revision, stage, steps, set, read, proven, begun, failure);
    }

    private static Map<String, String> changed(Map<String, String> now, Map<String, String> earlier) {
        Map<String, String> news = new TreeMap<>(now);
        news.entrySet().removeIf(each -> each.getValue().equals(earlier.get(each.getKey())));
        return news;
    }

    private static Map<String, String> merged(Map<String, String> old, Map<String, String> more) {
        if (more.isEmpty()) {
            return old;
        }
        Map<String, String> all = new TreeMap<>(old);
        all.putAll(more);
        return all;
    }
}
