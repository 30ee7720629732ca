package dev.tutti.planner.reconcile;

import dev.tutti.planner.unit.Phase;
import java.util.List;

/**
 * The instances that one run of a link's operation is about.
 *
 * @param phase says whether they are added, changed or removed
 * @param retry whether an earlier run for them has not succeeded
 */
public record Batch(Phase phase, List<Member> members, boolean retry) {
    /** For a run on request. */
    static final Batch NONE = new Batch(Phase.CALL, List.of(), false);

    public List<String> instances() {
        return members.stream().map(Member::instance).toList();
    }
}
