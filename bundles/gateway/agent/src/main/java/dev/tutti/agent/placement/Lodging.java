package dev.tutti.agent.placement;

import dev.tutti.agent.platform.Platform;
import dev.tutti.planner.bid.Lot;
import dev.tutti.planner.bid.Quote;
import dev.tutti.planner.bid.Stake;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The lots that have needs and no count. An instance that matches runs them once it has room, and keeps them. */
final class Lodging {
    private final Lots lots;
    private final Map<String, Stake> stakes = new HashMap<>();
    private List<Lot> all = List.of();
    private long lookAt;

    Lodging(Lots lots) {
        this.lots = lots;
    }

    void revise(List<Lot> next) {
        all = next.stream().filter(lot -> !lot.isCounted()).toList();
        stakes.clear();
    }

    List<Lot> all() {
        return all;
    }

    Stake stakeIn(Lot lot) {
        return stakes.getOrDefault(lot.name(), Stake.NONE);
    }

    /** Returns when to look again. */
    long turn(long now) {
        boolean looks = now >= lookAt;
        lookAt = looks ? now + Lots.LOOK_AGAIN_AFTER : lookAt;
        for (Lot lot : all) {
            Stake before = stakeIn(lot);
            if (!lots.matches(lot)) {
                stakes.remove(lot.name());
            } else if (before.equals(Stake.NONE) || (looks && !before.holds())) {
                Quote refusal = lots.isRunning(lot) ? null : lots.reserve(lot);
                stakes.put(
                        lot.name(),
                        refusal == null
                                ? new Stake(Stake.Role.HOLDING, null, null)
                                : new Stake(Stake.Role.NONE, null, refusal.unlessLike(before.quote())));
            }
        }
        return stakes.values().stream().allMatch(Stake::holds) ? Platform.NEVER : lookAt;
    }
}
