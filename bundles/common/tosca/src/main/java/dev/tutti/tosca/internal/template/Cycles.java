package dev.tutti.tosca.internal.template;

import static java.util.stream.Collectors.joining;

import dev.tutti.tosca.internal.yaml.Problems;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import dev.tutti.tosca.model.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds values that are worked out from themselves. It keeps its own stack, since a chain can be as long as the model. */
final class Cycles {
    private static final int SHOWN = 10;
    private static final long MAX_SIZE = 1 << 20;

    private record Visit(Slot slot, Iterator<Reference> references) {}

    private final Topology topology;
    private final Problems problems;
    private final Set<Slot> seen = new HashSet<>();

    /** How many items each value has once it is worked out. Lists that each hold the last one twice would fill any memory. */
    private final Map<Slot, Long> sizes = new HashMap<>();

    /** The depth of each slot that is on the stack. */
    private final Map<Slot, Integer> open = new HashMap<>();

    private final List<Visit> stack = new ArrayList<>();

    Cycles(Topology topology, Problems problems) {
        this.topology = topology;
        this.problems = problems;
    }

    void check(Values values) {
        for (Map<String, Parameter> parameters : List.of(values.properties(), values.attributes())) {
            for (Parameter parameter : parameters.values()) {
                if (!(parameter.value() instanceof Value)) {
                    parameter.value().references().forEach(this::follow);
                }
            }
        }
    }

    private void follow(Reference start) {
        enter(start);
        while (!stack.isEmpty()) {
            Visit top = stack.get(stack.size() - 1);
            if (top.references().hasNext()) {
                enter(top.references().next());
            } else {
                open.remove(stack.remove(stack.size() - 1).slot());
                measure(top.slot());
            }
        }
    }

    private void measure(Slot slot) {
        Parameter parameter = topology.parameter(slot);
        long size = sizeOf(parameter.value());
        if (size > MAX_SIZE) {
            problems.add(parameter.position(), slot + " holds more than 1,048,576 values of others; read it in parts");
        } else if (size > 1) {
            sizes.put(slot, size);
        }
    }

    private long sizeOf(Expression value) {
        if (value instanceof Expression.ListOf list) {
            return list.items().stream().mapToLong(this::sizeOf).sum();
        } else if (value instanceof Expression.MapOf map) {
            return map.entries().values().stream().mapToLong(this::sizeOf).sum();
        }
        return value instanceof Reference.Read read && read.path().isEmpty() ? sizes.getOrDefault(read.slot(), 1L) : 1;
    }

    private void enter(Reference reference) {
        if (!(reference instanceof Reference.Read read)) {
            return;
        }
        Integer depth = open.get(read.slot());
        if (depth != null) {
            String path = stack.subList(depth, stack.size()).stream()
                    .limit(SHOWN)
                    .map(visit -> visit.slot().toString())
                    .collect(joining(" -> "));
            problems.add(
                    read.position(),
                    "these values depend on each other: " + path
                            + (stack.size() - depth > SHOWN ? " -> ... -> " : " -> ") + read.slot()
                            + "; give one of them a value of its own");
        } else if (seen.add(read.slot())) {
            open.put(read.slot(), stack.size());
            stack.add(new Visit(
                    read.slot(),
                    topology.parameter(read.slot()).value().references().iterator()));
        }
    }
}
