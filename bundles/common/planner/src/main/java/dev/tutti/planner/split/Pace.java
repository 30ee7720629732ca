package dev.tutti.planner.split;

import java.util.List;
import java.util.stream.Collectors;

/**
 * How fast a Rollout policy lets a revision spread.
 *
 * @param waves the size of each after the canary; the last one repeats
 * @param healthyFor in seconds
 */
public record Pace(Portion canary, List<Portion> waves, Portion budget, int healthyFor) {
    static final Pace USUAL =
            new Pace(new Portion(1, false), List.of(new Portion(25, true)), new Portion(0, false), 30);

    /** How many may start next, when so many of all have been found healthy. */
    public int next(int healthy, int all) {
        int reached = canary.roundedUp(all);
        for (int wave = 0; healthy >= reached && wave < waves.size() - 1; wave++) {
            reached += waves.get(wave).roundedUp(all);
        }
        return healthy < reached
                ? reached - healthy
                : waves.get(waves.size() - 1).roundedUp(all);
    }

    @Override
    public String toString() {
        return "a canary of %s, then waves of up to %s, each healthy for %d s; the failure budget is %s"
                .formatted(
                        canary,
                        waves.stream().map(Portion::toString).collect(Collectors.joining(", ")),
                        healthyFor,
                        budget);
    }
}
