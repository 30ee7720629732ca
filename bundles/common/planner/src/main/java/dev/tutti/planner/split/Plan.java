package dev.tutti.planner.split;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tutti.planner.unit.AgentPattern;
import dev.tutti.planner.unit.Aliases;
import dev.tutti.planner.unit.Attribute;
import dev.tutti.planner.unit.Exchange;
import dev.tutti.planner.unit.Lane;
import dev.tutti.planner.unit.Lineage;
import dev.tutti.planner.unit.Phase;
import dev.tutti.planner.unit.Signals;
import dev.tutti.planner.unit.Terms;
import dev.tutti.planner.unit.Unit;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The way from a deployment's last revision to a model: what changes, and what each agent must be told. */
public final class Plan {
    private static final int MOST_DEPARTED = 10_000;

    private final Ledger before;
    private final long rank;
    private final Kinship kinship;
    private final Split split;
    private final Map<String, Ledger.Entry> nodes = new LinkedHashMap<>();
    private final Map<String, Ledger.Mark> marks = new LinkedHashMap<>();
    private final Set<String> reconfigured = new HashSet<>();
    private final Set<String> reshaped = new HashSet<>();

    /** By agent, the links that are told when their targets change, on that agent too. */
    private final Map<String, List<Unit>> noticing;

    private final Ledger after;

    /**
     * Where a revision stands in its deployment's history.
     *
     * @param restored for a rollback, the ledger of the revision whose model comes back, so that renames and replacements are undone
     * @param rank orders revisions, also those of the same number
     */
    public record Basis(Ledger before, Ledger restored, int number, long rank) {}

    /** An empty topology plans an undeploy. */
    public static Plan of(
            Basis basis, Topology written, Placement.Agents agents, Map<String, String> digests, Strategy strategy)
            throws InvalidModelException {
        Placement placement = Split.place(written, agents);
        Topology model = Split.completed(written, placement);
        var plan = new Plan(
                basis,
                model,
                placement,
                digests,
                strategy,
                new Kinship(basis, model, placement, agents.canonical(), Map.of()));
        Map<String, String> replaced = plan.replacedByPolicy(basis.restored());
        return replaced.isEmpty()
                ? plan
                : new Plan(
                        basis,
                        model,
                        placement,
                        digests,
                        strategy,
                        new Kinship(basis, model, placement, agents.canonical(), replaced));
    }

    private Plan(
            Basis basis,
            Topology model,
            Placement placement,
            Map<String, String> digests,
            Strategy strategy,
            Kinship kinship)
            throws InvalidModelException {
        before = basis.before();
        rank = basis.rank();
        this.kinship = kinship;
        split = new Split(model, placement, digests, kinship.lineage(), strategy);
        Map<String, List<Unit>> byNode = new LinkedHashMap<>();
        units().forEach(unit ->
                byNode.computeIfAbsent(unit.node(), any -> new ArrayList<>()).add(unit));
        Map<String, Map<String, String>> terms = new HashMap<>();
        for (Subgraph subgraph : split.subgraphs().values()) {
            Terms.lotsOf(subgraph.topology(), subgraph.lineage())
                    .forEach(lot -> lot.nodes().forEach(id -> terms.put(id, lot.terms())));
        }
        byNode.forEach((name, units) -> nodes.put(
                name,
                new Ledger.Entry(
                        units.get(0).id(),
                        name,
                        model.node(name).type().name(),
                        kinship.hostIdOf(name),
                        placement.agentOf(units.get(0)),
                        units.get(0).care().protects(),
                        units.get(0).care().renamedFrom(),
                        joined(
                                Summary.of(
                                        model.node(name), units, split.units().expansion(), digests),
                                terms.getOrDefault(units.get(0).id(), Map.of())))));
        noticing = split.units().byId().values().stream()
                .filter(unit -> unit.step(Phase.CHANGE) != null)
                .collect(Collectors.groupingBy(placement::agentOf));
        mark();
        after = new Ledger(kinship.usualBirth(), nodes, marks, releases(), moves(), departed(), removals(), peers());
    }

    private static Map<String, String> joined(Map<String, String> values, Map<String, String> more) {
        Map<String, String> all = new LinkedHashMap<>(values);
        all.putAll(more);
        return all;
    }

    public Split split() {
        return split;
    }

    public Ledger ledger() {
        return after;
    }

    public List<Change> changes() {
        List<Change> changes = new ArrayList<>();
        Map<String, Ledger.Entry> left = new LinkedHashMap<>(before.nodes());
        nodes.forEach((name, node) -> {
            String formerName = kinship.formerNameOf(name);
            Ledger.Entry former = left.remove(formerName);
            if (former == null) {
                changes.add(new Change(node.agent(), name, Change.Action.ADDED, "", List.of()));
                return;
            }
            List<Change.Difference> differences = Change.Difference.between(former.values(), node.values());
            if (former.id().equals(node.id())) {
                Change.Action action =
                        reconfigured.contains(name) ? Change.Action.RECONFIGURED : Change.Action.UNCHANGED;
                String reason = name.equals(formerName) ? "" : "renamed from " + formerName;
                changes.add(new Change(node.agent(), name, action, reason, differences));
            } else {
                String reason = kinship.whyReplaced(name);
                changes.add(new Change(
                        former.agent(), requireNonNull(formerName), Change.Action.DELETED, reason, List.of()));
                changes.add(new Change(node.agent(), name, Change.Action.ADDED, reason, differences));
            }
        });
        left.forEach((name, node) -> changes.add(new Change(node.agent(), name, Change.Action.DELETED, "", List.of())));
        changes.sort(Comparator.comparing(Change::agent));
        return changes;
    }

    /** Whether an agent loses a unit, which it can while its subgraph stays the same. */
    public boolean reshapes(String agent) {
        return reshaped.stream().anyMatch(name -> AgentPattern.covers(name, agent));
    }

    /** The nodes that this would delete, though the revision before or this one protects them. */
    public List<String> protectedDeletions(List<Change> changes) {
        return changes.stream()
                .filter(change -> change.action() == Change.Action.DELETED)
                .map(Change::node)
                .distinct()
                .filter(name -> Stream.of(before.nodes().get(name), nodes.get(name))
                        .anyMatch(node -> node != null && node.protect()))
                .toList();
    }

    /** What an agent, or {@link Exchange#OPERATORS}, needs to know beside its subgraph. */
    public Lineage lineageFor(String member) {
        String agent = AgentPattern.among(split.subgraphs().keySet(), member);
        Subgraph subgraph = split.subgraphs().get(agent);
        Lineage own = subgraph == null ? Lineage.of("", Map.of()) : subgraph.lineage();
        Map<String, Exchange> exchanges =
                subgraph == null ? Map.of() : subgraph.terms().exchanges();

        Map<String, Long> changes = new TreeMap<>();
        Set<String> awaited = new HashSet<>();
        for (Exchange exchange : exchanges.values()) {
            awaited.addAll(exchange.awaits());
            exchange.awaits().forEach(node -> changes.put(Signals.up(idOf(node)), changed(idOf(node))));
            for (Slot slot : exchange.reads().stream()
                    .filter(split.units().expansion()::isDynamic)
                    .toList()) {
                Attribute attribute = split.units().attribute(slot);
                Ledger.Release release = requireNonNull(after.releases().get(agent + " " + attribute.signal()));
                changes.put(
                        attribute.signal(),
                        Math.max(
                                release.changed(),
                                changed(split.setterOf(attribute).id())));
            }
        }

        for (Unit unit : noticing.getOrDefault(agent, List.of())) {
            String target = unit.ends().get(1);
            if (marks.containsKey(target)) {
                changes.put(Signals.up(target), changed(target));
            }
        }
        Map<String, Long> removals = new TreeMap<>();
        for (String peer : after.peersOf(member)) {
            if (after.removals().containsKey(peer)) {
                removals.put(peer, after.removals().get(peer));
            }
        }
        Map<String, String> successors = new TreeMap<>();
        Map<String, List<String>> announcements = new TreeMap<>();
        for (Ledger.Move move : after.moves()) {
            boolean movedHere = requireNonNull(nodes.get(move.node())).agent().equals(agent);
            boolean party = AgentPattern.covers(move.agent(), member) || movedHere;
            if (party || awaited.contains(move.node())) {
                UnaryOperator<String> told = !party && split.strategy().hidesNames() ? Aliases::ofId : id -> id;
                successors.put(told.apply(move.id()), told.apply(idOf(move.node())));
                changes.put(Signals.up(idOf(move.node())), changed(idOf(move.node())));
            }
            if (movedHere) {
                announcements
                        .computeIfAbsent(idOf(move.node()), any -> new ArrayList<>())
                        .add(move.agent());
            }
        }
        changes.values().removeIf(revision -> revision == 0);
        return new Lineage(after.birth(), own.ids(), changes, removals, successors, announcements, own.fingerprints());
    }

    /** By name, with the id of the restored node that each is the same as again, or else nothing. */
    private Map<String, String> replacedByPolicy(Ledger restored) {
        Map<String, String> replaced = new HashMap<>();
        for (Unit unit : units()) {
            Ledger.Mark former = before.units().get(unit.id());
            if (!unit.isLink()
                    && unit.care().replaces()
                    && former != null
                    && !former.lane().own().equals(Lane.of(unit).own())) {
                Ledger.Entry then = restored.nodes().get(unit.node());
                Ledger.Mark mark = then == null ? null : restored.units().get(then.id());
                boolean same =
                        mark != null && mark.lane().own().equals(Lane.of(unit).own());
                replaced.put(unit.node(), then != null && same ? then.id() : "");
            }
        }
        return replaced;
    }

    /** A unit may change when its steps do, or when a unit whose attributes it reads may change or is new. */
    private void mark() {
        Map<String, List<String>> readers = new HashMap<>();
        Deque<String> spreading = new ArrayDeque<>();
        for (Unit unit : units()) {
            unit.reads()
                    .forEach(
                            read -> readers.computeIfAbsent(split.setterOf(read).id(), any -> new ArrayList<>())
                                    .add(unit.id()));
            Ledger.Mark former = before.units().get(unit.id());
            if (former == null || Lane.of(unit).runsAgainAfter(former.lane())) {
                spreading.add(unit.id());
                reconfigured.add(unit.node());
            }
        }
        Set<String> changing = new HashSet<>(spreading);
        while (!spreading.isEmpty()) {
            readers.getOrDefault(spreading.pop(), List.of()).stream()
                    .filter(changing::add)
                    .forEach(spreading::add);
        }
        for (Unit unit : units()) {
            Ledger.Mark former = before.units().get(unit.id());
            // A peer may still remember the signals of an earlier unit with this id.
            boolean unheardOf = unit.ends().stream().anyMatch(kinship::isBornNow);
            long changed = former != null && !changing.contains(unit.id()) ? former.changed() : unheardOf ? 0 : rank;
            marks.put(unit.id(), new Ledger.Mark(split.placement().agentOf(unit), Lane.of(unit), changed));
        }
    }

    /** A reader of other parts than before must not take the value that it already has for them. */
    private Map<String, Ledger.Release> releases() {
        Map<String, Ledger.Release> releases = new TreeMap<>();
        for (Subgraph owner : split.subgraphs().values()) {
            owner.terms()
                    .exchanges()
                    .forEach((reader, exchange) -> exchange.releases().forEach((slot, parts) -> {
                        String key =
                                reader + " " + split.units().attribute(slot).signal();
                        String paths = parts.paths().stream()
                                .map(path -> new Value.Items(path).json())
                                .sorted()
                                .collect(joining());
                        Ledger.Release former = before.releases().getOrDefault(key, new Ledger.Release(paths, 0));
                        releases.put(key, former.parts().equals(paths) ? former : new Ledger.Release(paths, rank));
                    }));
        }
        return releases;
    }

    private List<Ledger.Move> moves() {
        Map<String, List<Ledger.Move>> earlier =
                before.moves().stream().collect(Collectors.groupingBy(Ledger.Move::node));
        List<Ledger.Move> moves = new ArrayList<>();
        nodes.forEach((name, node) -> {
            Ledger.Entry former = kinship.formerOf(name);
            if (former != null) {
                Stream.concat(
                                earlier.getOrDefault(kinship.formerNameOf(name), List.of()).stream(),
                                Stream.of(new Ledger.Move(former.id(), former.agent(), name)))
                        .filter(move -> !kinship.stays(move.agent(), node.agent()))
                        .forEach(move -> moves.add(new Ledger.Move(move.id(), move.agent(), name)));
            }
        });
        return moves;
    }

    /** An undeploy is a clean cut: nothing comes back from it. */
    private List<Ledger.Entry> departed() {
        return Stream.concat(before.nodes().values().stream(), before.departed().stream())
                .filter(node -> !nodes.isEmpty() && !marks.containsKey(node.id()))
                .limit(MOST_DEPARTED)
                .map(Ledger.Entry::withoutValues)
                .toList();
    }

    private Map<String, Long> removals() {
        Map<String, Long> removals = new TreeMap<>(before.removals());
        before.units().forEach((id, mark) -> {
            if (!marks.containsKey(id)) {
                removals.put(mark.agent(), rank);
                reshaped.add(mark.agent());
            }
        });
        return removals;
    }

    private Map<String, List<String>> peers() {
        Map<String, List<String>> peers = new TreeMap<>(before.peers());
        split.subgraphs().forEach((agent, subgraph) -> {
            Set<String> all = new TreeSet<>(peers.getOrDefault(agent, List.of()));
            all.addAll(subgraph.terms().exchanges().keySet());
            all.remove(Exchange.OPERATORS);
            peers.put(agent, List.copyOf(all));
        });
        peers.remove(Exchange.OPERATORS);
        return peers;
    }

    private Collection<Unit> units() {
        return split.units().byId().values();
    }

    private String idOf(String node) {
        return split.lineage().idOf(node);
    }

    private long changed(String unit) {
        return requireNonNull(marks.get(unit)).changed();
    }
}
