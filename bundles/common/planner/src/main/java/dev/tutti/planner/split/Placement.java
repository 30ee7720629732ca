package dev.tutti.planner.split;

import static java.util.Objects.requireNonNull;

import dev.tutti.planner.TuttiTypes;
import dev.tutti.planner.unit.AgentPattern;
import dev.tutti.planner.unit.Hosts;
import dev.tutti.planner.unit.Lifecycle;
import dev.tutti.planner.unit.Unit;
import dev.tutti.tosca.model.Capability;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Group;
import dev.tutti.tosca.model.Interface;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Problem;
import dev.tutti.tosca.model.Relationship;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which agent runs each node. A node with no agent is an outside service.
 *
 * @param agents by node
 * @param groups each group's agent
 * @param owner see {@link Spelling#owner}
 */
public record Placement(Map<String, String> agents, Map<String, String> groups, String owner) {
    /** Gives the one spelling of an agent's name, or throws {@link IllegalArgumentException} to say why it has none. */
    public interface Spelling extends UnaryOperator<String> {
        /** The organisation that deploys, whose agents have bare names; empty if it is not known. */
        default String owner() {
            return "";
        }

        /** The agents that a spelled name stands for, as far as is known. Throws likewise if there are none. */
        default List<String> membersOf(String name) {
            return List.of(name);
        }

        /** Whether an agent that one name stands for now is also covered by another. */
        default boolean overlap(String name, String other) {
            return name.equals(other)
                    || ((AgentPattern.is(name) || AgentPattern.is(other))
                            && membersOf(name).stream().anyMatch(member -> AgentPattern.covers(other, member)));
        }
    }

    /**
     * How to read the names of agents.
     *
     * @param fallback takes the nodes that are in no group and follow no host
     */
    public record Agents(@Nullable String fallback, Spelling canonical) {}

    public static Placement of(Topology topology, Agents naming, Collection<Problem> problems) {
        var placement = new Placement(
                new LinkedHashMap<>(), new LinkedHashMap<>(), naming.canonical().owner());
        var wholes = new Wholes(topology);
        for (Group group : topology.groups().values()) {
            if (TuttiTypes.isCalled(group.type(), TuttiTypes.AGENT_GROUP)) {
                placement.place(group, wholes.ownName(group.name()), naming, problems);
            }
        }
        if (!problems.isEmpty()) {
            return placement;
        }
        String fallback = naming.fallback() == null ? null : naming.canonical().apply(naming.fallback());
        placement.follow(new Hosts(topology), wholes, fallback);
        if (fallback != null && placement.agents.containsValue(fallback)) {
            placement.checkApart(fallback, naming.canonical());
        }
        topology.nodes().values().forEach(node -> placement.check(node, problems));
        topology.relationships().values().forEach(relationship -> placement.check(relationship, problems));
        IdleOperations.check(topology, problems);
        return placement;
    }

    /** A node in no group follows its host, or else the node that it is a part of. Chains can be long, hence the stack. */
    private void follow(Hosts hosts, Wholes wholes, @Nullable String fallback) {
        Set<String> entered = new HashSet<>();
        Deque<String> pending = new ArrayDeque<>(hosts.hostsFirst());
        while (!pending.isEmpty()) {
            String node = pending.element();
            List<String> leaders = Stream.concat(
                            Stream.ofNullable(hosts.hostOf(node)), Stream.ofNullable(wholes.of(node)))
                    .toList();
            if (!agents.containsKey(node) && entered.add(node)) {
                leaders.stream().filter(leader -> !entered.contains(leader)).forEach(pending::push);
            } else {
                agents.computeIfAbsent(
                        pending.pop(),
                        any -> leaders.stream()
                                .map(agents::get)
                                .filter(Objects::nonNull)
                                .findFirst()
                                .orElse(fallback));
            }
        }
        // Nobody waits for a node with no agent, so a substituted one takes that of a part.
        for (String part : hosts.hostsFirst()) {
            for (String whole = wholes.of(part); whole != null && agents.containsKey(part); whole = wholes.of(whole)) {
                agents.putIfAbsent(whole, agents.get(part));
            }
        }
    }

    private void place(Group group, String ownName, Agents naming, Collection<Problem> problems) {
        GroupConditions.checkSelector(group, problems);
        Parameter named = group.properties().get("agent");
        Expression written =
                named == null || named.value().equals(Value.NULL) ? new Value.Text(ownName) : named.value();
        try {
            if (!(written instanceof Value name)) {
                throw new IllegalArgumentException("its agent must be text, or come from an input that has a value");
            }
            String agent = naming.canonical().apply(name.text());
            checkApart(agent, naming.canonical());
            groups.put(group.name(), agent);
            for (String member : group.members()) {
                String other = agents.putIfAbsent(member, agent);
                if (other != null && !other.equals(agent)) {
                    throw new IllegalArgumentException("its member '" + member + "' already belongs to " + other
                            + "; keep it in one agent's group");
                }
            }
        } catch (IllegalArgumentException e) {
            problems.add(new Problem(group.position(), "group '" + group.name() + "': " + e.getMessage()));
        }
    }

    /** An agent has one subgraph. */
    private void checkApart(String agent, Spelling spelling) {
        List<String> members = spelling.membersOf(agent);
        for (String other : groups.values()) {
            if (!other.equals(agent)
                    && (members.stream().anyMatch(member -> AgentPattern.covers(other, member))
                            || AgentPattern.covers(agent, other))) {
                throw new IllegalArgumentException(
                        "'%s' and '%s' have an agent in common; give both groups the wider one, and narrow one by a selector such as (name=...)"
                                .formatted(other, agent));
            }
        }
    }

    private void check(Node node, Collection<Problem> problems) {
        checkNothingIsIgnored(node, problems);
        boolean hasOperations = node.interfaces().values().stream()
                .anyMatch(each -> !each.operations().isEmpty());
        if (hasOperations && !agents.containsKey(node.name())) {
            problems.add(new Problem(node.position(), "node '" + node.name() + "' has operations" + noAgent()));
        }
    }

    /** What would otherwise read as deployed, though it was never done. */
    private static void checkNothingIsIgnored(Node node, Collection<Problem> problems) {
        boolean hasLifecycle = node.interfaces().entrySet().stream()
                .anyMatch(each -> Lifecycle.covers(each.getKey(), each.getValue())
                        && !each.getValue().operations().isEmpty());
        node.interfaces().forEach((name, each) -> {
            if (!hasLifecycle && !Collections.disjoint(each.operations().keySet(), List.of("create", "start"))) {
                problems.add(new Problem(
                        node.position(),
                        "the interface '%s' of '%s' would never run; call it, or its type, Standard"
                                .formatted(name, node.name())));
            }
        });
        for (Capability capability : node.capabilities().values()) {
            for (String count : List.of("min_instances", "default_instances")) {
                Parameter given = capability.values().properties().get(count);
                if (TuttiTypes.isCalled(capability.type(), "Scalable")
                        && given != null
                        && given.value() instanceof Value.Whole number
                        && number.value() > 1) {
                    problems.add(new Problem(
                            given.position(), count + " above 1 is not supported yet; add instances to the agent"));
                }
            }
        }
    }

    private void check(Relationship relationship, Collection<Problem> problems) {
        String guest = agents.get(relationship.source());
        String host = agents.get(relationship.target());
        if (TuttiTypes.isCalled(relationship.type(), TuttiTypes.HOSTED_ON)
                && guest != null
                && host != null
                && !guest.equals(host)) {
            problems.add(new Problem(
                    relationship.position(),
                    "'%s' on %s cannot be hosted on '%s' on %s; put both in one agent's group"
                            .formatted(relationship.source(), guest, relationship.target(), host)));
        }
        for (Interface each : relationship.interfaces().values()) {
            each.operations().forEach((name, operation) -> {
                String node = runnerOf(relationship, name);
                if (!agents.containsKey(node)) {
                    problems.add(
                            new Problem(operation.position(), "node '" + node + "' has to run " + name + noAgent()));
                }
            });
        }
    }

    static String runnerOf(Relationship relationship, String operation) {
        return Lifecycle.runsAtTarget(operation) ? relationship.target() : relationship.source();
    }

    private static String noAgent() {
        return ", but no agent; add it to a group of type " + TuttiTypes.AGENT_GROUP + ", or pass --agent";
    }

    String agentOf(Unit unit) {
        return requireNonNull(agents.get(unit.node()));
    }
}
