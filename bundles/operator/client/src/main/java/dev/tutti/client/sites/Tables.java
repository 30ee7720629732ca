package dev.tutti.client.sites;

import dev.tutti.planner.split.Change;
import dev.tutti.planner.split.InstanceReads;
import dev.tutti.planner.split.Placement;
import dev.tutti.protocol.content.ChunkStore;
import dev.tutti.protocol.document.Sheet;
import dev.tutti.tosca.Yaml;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A revision's inputs by instance.
 *
 * @param byAgent only for agents that read any
 * @param caveat what the user should know of them, or nothing
 */
public record Tables(Map<String, Table> byAgent, String caveat) {
    public static final Tables NONE = new Tables(Map.of(), "");

    private static final int MOST_DIFFERENCES = 100;

    public Table of(String agent) {
        return byAgent.getOrDefault(agent, Table.EMPTY);
    }

    /** The inputs of which some instance has a value of its own. */
    public Set<String> given() {
        return byAgent.values().stream()
                .flatMap(table -> table.rows().values().stream())
                .flatMap(row -> row.values().keySet().stream())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    public Map<String, Sheet> store(ChunkStore chunks) throws IOException {
        Map<String, Sheet> sheets = new TreeMap<>();
        for (Map.Entry<String, Table> table : byAgent.entrySet()) {
            sheets.put(table.getKey(), table.getValue().store(chunks));
        }
        return sheets;
    }

    /** The planner sees the inputs open, so it finds nothing changed in a node when only their values have. */
    public List<Change> addTo(List<Change> changes, Tables former, Topology model, Placement.Agents agents)
            throws InvalidModelException {
        if (byAgent.isEmpty()) {
            return changes;
        }
        Set<String> open = byAgent.values().stream()
                .flatMap(table -> table.inputs().stream())
                .collect(Collectors.toSet());
        Map<List<String>, List<InstanceReads.Use>> uses = InstanceReads.in(model, agents, open).stream()
                .collect(Collectors.groupingBy(use -> List.of(use.agent(), use.node())));
        Map<List<String>, List<Change.Difference>> byInput = new HashMap<>();
        return changes.stream()
                .map(change -> {
                    boolean stays =
                            change.action() == Change.Action.UNCHANGED || change.action() == Change.Action.RECONFIGURED;
                    Change.Action action = change.action();
                    List<Change.Difference> differences = new ArrayList<>(change.differences());
                    for (InstanceReads.Use use : stays
                            ? uses.getOrDefault(List.of(change.agent(), change.node()), List.of())
                            : List.<InstanceReads.Use>of()) {
                        List<Change.Difference> own = byInput.computeIfAbsent(
                                List.of(use.agent(), use.input()),
                                any -> differences(use.agent(), use.input(), former));
                        differences.addAll(own);
                        action = use.restarts() && !own.isEmpty() ? Change.Action.RECONFIGURED : action;
                    }
                    return new Change(change.agent(), change.node(), action, change.reason(), differences);
                })
                .toList();
    }

    private List<Change.Difference> differences(String agent, String input, Tables former) {
        Table before = former.of(agent);
        Table after = of(agent);
        SortedSet<String> names = new TreeSet<>(after.rows().keySet());
        names.addAll(before.rows().keySet());
        List<Change.Difference> all = new ArrayList<>();
        for (String name : Stream.concat(Stream.of(""), names.stream()).toList()) {
            String from = before.valuesOf(name).get(input);
            String to = after.valuesOf(name).get(input);
            if (!Objects.equals(from, to)) {
                String where = name.isEmpty() ? "instances with no row" : new Site(agent, name).toString();
                all.add(new Change.Difference("input " + input + " on " + where, shown(input, from), shown(input, to)));
            }
        }
        return all.size() <= MOST_DIFFERENCES
                ? all
                : Stream.concat(
                                all.stream().limit(MOST_DIFFERENCES),
                                Stream.of(new Change.Difference(
                                        "input %s on %d more instances".formatted(input, all.size() - MOST_DIFFERENCES),
                                        "...",
                                        "...")))
                        .toList();
    }

    private static @Nullable String shown(String input, @Nullable String json) {
        return json == null || json.equals(Value.NULL.json())
                ? null
                : Yaml.unlessSecret(
                        json.contains("\"token\":") ? "token" : input,
                        Value.fromJson(json).brief());
    }
}
