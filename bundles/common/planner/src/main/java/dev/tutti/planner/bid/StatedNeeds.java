package dev.tutti.planner.bid;

import static java.util.Objects.requireNonNull;

import dev.tutti.planner.TuttiTypes;
import dev.tutti.planner.unit.Expansion;
import dev.tutti.planner.unit.Hosts;
import dev.tutti.tosca.model.Capability;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Policy;
import dev.tutti.tosca.model.Position;
import dev.tutti.tosca.model.Problem;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Units;
import dev.tutti.tosca.model.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;

/** Gathers what a model's nodes need: from capabilities of the type Compute, and from policies. */
public final class StatedNeeds {
    private static final BigDecimal MIB = BigDecimal.valueOf(1 << 20);
    private static final BigDecimal THOUSANDTH = new BigDecimal("0.001");

    private final Topology model;
    private final Map<String, String> agents;
    private final Collection<Problem> problems;
    private final Map<String, Needs> byNode = new TreeMap<>();
    private final Map<String, Position> latencyAsked = new HashMap<>();

    /**
     * Ordinary models state their hosts' sizes freely, so those are needs only where the model asks for that.
     *
     * @param agents by node
     * @param sized the nodes that are held to such sizes
     */
    public StatedNeeds(
            Topology model,
            Map<String, String> agents,
            Predicate<String> sized,
            Expansion expansion,
            Collection<Problem> problems) {
        this.model = model;
        this.agents = agents;
        this.problems = problems;
        model.policies().stream()
                .filter(policy -> policy.type().isA(TuttiTypes.NEEDS_POLICY))
                .forEach(this::add);
        addHosts(sized, expansion);
        byNode.values().removeIf(Needs.NONE::equals);
    }

    private void add(Policy policy) {
        Function<String, Value> properties = name -> Needs.value(policy, name);
        Value peer = Needs.value(policy, "peer");
        Value latency = Needs.value(policy, "max_latency");
        Map<String, Long> latencies = new TreeMap<>();
        String agent = agents.get(peer.text());
        if (policy.targets().isEmpty()) {
            problem(policy, "has no targets; name the nodes or groups that have these needs");
        } else if (peer.equals(Value.NULL) != latency.equals(Value.NULL)) {
            problem(policy, "needs both 'peer' and 'max_latency', or neither");
        } else if (agent != null && !peer.equals(Value.NULL)) {
            latencies.put(agent, scaled(latency, "scalar-unit.time", THOUSANDTH, policy.position()));
        } else if (!peer.equals(Value.NULL)) {
            problem(policy, "has the peer '" + peer.text() + "', which is no node on an agent; name one");
        }
        var needs = new Needs(
                amounts(properties, policy.position()), Needs.storageIn(Needs.value(policy, "storage")), latencies);
        for (String target : policy.targets()) {
            List<String> nodes = model.nodes().containsKey(target)
                    ? List.of(target)
                    : requireNonNull(model.groups().get(target)).members();
            // A group needs it once on each of its agents.
            Set<String> served = new HashSet<>();
            for (String node : nodes) {
                if (agents.containsKey(node) && served.add(agents.get(node))) {
                    byNode.merge(node, needs, Needs::plus);
                    latencies.keySet().forEach(any -> latencyAsked.put(node, policy.position()));
                }
            }
            if (served.isEmpty()) {
                problem(policy, "has the target '" + target + "', which is on no agent; put it in an agent's group");
            }
        }
    }

    /** A host's figures include those of its guests. One that is on no agent stands for the gateway of each guest. */
    private void addHosts(Predicate<String> sized, Expansion expansion) {
        var hosts = new Hosts(model);
        Map<String, Resources> ofGuests = new HashMap<>();
        Map<String, Map<String, String>> firstGuests = new HashMap<>();
        List<String> guestsFirst = new ArrayList<>(hosts.hostsFirst());
        Collections.reverse(guestsFirst);
        for (String node : guestsFirst) {
            Resources stated =
                    byNode.getOrDefault(node, Needs.NONE).amounts().plus(ofGuests.getOrDefault(node, Resources.NONE));
            Map<String, String> bearers = !agents.containsKey(node)
                    ? firstGuests.getOrDefault(node, Map.of())
                    : sized.test(node) ? Map.of(agents.get(node), node) : Map.of();
            Resources more = bearers.isEmpty()
                    ? Resources.NONE
                    : offeredBy(model.node(node), expansion).beyond(stated);
            bearers.values().forEach(bearer -> byNode.merge(bearer, Needs.of(more), Needs::plus));
            String host = hosts.hostOf(node);
            if (host != null) {
                ofGuests.merge(host, stated.plus(more), Resources::plus);
                firstGuests.computeIfAbsent(host, any -> new TreeMap<>()).putAll(bearers);
            }
        }
    }

    private Resources offeredBy(Node node, Expansion expansion) {
        Resources all = Resources.NONE;
        for (Map.Entry<String, Capability> each : node.capabilities().entrySet()) {
            Function<String, Value> properties = name -> {
                Parameter given = each.getValue().values().properties().get(name);
                Expression value = given == null ? Value.NULL : expansion.expand(given.value(), given.position());
                if (given != null && !Expansion.reads(value).isEmpty()) {
                    problems.add(new Problem(
                            given.position(),
                            "'" + name + "' is reserved before anything runs; make it of inputs and properties"));
                }
                return value instanceof Value known ? known : Value.NULL;
            };
            all = TuttiTypes.statesNeeds(each.getValue()) ? all.atLeast(amounts(properties, node.position())) : all;
        }
        return all;
    }

    private Resources amounts(Function<String, Value> properties, Position at) {
        return new Resources(
                scaled(properties.apply("num_cpus"), "", THOUSANDTH, at),
                scaled(properties.apply("mem_size"), "scalar-unit.size", MIB, at),
                scaled(properties.apply("disk_size"), "scalar-unit.size", MIB, at));
    }

    /** Rounded up to whole units. {@code type} is nothing for a plain number. */
    private long scaled(Value value, String type, BigDecimal unit, Position at) {
        if (value.equals(Value.NULL)) {
            return 0;
        }
        BigDecimal exact = !type.isEmpty()
                ? Units.of(new Value.Text(type)).magnitude(value.text())
                : value.text().matches("[0-9]+(\\.[0-9]+)?") ? new BigDecimal(value.text()) : null;
        if (exact == null || exact.signum() < 0) {
            problems.add(new Problem(
                    at, value.brief() + " cannot be reserved; write amounts as in num_cpus: 2 and mem_size: 512 MiB"));
            return 0;
        }
        return exact.divide(unit, 0, RoundingMode.CEILING)
                .min(BigDecimal.valueOf(Resources.MOST))
                .longValue();
    }

    private void problem(Policy policy, String what) {
        problems.add(new Problem(policy.position(), "policy '" + policy.name() + "' " + what));
    }

    /**
     * For the subgraph of an agent.
     *
     * @param counted those of its nodes that are placed by bids
     * @param peers the agents that it has dealings with
     */
    public List<Policy> policiesFor(Set<String> own, Set<String> counted, Set<String> peers) {
        List<Policy> policies = new ArrayList<>();
        for (String node : own.stream().filter(byNode::containsKey).sorted().toList()) {
            Needs needs = requireNonNull(byNode.get(node));
            Position asked = latencyAsked.get(node);
            if (asked != null && !counted.contains(node)) {
                problems.add(new Problem(
                        asked, "latency is judged when instances bid; give the group of '" + node + "' a count"));
            } else if (asked != null && !peers.containsAll(needs.latencies().keySet())) {
                problems.add(new Problem(
                        asked,
                        "the peer must be on another agent that '" + node
                                + "' has dealings with; add a requirement between them"));
            }
            policies.add(needs.asPolicyFor(node));
        }
        return policies;
    }
}
