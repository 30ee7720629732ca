package dev.tutti.client.sites;

import static java.util.Objects.requireNonNull;

import dev.tutti.planner.split.InstanceReads;
import dev.tutti.planner.split.Placement;
import dev.tutti.tosca.OpenInputs;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Kind;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Position;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * A model's inputs, and which agents read those that are open.
 *
 * @param uses by agent
 */
record Readers(
        Map<String, Parameter> inputs,
        OpenInputs open,
        Map<String, List<InstanceReads.Use>> uses,
        Map<String, Set<String>> inputsByAgent) {

    static Readers in(Topology model, OpenInputs open, Placement.Agents agents) throws InvalidModelException {
        Map<String, List<InstanceReads.Use>> uses = InstanceReads.in(model, agents, open.names()).stream()
                .collect(Collectors.groupingBy(InstanceReads.Use::agent));
        Map<String, Set<String>> inputsByAgent = new TreeMap<>();
        uses.forEach((agent, own) -> inputsByAgent.put(
                agent, own.stream().map(InstanceReads.Use::input).collect(Collectors.toCollection(TreeSet::new))));
        return new Readers(model.inputs(), open, uses, inputsByAgent);
    }

    Set<String> inputsOf(String agent) {
        return requireNonNull(inputsByAgent.get(agent));
    }

    Map<String, Value> fallbacksOf(String agent) {
        Map<String, Value> values = new HashMap<>();
        inputsOf(agent).forEach(input -> open.fallback(input).ifPresent(value -> values.put(input, value)));
        return values;
    }

    Kind kindOf(String input) {
        return requireNonNull(inputs.get(input)).kind();
    }

    Position placeOf(String input) {
        return requireNonNull(inputs.get(input)).position();
    }
}
