package dev.tutti.planner.split;

import dev.tutti.planner.unit.Gathering;
import dev.tutti.planner.unit.Lineage;
import dev.tutti.planner.unit.Terms;
import dev.tutti.planner.unit.Units;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;

/** Works out a model's outputs from the values that agents have released to its operators. */
public final class Outputs {
    private Outputs() {}

    /** An output is null while an attribute that it reads is not known. {@code reported} holds JSON by agent, signal and instance; a path without ALL reads the first instance. */
    public static Map<String, Value> of(
            Topology subgraph, Lineage lineage, Map<String, Map<String, Map<String, String>>> reported) {
        Terms terms = Terms.of(subgraph);
        var units = new Units(subgraph, terms.scope(), lineage);
        // Only a value's owner is believed about it.
        Map<String, Map<String, String>> values = new HashMap<>();
        terms.exchanges()
                .forEach((agent, exchange) -> exchange.reads()
                        .forEach(slot -> values.computeIfAbsent(
                                units.attribute(slot).signal(), reported.getOrDefault(agent, Map.of())::get)));
        Map<String, Value> outputs = new LinkedHashMap<>();
        subgraph.outputs().forEach((name, output) -> {
            try {
                Expression spread = Gathering.spread(output.value(), slot -> {
                    Map<String, String> table = values.get(units.attribute(slot).signal());
                    return table == null ? null : new TreeMap<>(table);
                });
                Expression result = spread.reduce(reference -> {
                    Map<String, String> table = reference instanceof Reference.Read read
                            ? values.get(units.attribute(read.slot()).signal())
                            : null;
                    return table == null
                            ? reference
                            : Value.fromJson(table.values().iterator().next());
                });
                outputs.put(name, result instanceof Value value ? value : Value.NULL);
            } catch (EvaluationException e) {
                throw new EvaluationException("output '" + name + "': " + e.getMessage());
            }
        });
        return outputs;
    }
}
