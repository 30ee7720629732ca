package dev.tutti.client.twin;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tells what is new in each look at some twins. */
public final class Changes {
    private Map<List<String>, DeviceTwin> before = Map.of();
    private boolean hasAsked;

    /** Those that have changed, with only the values that have. At first, all. */
    public List<DeviceTwin> in(List<DeviceTwin> twins) {
        Map<List<String>, DeviceTwin> now = new HashMap<>();
        List<DeviceTwin> changes = new ArrayList<>();
        for (DeviceTwin seen : twins) {
            List<String> key = List.of(seen.device(), seen.gateway().name());
            DeviceTwin last = before.get(key);
            DeviceTwin twin = last == null ? seen : noOlderThan(last, seen);
            now.put(key, twin);
            hasAsked |= twin.knowledge() == DeviceTwin.Knowledge.LIVE;
            DeviceTwin change = last == null
                    ? twin
                    : twin.only(value ->
                            last.values().stream().map(Changes::essence).noneMatch(essence(value)::equals));
            if (last == null
                    || !change.values().isEmpty()
                    || !last.state().equals(twin.state())
                    || !last.note().equals(twin.note())) {
                changes.add(change);
            }
        }
        before = now;
        return changes;
    }

    /** A report lags behind an answer, and would take a value back once the gateway gives none. */
    private DeviceTwin noOlderThan(DeviceTwin last, DeviceTwin next) {
        Map<String, TwinValue> known =
                last.values().stream().collect(Collectors.toMap(TwinValue::name, value -> value));
        return next.knowledge() == DeviceTwin.Knowledge.LIVE || !hasAsked
                ? next
                : next.with(next.values().stream()
                        .map(value -> value.reportingLaterOf(known.getOrDefault(value.name(), value)))
                        .toList());
    }

    private static List<@Nullable Object> essence(TwinValue value) {
        return Arrays.asList(value.name(), value.wanted(), value.wantedBy(), value.pending(), value.reported());
    }
}
