package dev.tutti.cli.print;

import static java.util.Objects.requireNonNull;

import dev.tutti.client.deployment.Details;
import dev.tutti.client.twin.DeviceTwin;
import dev.tutti.client.twin.Overriding;
import dev.tutti.client.twin.TwinValue;
import dev.tutti.planner.split.Ledger;
import dev.tutti.tosca.model.Value;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Devices as lines. */
public final class TwinText {
    private static final int MOST_IN_A_ROW = 4;
    private static final int MOST_OVERRIDES = 100;
    private static final int MOST_NOTES = 10;
    private static final String NONE = "-";

    private TwinText() {}

    /** A row for each device. */
    public static List<String> list(List<DeviceTwin> twins, Instant now) {
        return table(
                List.of("DEPLOYMENT", "DEVICE", "GATEWAY", "STATE", "AGE", "VALUES"),
                twins.stream()
                        .map(twin -> List.of(
                                twin.deployment(),
                                twin.device(),
                                gatewayOf(twin),
                                twin.state(),
                                ageOf(newestOf(twin), now),
                                briefly(twin.values()))));
    }

    /** A row for each value. */
    public static List<String> values(List<DeviceTwin> twins, Instant now) {
        return table(
                List.of("GATEWAY", "STATE", "VALUE", "WANTED", "REPORTED", "AGE", "ACCESS"),
                twins.stream()
                        .flatMap(twin -> twin.values().isEmpty()
                                ? Stream.of(List.of(gatewayOf(twin), twin.state(), NONE, NONE, NONE, NONE, NONE))
                                : twin.values().stream()
                                        .map(value -> List.of(
                                                gatewayOf(twin),
                                                twin.state(),
                                                value.name(),
                                                wantedOf(value),
                                                withUnit(value.reported(), value),
                                                ageOf(value.reportedAt(), now),
                                                accessOf(value)))));
    }

    /** For a watch: one line, with the values that the twin has been left with. */
    public static String change(DeviceTwin twin, Instant now) {
        return Stream.of(
                        Stream.of(
                                now.truncatedTo(ChronoUnit.SECONDS).toString(),
                                twin.device(),
                                gatewayOf(twin),
                                twin.state()),
                        twin.values().stream().map(value -> briefly(value) + staleness(value, now)),
                        Stream.of(twin.note()).filter(note -> !note.isEmpty()).map(note -> "(" + note + ")"))
                .flatMap(part -> part)
                .map(TwinText::oneLine)
                .collect(Collectors.joining("  "));
    }

    private static String staleness(TwinValue value, Instant now) {
        Instant at = value.reportedAt();
        return at == null || at.plusSeconds(60).isAfter(now) ? "" : " [" + ageOf(at, now) + " ago]";
    }

    /** What many have in common is said once. */
    public static List<String> notes(List<DeviceTwin> twins) {
        Map<String, List<DeviceTwin>> byNote = twins.stream()
                .filter(twin -> !twin.note().isEmpty())
                .collect(Collectors.groupingBy(DeviceTwin::note, LinkedHashMap::new, Collectors.toList()));
        return byNote.entrySet().stream()
                .limit(MOST_NOTES)
                .map(each -> {
                    DeviceTwin first = each.getValue().get(0);
                    int more = each.getValue().size() - 1;
                    return oneLine(first.device() + " on " + first.gateway().name()
                            + (more > 0 ? " and " + more + " more" : "") + ": " + each.getKey());
                })
                .toList();
    }

    /** For a plan: those that stand, whether or not it changes them. */
    static List<String> overrides(Details details) {
        List<Overriding> all = details.devices().overrides().all();
        List<String> lines =
                new ArrayList<>(all.isEmpty() ? List.of() : List.of("\nOverrides, until `tutti twin clear`:"));
        for (Overriding each : all.subList(0, Math.min(all.size(), MOST_OVERRIDES))) {
            Ledger.Entry node = requireNonNull(details.ledger().nodes().get(each.device()));
            lines.add("  %s (model: %s; set by %s, %s)"
                    .formatted(
                            each,
                            each.shown(node.values().getOrDefault(each.name(), "none")),
                            each.author(),
                            Instant.ofEpochSecond(each.epochSecond())));
        }
        if (all.size() > MOST_OVERRIDES) {
            lines.add("  and " + (all.size() - MOST_OVERRIDES) + " more, which --json lists");
        }
        return lines;
    }

    private static List<String> table(List<String> titles, Stream<List<String>> rows) {
        List<List<String>> all = Stream.concat(Stream.of(titles), rows)
                .map(row -> row.stream().map(TwinText::oneLine).toList())
                .toList();
        return all.size() == 1 ? List.of() : Texts.aligned(all);
    }

    /** A device has chosen the text, and must not forge a row with it. */
    private static String oneLine(String text) {
        return text.replaceAll("[\\p{C}\\p{Zl}\\p{Zp}]", "?");
    }

    private static String gatewayOf(DeviceTwin twin) {
        return twin.gateway().name() + (twin.knowledge() == DeviceTwin.Knowledge.LAST_KNOWN ? " (offline)" : "");
    }

    private static String briefly(List<TwinValue> values) {
        int more = values.size() - MOST_IN_A_ROW;
        return values.stream()
                .sorted(Comparator.comparing(value -> !value.differs() && !value.pending()))
                .limit(MOST_IN_A_ROW)
                .map(TwinText::briefly)
                .collect(Collectors.joining(", ", "", more > 0 ? " and " + more + " more" : ""));
    }

    private static String briefly(TwinValue value) {
        boolean plain = value.wantedBy().equals(TwinValue.MODEL)
                && !value.differs()
                && !value.reported().equals(Value.NULL);
        return value.name() + "=" + withUnit(value.reported(), value)
                + (!value.pending() && (plain || value.wanted().equals(Value.NULL))
                        ? ""
                        : " wanted " + wantedOf(value));
    }

    private static String wantedOf(TwinValue value) {
        String marks = Stream.of(value.wantedBy(), value.pending() ? "pending" : "")
                .filter(mark -> !mark.isEmpty() && !mark.equals(TwinValue.MODEL))
                .collect(Collectors.joining(", "));
        return withUnit(value.wanted(), value) + (marks.isEmpty() ? "" : " (" + marks + ")");
    }

    private static String accessOf(TwinValue value) {
        String range = value.declared().range();
        return (value.declared().isWritable() ? "read-write " : "read-only ")
                + value.declared().type()
                + (range.isEmpty() ? "" : ", " + range);
    }

    private static String withUnit(Value side, TwinValue value) {
        String text = side instanceof Value.Text ? side.brief() : side.text();
        return side.equals(Value.NULL) ? NONE : (text + " " + value.declared().unit()).strip();
    }

    private static @Nullable Instant newestOf(DeviceTwin twin) {
        return twin.values().stream()
                .flatMap(value -> Stream.ofNullable(value.reportedAt()))
                .max(Comparator.naturalOrder())
                .orElse(null);
    }

    /** A gateway's clock may be ahead. */
    private static String ageOf(@Nullable Instant time, Instant now) {
        if (time == null) {
            return NONE;
        }
        long seconds = Math.max(0, Duration.between(time, now).toSeconds());
        return seconds < 120
                ? seconds + " s"
                : seconds < 7_200
                        ? seconds / 60 + " min"
                        : seconds < 172_800 ? seconds / 3_600 + " h" : seconds / 86_400 + " d";
    }
}
