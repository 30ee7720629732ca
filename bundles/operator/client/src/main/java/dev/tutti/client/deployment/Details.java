package dev.tutti.client.deployment;

import dev.tutti.client.rollout.Schedule;
import dev.tutti.client.twin.Devices;
import dev.tutti.planner.bid.Tender;
import dev.tutti.planner.split.Gauge;
import dev.tutti.planner.split.Ledger;
import dev.tutti.planner.split.Strategy;
import dev.tutti.planner.unit.Lineage;
import dev.tutti.protocol.content.Content;
import dev.tutti.protocol.document.Head;
import dev.tutti.tosca.model.Value;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The large part of one revision's record. Agents are given by name.
 *
 * @param inputs JSON of the inputs that were given, by name
 * @param fallback the agent for nodes in no group
 * @param heads for every agent that is or was in the deployment
 * @param owed for an agent, the rank of the last revision that changed its subgraph; 0 once it is known to have run it
 * @param outputs the subgraph that gives the model's outputs, or nothing
 * @param outputsLineage the lineage that goes with it
 * @param stock the chunks of each agent's subgraph
 * @param garbage the chunks that the revision before needed and this one does not, by agent or for operators
 * @param uses for each node that is selected from another deployment, the key of that one's offer
 * @param workflows the names of the model's
 * @param gauges by agent
 * @param tenders the nodes that have needs, or are placed by bids
 * @param devices their models and overrides
 * @param schedule null unless the revision is staged
 */
public record Details(
        Ledger ledger,
        Map<String, String> inputs,
        @Nullable String fallback,
        Strategy strategy,
        Map<String, Head> heads,
        Map<String, Long> owed,
        String outputs,
        Lineage outputsLineage,
        Map<String, List<String>> stock,
        Map<String, List<String>> garbage,
        Map<String, String> uses,
        List<String> workflows,
        Map<String, List<Gauge>> gauges,
        List<Tender> tenders,
        Devices devices,
        @Nullable Schedule schedule) {

    public static final Details NONE = new Details(
            Ledger.EMPTY,
            Map.of(),
            null,
            Strategy.DEFAULT,
            Map.of(),
            Map.of(),
            "",
            Lineage.of("", Map.of()),
            Map.of(),
            Map.of(),
            Map.of(),
            List.of(),
            Map.of(),
            List.of(),
            Devices.NONE,
            null);

    Details with(Ledger other) {
        return new Details(
                other,
                inputs,
                fallback,
                strategy,
                heads,
                owed,
                outputs,
                outputsLineage,
                stock,
                garbage,
                uses,
                workflows,
                gauges,
                tenders,
                devices,
                schedule);
    }

    /** The chunks that are to be on the broker: also those of the stable revision, for instances that are new. */
    Map<String, List<String>> served() {
        Map<String, List<String>> all = new TreeMap<>(stock);
        if (schedule != null) {
            schedule.stable()
                    .stock()
                    .forEach((agent, chunks) -> all.merge(
                            agent,
                            chunks,
                            (some, more) -> Stream.concat(some.stream(), more.stream())
                                    .distinct()
                                    .toList()));
        }
        return all;
    }

    /** With the index of each one's inputs by instance. */
    List<Content> subgraphs() {
        return heads.values().stream()
                .flatMap(head -> Stream.concat(Stream.of(head), Stream.ofNullable(head.stable())))
                .flatMap(head -> head.contents().stream())
                .toList();
    }

    Map<String, Value> inputValues() {
        Map<String, Value> values = new TreeMap<>();
        inputs.forEach((name, json) -> values.put(name, Value.fromJson(json)));
        return values;
    }
}
