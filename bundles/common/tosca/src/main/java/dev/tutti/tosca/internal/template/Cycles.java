package dev.tutti.tosca.internal.template;

import static java.util.stream.Collectors.joining;

import dev.tutti.tosca.internal.yaml.Problems;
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

    private record Visit(Slot slot, Iterator<Reference> references) {}

    private final Topology topology;
    private final Problems problems;
    private final Set<Slot> seen = new HashSet<>();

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
            }
        }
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
