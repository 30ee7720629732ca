package dev.tutti.client.deployment;

import static java.util.Objects.requireNonNull;

import dev.tutti.client.model.AgentNames;
import dev.tutti.planner.split.Change;
import dev.tutti.planner.split.Ledger;
import dev.tutti.planner.unit.AgentPattern;
import dev.tutti.planner.unit.Lineage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** The agents that a revision's names stand for, with each pattern expanded against the directory as it is now. */
final class Lineup {
    private final Details before;
    private final Ledger after;
    private final Map<String, List<String>> members = new HashMap<>();
    private final Set<String> formerMembers;
    private final Set<String> all = new TreeSet<>();

    /** Where a pattern's agents have inputs by instance, it covers only those that are {@code tabulated}. */
    Lineup(Details before, Ledger after, AgentNames names, Set<String> tabulated) {
        this.before = before;
        this.after = after;
        after.nodes().values().forEach(node -> members.computeIfAbsent(node.agent(), names::membersOf));
        members.replaceAll((name, agents) -> Collections.disjoint(agents, tabulated)
                ? agents
                : agents.stream().filter(tabulated::contains).toList());
        formerMembers = new TreeSet<>(before.heads().keySet());
        formerMembers.removeIf(
                agent -> requireNonNull(before.heads().get(agent)).subgraph() == null);
        all.addAll(before.heads().keySet());
        after.peers().keySet().stream().filter(name -> !AgentPattern.is(name)).forEach(all::add);
        members.values().forEach(all::addAll);
    }

    /** All that are or were in the deployment. */
    Set<String> agents() {
        return all;
    }

    List<String> membersOf(String name) {
        return members.getOrDefault(name, List.of());
    }

    /** Whether a pattern covers an agent that has no subgraph yet. */
    boolean hasNewcomers() {
        return members.keySet().stream()
                .filter(AgentPattern::is)
                .anyMatch(name -> !formerMembers.containsAll(membersOf(name)));
    }

    /** Those whose reports an agent takes, and to whom it may report. */
    List<String> peersOf(String agent, Lineage lineage) {
        Set<String> names = after.peersOf(agent);
        lineage.announcements().values().forEach(names::addAll);
        after.moves().stream()
                .filter(move -> AgentPattern.covers(move.agent(), agent))
                .map(move -> after.nodes().get(move.node()))
                .filter(Objects::nonNull)
                .forEach(successor -> names.add(successor.agent()));
        return names.stream()
                .flatMap(name -> AgentPattern.expand(name, all).stream())
                .filter(peer -> !peer.equals(agent))
                .distinct()
                .sorted()
                .toList();
    }

    /** For each agent by its own name, so that no pattern hides a deletion, or gets round a policy on an agent. */
    List<Change> changes(List<Change> planned) {
        if (after.peers().keySet().stream().noneMatch(AgentPattern::is)) {
            return planned;
        }
        Map<String, Ledger.Entry> formerById = new HashMap<>();
        before.ledger().nodes().values().forEach(node -> formerById.put(node.id(), node));
        List<Change> changes = new ArrayList<>();
        for (Change change : planned) {
            Ledger.Entry former = change.action() == Change.Action.DELETED
                    ? before.ledger().nodes().get(change.node())
                    : change.action() == Change.Action.ADDED
                            ? null
                            : formerById.get(requireNonNull(after.nodes().get(change.node()))
                                    .id());
            Set<String> had =
                    new TreeSet<>(former == null ? List.of() : AgentPattern.expand(former.agent(), formerMembers));
            if (change.action() == Change.Action.DELETED) {
                // A ledger from agents' reports has an entry for each of them.
                after.nodes().values().stream()
                        .filter(node -> node.id().equals(requireNonNull(former).id()))
                        .forEach(node -> membersOf(node.agent()).forEach(had::remove));
                had.forEach(agent -> changes.add(on(agent, change, change.action())));
            } else {
                for (String agent : membersOf(change.agent())) {
                    changes.add(on(agent, change, had.remove(agent) ? change.action() : Change.Action.ADDED));
                }
                had.forEach(agent -> changes.add(new Change(
                        agent,
                        requireNonNull(former).name(),
                        Change.Action.DELETED,
                        "'" + change.agent() + "' does not cover this agent",
                        List.of())));
            }
        }
        changes.sort(Comparator.comparing(Change::agent));
        return changes;
    }

    private static Change on(String agent, Change change, Change.Action action) {
        return new Change(agent, change.node(), action, change.reason(), change.differences());
    }
}
