package dev.tutti.planner.unit;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A unit's steps by their fingerprints, to compare one revision's with another's. A woven step that has gone with
 * its relationship leaves nothing to undo, so it is no reason to run anything again.
 *
 * @param own those that are not woven in
 */
public record Lane(List<String> all, List<String> own) {
    public static Lane of(Unit unit) {
        return new Lane(
                unit.lane().stream().map(Step::fingerprint).toList(),
                unit.lane().stream()
                        .filter(step -> !step.woven())
                        .map(Step::fingerprint)
                        .toList());
    }

    public boolean runsAgainAfter(Lane former) {
        return !all.equals(relevant(former.all, former));
    }

    /** Of the steps that were done in the former lane, those that need not run again in this one. */
    public List<String> stillDone(List<String> done, Lane former) {
        List<String> kept = relevant(done, former);
        int same = 0;
        while (same < Math.min(all.size(), kept.size()) && all.get(same).equals(kept.get(same))) {
            same++;
        }
        return List.copyOf(kept.subList(0, same));
    }

    private List<String> relevant(List<String> steps, Lane former) {
        Set<String> counted = new HashSet<>(all);
        counted.addAll(former.own);
        return steps.stream().filter(counted::contains).toList();
    }
}
