package dev.tutti.tosca.internal.grammar;

import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Problems;
import dev.tutti.tosca.model.Versions;
import java.util.List;

/** The keys that only inform (TOSCA 2.0 sections 5.3 and 6.4.1). Nothing reads them later, so they are checked here. */
final class CommonKeys {
    private static final List<String> STATUSES = List.of("supported", "unsupported", "experimental", "deprecated");

    private CommonKeys() {}

    static void check(Element entry) {
        switch (entry.name()) {
            case "status" -> status(entry);
            case "description", "mime_type" -> {
                if (!entry.isEmpty() || entry.isTosca2()) {
                    entry.string();
                }
            }
            case "version" -> version(entry);
            case "metadata" -> entry.entries().forEach(CommonKeys::metadata);
            default -> {}
        }
    }

    /** Simple Profile 1.3 sections 3.6.2 and 3.10.3: strings only. TOSCA 2.0 takes any YAML. */
    private static void metadata(Element entry) {
        if (entry.isTosca2()) {
            return;
        }
        if (entry.isMap() || entry.isList()) {
            entry.string();
        } else if (entry.name().equals("template_version") && !entry.text().matches("[0-9].*")) {
            version(entry);
        }
    }

    private static void version(Element entry) {
        if (Versions.sortable(entry.text()) == null) {
            entry.problem(entry.name() + " must be a version, such as \"1.0\" or 1.2.3.beta-4");
        } else if (entry.isTosca2()) {
            // Section 9.1.2.3: unquoted, 1.10 is a float.
            entry.string();
        }
    }

    /** Simple Profile 1.3 section 3.6.10.3. */
    private static void status(Element entry) {
        if (!STATUSES.contains(entry.text())) {
            entry.problem("unknown status " + entry.text() + "; " + Problems.choices(entry.text(), STATUSES));
        }
    }
}
