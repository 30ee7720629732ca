package dev.tutti.planner.reconcile;

import dev.tutti.planner.TuttiTypes;
import dev.tutti.planner.unit.Blueprint;
import dev.tutti.planner.unit.Phase;
import dev.tutti.planner.unit.Step;
import dev.tutti.planner.unit.Unit;
import dev.tutti.tosca.model.Type;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Which artifact types have no executor here. Each method names the first, or gives null. */
record Executors(Predicate<Type> canRun) {
    @Nullable
    String missingFor(Blueprint target, Standby standby) {
        return target.units().values().stream()
                .filter(unit -> standby.reasonFor(unit) == null)
                .map(this::missingFor)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    @Nullable
    String missingFor(Unit unit) {
        return unit.steps().stream()
                .filter(step -> step.phase() != Phase.CALL)
                .map(this::missingFor)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    @Nullable
    String missingFor(Step step) {
        Type type = TuttiTypes.typeOf(step.operation().primary());
        return step.isNothing() || canRun.test(type) ? null : type.name();
    }

    /** The executor, or else the secret, in the user's words. */
    @Nullable
    String lackedBy(Blueprint next, Predicate<Unit> concerned, Stock stock) {
        for (Unit unit : next.units().values().stream().filter(concerned).toList()) {
            // A plugin that comes with the revision may bring any executor.
            String missing = next.plugins().isEmpty() || unit.isPlugin() ? missingFor(unit) : null;
            String lacking = missing != null ? Rules.executorFor(missing) : stock.lackedBy(unit, next);
            if (lacking != null) {
                return lacking;
            }
        }
        return null;
    }
}
