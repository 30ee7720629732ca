package dev.tutti.client.model;

import dev.tutti.planner.split.Placement;
import dev.tutti.planner.split.Split;
import dev.tutti.planner.split.Strategy;
import dev.tutti.planner.split.Subgraph;
import dev.tutti.planner.unit.Exchange;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Problem;
import dev.tutti.tosca.model.Slot;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * What a strategy makes of a model.
 *
 * @param problems why it refuses the model; then there are no costs
 */
public record Comparison(Strategy strategy, List<Cost> costs, List<Problem> problems) {
    /**
     * What one agent gets.
     *
     * @param bytes of the CSAR that {@code split} writes
     * @param values those of other agents' nodes
     * @param messages see {@link Subgraph#messages}
     */
    public record Cost(String agent, long bytes, List<String> values, int messages) {}

    /** One for each strategy. A model that all of them refuse is invalid, for the reasons that the default gives. */
    public static List<Comparison> of(Source source, Placement.Agents agents)
            throws IOException, InvalidModelException {
        List<Comparison> all = new ArrayList<>();
        for (Strategy strategy : Strategy.values()) {
            try {
                Split split = Split.of(source.topology(), agents, source.digests(), strategy);
                all.add(new Comparison(strategy, costsOf(split, source), List.of()));
            } catch (InvalidModelException e) {
                all.add(new Comparison(strategy, List.of(), e.problems()));
            }
        }
        for (Comparison each : all) {
            if (each.strategy == Strategy.DEFAULT && all.stream().noneMatch(other -> other.problems.isEmpty())) {
                throw new InvalidModelException(each.problems);
            }
        }
        return all;
    }

    private static List<Cost> costsOf(Split split, Source source) throws IOException {
        List<Cost> costs = new ArrayList<>();
        for (Map.Entry<String, Subgraph> each : split.subgraphs().entrySet()) {
            Subgraph subgraph = each.getValue();
            if (!each.getKey().equals(Exchange.OPERATORS)) {
                var counter = new Counter();
                source.writeCsar(subgraph.topology(), counter);
                List<String> values = subgraph.foreignValues().stream()
                        .map(Slot::toString)
                        .distinct()
                        .toList();
                costs.add(new Cost(each.getKey(), counter.bytes, values, subgraph.messages()));
            }
        }
        return costs;
    }

    private static final class Counter extends OutputStream {
        long bytes;

        @Override
        public void write(int oneByte) {
            bytes++;
        }

        @Override
        public void write(byte[] buffer, int offset, int length) {
            bytes += length;
        }
    }
}
