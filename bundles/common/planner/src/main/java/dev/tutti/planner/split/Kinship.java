package dev.tutti.planner.split;

import static java.util.Objects.requireNonNull;

import dev.tutti.planner.Care;
import dev.tutti.planner.unit.Fingerprint;
import dev.tutti.planner.unit.Hosts;
import dev.tutti.planner.unit.Lineage;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Problem;
import dev.tutti.tosca.model.Topology;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Matches a model's nodes with those of the revision before: which live on, under what name, and which do not. */
final class Kinship {
    private final Map<String, String> formerNames = new HashMap<>();
    private final Map<String, String> ids = new HashMap<>();
    private final Map<String, String> reasons = new HashMap<>();
    private final Map<String, String> hostIds = new HashMap<>();
    private final Map<String, List<Ledger.Entry>> departed = new HashMap<>();
    private final Ledger before;
    private final Placement.Spelling spelling;
    private final Map<List<String>, Boolean> overlaps = new HashMap<>();
    private final String birth;

    /** {@code replaced} has the nodes that a policy wants made anew, each with the one id that it may get back. */
    Kinship(
            Plan.Basis basis,
            Topology model,
            Placement placement,
            Placement.Spelling spelling,
            Map<String, String> replaced)
            throws InvalidModelException {
        this.spelling = spelling;
        before = basis.before();
        for (Ledger.Entry old : before.departed()) {
            Stream.of(old.name(), Lineage.firstName(old.id()))
                    .distinct()
                    .forEach(name -> departed.computeIfAbsent(name, any -> new ArrayList<>())
                            .add(old));
        }
        var hosts = new Hosts(model);
        birth = birth(model, placement, hosts, basis.number());
        matchNames(model, placement, basis.restored());
        Set<String> firstNames = new HashSet<>();
        formerNames
                .keySet()
                .forEach(node -> firstNames.add(
                        Lineage.firstName(requireNonNull(formerOf(node)).id())));
        for (String node : hosts.hostsFirst()) {
            String agent = placement.agents().get(node);
            Ledger.Entry former = formerOf(node);
            String host = hosts.hostOf(node);
            hostIds.put(node, host == null ? "" : ids.getOrDefault(host, host));
            if (agent == null) {
                continue;
            }
            Ledger.Entry returning = returning(model.node(node), agent, former, firstNames, replaced.get(node));
            if (former == null && returning != null) {
                ids.put(node, returning.id());
                firstNames.add(Lineage.firstName(returning.id()));
                continue;
            } else if (former == null) {
                String firstName = node;
                while (!firstNames.add(firstName)) {
                    firstName += "'";
                }
                ids.put(node, Lineage.id(firstName, birth));
                continue;
            }
            String reason = whyReplaced(former, model.node(node), agent, replaced.keySet());
            reasons.put(node, reason);
            String next = returning != null ? returning.id() : Lineage.id(Lineage.firstName(former.id()), birth);
            ids.put(node, reason.isEmpty() ? former.id() : next);
        }
    }

    /** A node that comes back as it was gets its old id, so an agent that has not deleted it yet never does. */
    private Ledger.@Nullable Entry returning(
            Node node, String agent, Ledger.@Nullable Entry former, Set<String> taken, @Nullable String onlyId) {
        return departed.getOrDefault(former == null ? node.name() : Lineage.firstName(former.id()), List.of()).stream()
                .filter(old -> former == null
                        ? old.name().equals(node.name()) && !taken.contains(Lineage.firstName(old.id()))
                        : Lineage.firstName(old.id()).equals(Lineage.firstName(former.id())))
                .filter(old -> onlyId == null || old.id().equals(onlyId))
                .filter(old -> whyReplaced(old, node, agent, Set.of()).isEmpty())
                .findFirst()
                .orElse(null);
    }

    /** Two operators who add the same nodes at once give them the same ids, so neither's work is deleted. */
    private static String birth(Topology model, Placement placement, Hosts hosts, int revision) {
        var shape = new Fingerprint();
        new TreeMap<>(placement.agents())
                .forEach((node, agent) -> shape.add(node)
                        .add(agent)
                        .add(model.node(node).type().name())
                        .add(hosts.hostOf(node)));
        return revision + "-" + shape.finish().substring(0, 8);
    }

    private void matchNames(Topology model, Placement placement, Ledger restored) throws InvalidModelException {
        Map<String, Care> care = Care.of(model);
        Map<String, String> claimed = new HashMap<>();
        Map<String, String> byFirstName = new HashMap<>();
        before.nodes().forEach((name, entry) -> byFirstName.put(Lineage.firstName(entry.id()), name));
        for (String node : placement.agents().keySet()) {
            Ledger.Entry then = restored.nodes().get(node);
            // Once a rename is done its policy may stay, and another node may take the old name.
            String asked = care.getOrDefault(node, Care.DEFAULT).renamedFrom();
            Ledger.Entry namesake = before.nodes().get(node);
            String renamed = namesake != null && Objects.equals(namesake.renamedFrom(), asked) ? null : asked;
            String former = then != null ? byFirstName.get(Lineage.firstName(then.id())) : renamed;
            boolean staysToo = then == null && namesake != null && model.nodes().containsKey(former);
            if (former != null && before.nodes().containsKey(former) && !staysToo) {
                String rival = claimed.put(former, node);
                if (rival != null) {
                    throw new InvalidModelException(List.of(new Problem(
                            model.node(node).position(),
                            "both '%s' and '%s' are renamed from '%s'; only one can be"
                                    .formatted(rival, node, former))));
                }
                formerNames.put(node, former);
            }
        }
        for (String node : placement.agents().keySet()) {
            String twin =
                    Ledger.Entry.twinKey(node, requireNonNull(placement.agents().get(node)));
            String former = before.nodes().containsKey(twin) ? twin : node;
            if (before.nodes().containsKey(former) && !claimed.containsKey(former)) {
                formerNames.putIfAbsent(node, former);
            }
        }
        // A ledger from agents' reports has no units, and may have a rename that the model's author never saw.
        for (String node : before.units().isEmpty() ? placement.agents().keySet() : Set.<String>of()) {
            String former = byFirstName.get(node);
            if (former != null && !formerNames.containsValue(former)) {
                formerNames.putIfAbsent(node, former);
            }
        }
    }

    private String whyReplaced(Ledger.Entry former, Node node, String agent, Set<String> replaced) {
        if (!stays(former.agent(), agent)) {
            return "it moves from " + former.agent() + " to " + agent;
        } else if (former.type().isEmpty()) {
            // Nothing is deleted on a guess, but it cannot be running on a host that is new.
            return hostIdOf(node.name()).endsWith(Lineage.id("", birth)) ? "its host changes" : "";
        } else if (!former.type().equals(node.type().name())) {
            return "its type changes from " + former.type() + " to "
                    + node.type().name();
        } else if (!former.host().equals(hostIdOf(node.name()))) {
            return "its host changes";
        }
        return replaced.contains(node.name()) ? "a policy asks for replacement" : "";
    }

    /** A node whose pattern is widened or narrowed has not moved, and lives on wherever it is still wanted. */
    boolean stays(String formerAgent, String agent) {
        return overlaps.computeIfAbsent(List.of(formerAgent, agent), any -> spelling.overlap(agent, formerAgent));
    }

    /** The birth that most nodes have, which their ids need not spell out. */
    String usualBirth() {
        return before.nodes().isEmpty() ? birth : before.birth();
    }

    Lineage lineage() {
        Map<String, String> unusual = new HashMap<>(ids);
        unusual.entrySet().removeIf(entry -> entry.getValue().equals(Lineage.id(entry.getKey(), usualBirth())));
        return Lineage.of(usualBirth(), unusual);
    }

    boolean isBornNow(String id) {
        return id.equals(Lineage.id(Lineage.firstName(id), birth));
    }

    @Nullable
    String formerNameOf(String node) {
        return formerNames.get(node);
    }

    Ledger.@Nullable Entry formerOf(String node) {
        String name = formerNames.get(node);
        return name == null ? null : before.nodes().get(name);
    }

    String hostIdOf(String node) {
        return hostIds.getOrDefault(node, "");
    }

    /** Why a node is deleted and made anew; empty if it is not. */
    String whyReplaced(String node) {
        return reasons.getOrDefault(node, "");
    }
}
