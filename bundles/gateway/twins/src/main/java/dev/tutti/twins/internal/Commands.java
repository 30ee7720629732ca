package dev.tutti.twins.internal;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.felix.service.command.Descriptor;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** The shell's command. */
@Component(
        service = Commands.class,
        property = {"osgi.command.scope=tutti", "osgi.command.function=twins"})
public final class Commands {
    private static final List<String> HEADINGS =
            List.of("DEPLOYMENT", "DEVICE", "STATE", "VALUE", "WANTED", "BY", "REPORTED", "UNIT", "AT");

    private final Twins twins;

    @Activate
    public Commands(@Reference Twins twins) {
        this.twins = twins;
    }

    @Descriptor("list the devices' wanted and reported values")
    public void twins(@Descriptor("deployments, nodes or device ids; all if there are none") String... names) {
        List<String> asked = List.of(names);
        List<List<String>> rows = new ArrayList<>(List.of(HEADINGS));
        List<String> troubles = twins.look((registry, outage) -> {
            List<String> notes = new ArrayList<>(Stream.ofNullable(outage).toList());
            for (Twin twin : registry.all()) {
                if (asked.isEmpty()
                        || Stream.of(twin.deployment, twin.node, twin.id).anyMatch(asked::contains)) {
                    Fields described = twin.describe(null);
                    rows.addAll(rowsOf(twin, described.at("values")));
                    Stream.ofNullable(described.get("trouble")).forEach(note -> notes.add(twin.id + ": " + note));
                }
            }
            return notes;
        });
        if (rows.size() == 1 && !asked.isEmpty()) {
            throw new IllegalArgumentException("there is no such device here; `twins` lists them");
        }
        String layout = IntStream.range(0, HEADINGS.size())
                .map(column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElseThrow())
                .mapToObj(width -> "%-" + width + "s")
                .collect(Collectors.joining("  "));
        rows.forEach(
                row -> System.out.println(String.format(layout, row.toArray()).stripTrailing()));
        troubles.forEach(System.out::println);
    }

    private static List<List<String>> rowsOf(Twin twin, Fields values) {
        return (values.names().isEmpty() ? Stream.of("-") : values.names().stream())
                .map(name -> {
                    Fields value = values.at(name);
                    return List.of(
                            twin.deployment,
                            twin.id,
                            twin.state(),
                            name,
                            cell(value.get("wanted")),
                            cell(value.get("by")),
                            cell(value.get("reported")),
                            cell(value.get("unit")),
                            value.get("at") == null
                                    ? "-"
                                    : Instant.ofEpochSecond(value.number("at") / 1000)
                                            .toString());
                })
                .toList();
    }

    private static String cell(@Nullable Object value) {
        return Definition.text(Objects.requireNonNullElse(value, "-"));
    }
}
