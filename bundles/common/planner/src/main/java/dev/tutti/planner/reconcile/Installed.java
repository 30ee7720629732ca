package dev.tutti.planner.reconcile;

import dev.tutti.planner.TuttiTypes;
import dev.tutti.planner.unit.Attribute;
import dev.tutti.planner.unit.Blueprint;
import dev.tutti.planner.unit.Lane;
import dev.tutti.planner.unit.Phase;
import dev.tutti.planner.unit.Signals;
import dev.tutti.planner.unit.Step;
import dev.tutti.planner.unit.Unit;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Trigger;
import dev.tutti.tosca.model.Value;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A unit's state, with the blueprint that it follows. */
record Installed(UnitState state, Unit unit, Blueprint blueprint) {
    Installed with(UnitState next) {
        return new Installed(next, unit, blueprint);
    }

    boolean isUp() {
        return state.stage() == Stage.UP && state.failure() == null;
    }

    /** Whether it would have to be stopped, to become this unit or to be removed. */
    boolean runsAgainAs(@Nullable Unit wanted) {
        return wanted == null || Lane.of(wanted).runsAgainAfter(Lane.of(unit));
    }

    /**
     * Whether going back to a revision without it leaves it alone, because more than the failed update would be lost:
     * it is protected, was up before that update, or has taken over from a node that another agent deletes.
     */
    boolean isSpared(Course course, Blueprint head) {
        Unit wanted = head.units().get(unit.id());
        return wanted != null
                && !unit.isLink()
                && state.stage() != Stage.INITIAL
                && (wanted.care().protects()
                        || course.established().contains(unit.id())
                        || (state.proven() && head.lineage().announcements().containsKey(unit.id())));
    }

    /** The wanted unit's stop, if it is another than this one's, which may be just what the update mends. */
    @Nullable
    Step mendedStop(@Nullable Unit wanted) {
        Step old = unit.step(Phase.STOP);
        Step mended = wanted == null ? null : wanted.step(Phase.STOP);
        return old == null || mended == null || old.fingerprint().equals(mended.fingerprint()) ? null : mended;
    }

    /** Its supervisor stores no secret, so after a restart of the agent it needs the start again, and adopts what runs. */
    boolean supervisesWithSecret() {
        return !blueprint.secrets().isEmpty()
                && unit.lane().stream()
                        .filter(step -> step.phase() == Phase.START)
                        .filter(step ->
                                TuttiTypes.typeOf(step.operation().primary()).isA(TuttiTypes.PROCESS))
                        .flatMap(step -> step.reads().values().stream())
                        .anyMatch(blueprint.secrets()::containsKey);
    }

    String valueOf(Attribute own) {
        return state.values().getOrDefault(own.name(), own.initial().json());
    }

    /** JSON of the attributes that a step's outputs set, by name. Throws {@link EvaluationException} if one does not fit. */
    Map<String, String> attributesFrom(Step step, Map<String, String> outputs) {
        Map<String, String> values = new HashMap<>();
        step.outputs().forEach((name, attribute) -> {
            String text = name.startsWith(Trigger.COUNTER)
                    ? Long.toString(Long.parseLong(valueOf(attribute)) + 1)
                    : outputs.get(name);
            try {
                if (text != null) {
                    values.put(attribute.name(), attribute.kind().parse(text).json());
                } else if (step.operation().outputs().containsKey(name)
                        && !step.hasOptionalOutputs()
                        && valueOf(attribute).equals(Value.NULL.json())) {
                    throw new EvaluationException("it was not returned, and the attribute has no default");
                }
            } catch (EvaluationException e) {
                throw new EvaluationException("output '" + name + "' for " + attribute.slot() + ": " + e.getMessage());
            }
        });
        return values;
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
            if ((state.stage() == Stage.UP || (state.done().size() >= steps && state.stage() != Stage.DELETING))
                    && !unit.isFed(attribute)) {
                signals.put(attribute.signal(), new Signal(state.revision(), valueOf(attribute)));
            }
        });
        return signals;
    }
}
