package dev.tutti.tosca.internal.types;

import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.model.Value;

/** How often a requirement or capability may be used (TOSCA 2.0 section 8.4; Simple Profile 1.3 section 3.7.3). */
final class Occurrences {
    private Occurrences() {}

    /** The upper bound. Only one that is written down holds, because models for other tools repeat requirements. */
    static long most(Element definition, long inherited) {
        Element range = definition.get(definition.isTosca2() ? "count_range" : "occurrences");
        if (!range.exists()) {
            return inherited;
        }
        if (range.isList() && range.items().size() == 2 && range.items().get(0).scalar() instanceof Value.Whole least) {
            Element upper = range.items().get(1);
            long most = upper.scalar() instanceof Value.Whole whole
                    ? whole.value()
                    : upper.text().equals("UNBOUNDED") ? Long.MAX_VALUE : -1;
            if (0 <= least.value() && least.value() <= most) {
                return most;
            }
        }
        range.problem(range.name() + " must be a range, such as [0, 1] or [1, UNBOUNDED]");
        return inherited;
    }
}
