package dev.tutti.planner.reconcile;

import dev.tutti.planner.unit.Attribute;
import dev.tutti.planner.unit.Blueprint;
import dev.tutti.planner.unit.Phase;
import dev.tutti.planner.unit.Signals;
import dev.tutti.planner.unit.Unit;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A unit's state, with the blueprint that it follows. */
record Installed(UnitState state, Unit unit, Blueprint blueprint) {
    Installed with(UnitState next) {
        return new Installed(next, unit, blueprint);
    }

    boolean isUp() {
        return state.stage() == Stage.UP && state.failure() == null;
    }

    String valueOf(Attribute own) {
        return state.values().getOrDefault(own.name(), own.initial().json());
    }

    /** Where to begin again when its surroundings have changed. */
    int reconfigureFrom(List<Attribute> changed) {
        int from = unit.stepsBefore(Phase.CONFIGURE);
        if (blueprint.isEntangled(unit)) {
            // An earlier step might set what the changed attribute is made from, and so change it again.
            int start = unit.stepsBefore(Phase.START);
            while (from < start
                    && Collections.disjoint(unit.lane().get(from).reads().values(), changed)) {
                from++;
            }
        }
        return from;
    }

    /** The signals that it gives, but for holds. */
    Map<String, Signal> signals() {
        Map<String, Signal> signals = new LinkedHashMap<>();
        if (isUp()) {
            signals.put(Signals.up(unit.id()), new Signal(state.revision(), ""));
        }
        unit.sets().forEach((attribute, steps) -> {
            if (state.stage() == Stage.UP || (state.done().size() >= steps && state.stage() != Stage.DELETING)) {
                signals.put(attribute.signal(), new Signal(state.revision(), valueOf(attribute)));
            }
        });
        return signals;
    }
}
