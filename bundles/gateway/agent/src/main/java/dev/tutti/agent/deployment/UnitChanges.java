package dev.tutti.agent.deployment;

import dev.tutti.planner.reconcile.Progress;
import dev.tutti.planner.reconcile.UnitState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Has the journal take only what a unit has added since its last entry. A node has steps for each of its
 * relationships, so the journal would else grow by the square of those.
 */
final class UnitChanges {
    /** With fewer, the whole is nearly as short. */
    private static final int FEWEST_STEPS = 8;

    /**
     * Progress as the journal has it.
     *
     * @param continued by id, for the units that have only their new steps and values: how many steps came before
     */
    record Shortened(Progress progress, Map<String, Integer> continued) {}

    private final Map<String, UnitState> journalled = new HashMap<>();

    /** Until {@link #saved}, these units are next written whole: a write that fails may have lasted, or not. */
    Shortened shorten(Progress progress) {
        progress.forgotten().forEach(journalled::remove);
        List<UnitState> units = new ArrayList<>();
        Map<String, Integer> continued = new TreeMap<>();
        for (UnitState unit : progress.units()) {
            UnitState before = journalled.remove(unit.id());
            if (before != null && unit.addsTo(before)) {
                units.add(unit.without(before));
                continued.put(unit.id(), before.done().size());
            } else {
                units.add(unit);
            }
        }
        return new Shortened(progress.withUnits(units), continued);
    }

    void saved(Progress progress) {
        for (UnitState unit : progress.units()) {
            if (unit.done().size() >= FEWEST_STEPS) {
                journalled.put(unit.id(), unit);
            }
        }
    }

    /** Call before the journal is replaced. */
    void forget() {
        journalled.clear();
    }

    /** The newest whole state of each unit, from a journal's entries in their order. */
    static List<UnitState> restore(List<Shortened> entries) {
        Map<String, UnitState> units = new LinkedHashMap<>();
        for (Shortened entry : entries) {
            entry.progress().forgotten().forEach(units::remove);
            for (UnitState unit : entry.progress().units()) {
                Integer steps = entry.continued().get(unit.id());
                if (steps == null) {
                    units.put(unit.id(), unit);
                } else {
                    // Past an entry that the disk has damaged, the steps would have a gap.
                    units.computeIfPresent(
                            unit.id(), (id, before) -> before.done().size() == steps ? unit.onTopOf(before) : before);
                }
            }
        }
        return List.copyOf(units.values());
    }
}
