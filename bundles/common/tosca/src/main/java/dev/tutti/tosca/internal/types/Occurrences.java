package dev.tutti.tosca.internal.types;

import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.model.Value;

/** How often a requirement or capability may be used (TOSCA 2.0 section 8.4; Simple Profile 1.3 section 3.7.3). */
public record Occurrences(long least, long most) {
    public static final Occurrences ANY = new Occurrences(0, Long.MAX_VALUE);
    public static final Occurrences ONCE = new Occurrences(1, 1);

    /** Only a range that is written down holds, because models for other tools repeat requirements and leave them out. */
    static Occurrences defined(Element definition, Occurrences inherited) {
        Element written = definition.get(definition.isTosca2() ? "count_range" : "occurrences");
        Occurrences range = written.exists() ? range(written, inherited) : inherited;
        // Section 8.4.1.
        if (written.isTosca2() && (range.least < inherited.least || range.most > inherited.most)) {
            written.problem("count_range must lie within the range that it refines; narrow it");
        }
        return range;
    }

    /** In an assignment it may be a single number (sections 3.8.1 and 3.8.2 of 1.3). */
    public static Occurrences assigned(Element assignment, Occurrences otherwise) {
        if (assignment.isTosca2() || !assignment.has("occurrences")) {
            return otherwise;
        }
        Element written = assignment.get("occurrences");
        return written.scalar() instanceof Value.Whole count && count.value() >= 0
                ? new Occurrences(count.value(), count.value())
                : range(written, otherwise);
    }

    private static Occurrences range(Element range, Occurrences otherwise) {
        if (range.isList() && range.items().size() == 2 && range.items().get(0).scalar() instanceof Value.Whole least) {
            Element upper = range.items().get(1);
            long most = upper.scalar() instanceof Value.Whole whole
                    ? whole.value()
                    : upper.text().equals("UNBOUNDED") ? Long.MAX_VALUE : -1;
            if (0 <= least.value() && least.value() <= most) {
                return new Occurrences(least.value(), most);
            }
        }
        range.problem(range.name() + " must be a range, such as [0, 1] or [1, UNBOUNDED]");
        return otherwise;
    }
}
