package dev.tutti.tosca.internal.template;

import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Problems;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;

/** An instruction to the orchestrator (TOSCA 2.0 sections 7.2.1, 8.3 and 8.5.2; Simple Profile 1.3 section 3.4.3). */
enum Directive {
    CREATE,
    SELECT,
    SUBSTITUTE,
    INTERNAL,
    EXTERNAL;

    static final List<Directive> OF_NODES = List.of(CREATE, SELECT, SUBSTITUTE);
    private static final List<Directive> OF_RELATIONSHIPS = List.of(INTERNAL, EXTERNAL);
    private static final Map<String, String> DEPRECATED = Map.of("selectable", "select", "substitutable", "substitute");

    static List<Directive> in(Element list, List<Directive> allowed) {
        List<String> names = allowed.stream()
                .map(each -> each.name().toLowerCase(Locale.ROOT))
                .toList();
        List<Directive> directives = new ArrayList<>();
        for (Element item : list.items()) {
            int index =
                    names.indexOf(item.isTosca2() ? item.text() : DEPRECATED.getOrDefault(item.text(), item.text()));
            if (index >= 0) {
                directives.add(allowed.get(index));
            } else if (item.string() != null) {
                // The Simple Profile leaves each tool free to add its own.
                Consumer<String> tell = item.isTosca2() ? item::problem : item::cannotRun;
                tell.accept("unknown directive " + item.text() + "; " + Problems.choices(item.text(), names));
            }
        }
        return directives;
    }

    /** Where the other end of a requirement or capability assignment may be, in order of preference. */
    static List<Directive> reachOf(Element assignment) {
        List<Directive> listed =
                assignment.has("directives") ? in(assignment.get("directives"), OF_RELATIONSHIPS) : List.of();
        return listed.isEmpty() ? OF_RELATIONSHIPS : listed;
    }
}
