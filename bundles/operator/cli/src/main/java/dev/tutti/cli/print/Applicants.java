package dev.tutti.cli.print;

import static java.util.stream.Collectors.joining;

import dev.tutti.client.enrolment.Reception;
import dev.tutti.client.summary.Shapes;
import dev.tutti.protocol.bootstrap.Application;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gateways that have applied. Whoever has an image chooses these words, so none may begin a line of its own. */
public final class Applicants {
    private Applicants() {}

    public static List<Map<String, @Nullable Object>> shapes(List<Reception.Waiting> waiting) {
        return waiting.stream().map(Applicants::shape).toList();
    }

    private static Map<String, @Nullable Object> shape(Reception.Waiting waiting) {
        Application application = waiting.application();
        return Shapes.object(
                "fingerprint", application.fingerprint(),
                "agent", application.agent().toString(),
                "name", application.name().isEmpty() ? null : application.name(),
                "bootstrap", application.bootstrap(),
                "labels", application.labels(),
                "facts", application.facts(),
                "obstacle", waiting.obstacle().isEmpty() ? null : waiting.obstacle());
    }

    public static List<String> table(List<Reception.Waiting> waiting) {
        List<Map<String, @Nullable Object>> rows = new ArrayList<>();
        List<String> obstacles = new ArrayList<>();
        for (Reception.Waiting each : waiting) {
            Map<String, @Nullable Object> row = shape(each);
            row.put("labels", pairs(each.application().labels()));
            row.put("facts", pairs(each.application().facts()));
            rows.add(row);
            if (!each.obstacle().isEmpty()) {
                obstacles.add(each.application().fingerprint() + ": " + each.obstacle());
            }
        }
        return Stream.concat(
                        Texts.table(rows, "fingerprint", "agent", "name", "labels", "facts").stream(),
                        obstacles.stream())
                .toList();
    }

    public static String describe(Application application) {
        return application.fingerprint() + " " + pairs(application.facts());
    }

    private static String pairs(Map<String, String> values) {
        return values.entrySet().stream()
                .map(Object::toString)
                .collect(joining(" "))
                .replaceAll("\\p{C}", "?");
    }
}
