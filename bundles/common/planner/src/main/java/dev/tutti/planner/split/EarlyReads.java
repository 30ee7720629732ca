package dev.tutti.planner.split;

import static java.util.Objects.requireNonNull;

import dev.tutti.planner.unit.Expansion;
import dev.tutti.planner.unit.Unit;
import dev.tutti.planner.unit.Units;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Operation;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Value;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A playbook only may set an attribute that no output is mapped to. So a node that has to be up before that playbook
 * can run gets the attribute's first value, where waiting for another would never end.
 */
final class EarlyReads implements Rewrite {
    private static final Set<String> BEFORE_UP = Set.of(
            "create",
            "pre_configure_source",
            "pre_configure_target",
            "configure",
            "post_configure_source",
            "post_configure_target",
            "start",
            "check");

    private final Units units;
    private final Map<Slot, Unit> setters = new HashMap<>();

    EarlyReads(Units units) {
        this.units = units;
        for (Unit unit : units.byId().values()) {
            unit.sets().keySet().stream()
                    .filter(set ->
                            units.isUndeclared(set.slot()) && !set.initial().equals(Value.NULL))
                    .forEach(set -> setters.put(set.slot(), unit));
        }
    }

    boolean exist() {
        return units.byId().values().stream()
                .anyMatch(unit -> unit.reads().stream().anyMatch(read -> isEarly(read.slot(), unit.node())));
    }

    @Override
    public Operation of(Operation operation, String name, String runner) {
        if (!BEFORE_UP.contains(name)) {
            return operation;
        }
        Map<String, Expression> inputs = new LinkedHashMap<>(operation.inputs());
        inputs.replaceAll((key, written) -> {
            Expression input = units.expansion().expand(written, operation.position());
            return Expansion.reads(input).stream().anyMatch(read -> isEarly(read.slot(), runner))
                    ? units.expansion().substitute(input, operation.position(), each -> valueOf(each, runner))
                    : written;
        });
        return operation.with(inputs);
    }

    private Expression valueOf(Reference reference, String reader) {
        return reference instanceof Reference.Read read && isEarly(read.slot(), reader)
                ? units.attribute(read.slot()).initial()
                : reference;
    }

    private boolean isEarly(Slot slot, String reader) {
        Unit setter = setters.get(slot);
        Deque<String> pending = new ArrayDeque<>(setter == null ? List.of() : setter.awaits());
        Set<String> seen = new HashSet<>(pending);
        while (!pending.isEmpty()) {
            Unit awaited = requireNonNull(units.byId().get(pending.pop()));
            if (!awaited.isLink() && awaited.node().equals(reader)) {
                return !requireNonNull(setter).node().equals(reader);
            }
            awaited.awaits().stream().filter(seen::add).forEach(pending::add);
        }
        return false;
    }
}
