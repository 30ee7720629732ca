package dev.tutti.client.deployment;

import dev.tutti.identity.Address;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Instance;
import dev.tutti.planner.reconcile.Status;
import dev.tutti.planner.split.Ledger;
import dev.tutti.protocol.document.Report;
import dev.tutti.protocol.document.Revision;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Makes a ledger of the nodes that agents report, so that they keep their ids. It says nothing of their steps: the
 * plan takes each to have changed, and its agent runs only what differs.
 */
record Adoption(DeploymentId deployment, Map<Instance, Account> accounts) {
    private static final Pattern NODE = Pattern.compile(Report.UNIT + "(.+#(\\d{1,9})-[0-9a-f]{8})");

    /** {@code revision} is the rank that the reporting instance is at, and {@code born} the number in the id. */
    private record Reported(String id, String name, String agent, long revision, int born) {}

    /** {@code agents} are those that show signs of the deployment, and {@code next} numbers the coming revision. */
    Details into(Details recorded, Set<Address> agents, int next) {
        Ledger old = recorded.ledger();
        Map<String, Ledger.Entry> nodes = nodes(old);
        Map<String, List<String>> peers = new TreeMap<>(old.peers());
        agents.forEach(agent -> peers.putIfAbsent(deployment.nameOf(agent), List.of()));
        nodes.values().forEach(node -> peers.putIfAbsent(node.agent(), List.of()));
        // Any of them may lose a unit.
        Map<String, Long> removals = new TreeMap<>();
        peers.keySet().forEach(agent -> removals.put(agent, new Revision(next, "00000000").rank()));
        var ledger = new Ledger(
                usualBirth(nodes.values()), nodes, Map.of(), Map.of(), List.of(), List.of(), removals, peers);
        return new Details(
                ledger,
                recorded.inputs(),
                recorded.fallback(),
                recorded.strategy(),
                Map.of(),
                Map.of(),
                recorded.outputs(),
                recorded.outputsLineage(),
                recorded.stock(),
                recorded.garbage(),
                recorded.uses(),
                recorded.workflows(),
                recorded.gauges(),
                recorded.tenders(),
                recorded.devices(),
                null);
    }

    /** Of several with one name the newest has it, and the plan asks before it deletes the others. */
    private Map<String, Ledger.Entry> nodes(Ledger old) {
        Map<List<String>, Ledger.Entry> known = new HashMap<>();
        Stream.concat(old.departed().stream(), old.nodes().values().stream())
                .forEach(node -> known.put(List.of(node.agent(), node.id()), node));
        Map<String, Ledger.Entry> nodes = new LinkedHashMap<>();
        Set<List<String>> seen = new HashSet<>();
        for (Reported node : newestFirst()) {
            if (seen.add(List.of(node.agent(), node.id()))) {
                Ledger.Entry was = known.getOrDefault(
                        List.of(node.agent(), node.id()),
                        new Ledger.Entry(node.id(), node.name(), "", "", node.agent(), false, null, Map.of()));
                String key = !nodes.containsKey(node.name())
                        ? node.name()
                        : Ledger.Entry.twinKey(
                                seen.contains(List.of(node.agent(), node.name())) ? node.id() : node.name(),
                                node.agent());
                seen.add(List.of(node.agent(), node.name()));
                nodes.put(
                        key,
                        new Ledger.Entry(
                                node.id(),
                                node.name(),
                                was.type(),
                                was.host(),
                                node.agent(),
                                was.protect(),
                                was.renamedFrom(),
                                was.values()));
            }
        }
        // For an agent that has not reported, the record is all that there is.
        Set<String> reporters = accounts.keySet().stream()
                .map(each -> deployment.nameOf(each.address()))
                .collect(Collectors.toSet());
        old.nodes().forEach((name, node) -> {
            if (!reporters.contains(node.agent())) {
                nodes.put(nodes.containsKey(name) ? Ledger.Entry.twinKey(name, node.agent()) : name, node);
            }
        });
        return nodes;
    }

    private List<Reported> newestFirst() {
        List<Reported> all = new ArrayList<>();
        accounts.forEach((instance, account) -> account.facts().forEach((name, fact) -> {
            Matcher id = NODE.matcher(name);
            Status unit = id.matches() ? account.units().get(name) : null;
            if (unit != null && !unit.link() && unit.node() != null) {
                all.add(new Reported(
                        id.group(1),
                        unit.node(),
                        deployment.nameOf(instance.address()),
                        account.revision(),
                        Integer.parseInt(id.group(2))));
            }
        }));
        all.sort(Comparator.comparingLong(Reported::revision)
                .thenComparingInt(Reported::born)
                .reversed()
                .thenComparing(Reported::id)
                .thenComparing(Reported::agent));
        return all;
    }

    private static String usualBirth(Collection<Ledger.Entry> nodes) {
        Map<String, Integer> counts = new TreeMap<>();
        nodes.forEach(node -> counts.merge(node.id().substring(node.id().lastIndexOf('#') + 1), 1, Integer::sum));
        return counts.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse("");
    }
}
