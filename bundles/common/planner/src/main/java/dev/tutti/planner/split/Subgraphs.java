package dev.tutti.planner.split;

import static java.util.Objects.requireNonNull;

import dev.tutti.planner.Care;
import dev.tutti.planner.TuttiTypes;
import dev.tutti.planner.bid.Counts;
import dev.tutti.planner.bid.StatedNeeds;
import dev.tutti.planner.unit.Exchange;
import dev.tutti.planner.unit.Lineage;
import dev.tutti.planner.unit.Scope;
import dev.tutti.planner.unit.Step;
import dev.tutti.planner.unit.Terms;
import dev.tutti.planner.unit.Unit;
import dev.tutti.planner.unit.Units;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Group;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Policy;
import dev.tutti.tosca.model.Position;
import dev.tutti.tosca.model.Problem;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Trigger;
import dev.tutti.tosca.model.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Makes the subgraphs of a model, once it is known what its agents wait for and read. */
final class Subgraphs {
    private final Split split;
    private final Topology model;
    private final Duties duties;
    private final Borders borders;
    private final Map<String, Map<String, Parameter>> retiring;
    private final GroupConditions conditions;
    private final StatedNeeds needs;
    private final Map<String, Set<String>> members = new TreeMap<>(Map.of(Exchange.OPERATORS, new LinkedHashSet<>()));
    private final Map<String, Set<String>> entangled = new HashMap<>();
    private final Map<String, Share> shares = new TreeMap<>();

    Subgraphs(Split split, Duties duties, Borders borders, Set<String> allEntangled) {
        this.split = split;
        this.model = split.model();
        this.duties = duties;
        this.borders = borders;
        conditions = new GroupConditions(model, split.placement());
        conditions.checkDependencies(split);
        Map<String, String> agents = split.placement().agents();
        Set<String> voters = RolloutPolicies.votersIn(model, agents);
        needs = new StatedNeeds(
                model,
                agents,
                node -> conditions.isCounted(node) || voters.contains(agents.get(node)),
                split.units().expansion(),
                split.units().problems());
        retiring = Retirement.of(model, split.placement(), split.units().problems());
        for (Unit unit : split.units().byId().values()) {
            String agent = split.placement().agentOf(unit);
            members.computeIfAbsent(agent, any -> new LinkedHashSet<>()).add(unit.node());
            if (allEntangled.contains(unit.name())) {
                entangled.computeIfAbsent(agent, any -> new TreeSet<>()).add(unit.name());
            }
        }
        var index = new ModelIndex(model);
        members.keySet().forEach(agent -> shares.put(agent, shareFor(agent, index)));
        shares.forEach((agent, share) -> share.messages().sent().forEach((carrier, value) -> {
            String owner = requireNonNull(split.placement().agents().get(carrier.entity()));
            split.exchange(agent, owner).reads().add(carrier);
            split.exchange(owner, agent).sends().put(carrier, value);
        }));
    }

    /** The operators have the model, so there is nothing for a strategy to give them or to keep from them. */
    private Share shareFor(String agent, ModelIndex index) {
        boolean operators = agent.equals(Exchange.OPERATORS);
        Strategy strategy = operators ? Strategy.DEFAULT : split.strategy();
        Set<String> own = requireNonNull(members.get(agent));
        Set<String> shown = new LinkedHashSet<>(own);
        if (strategy == Strategy.FULL) {
            model.nodes().keySet().stream()
                    .filter(node -> borders.showsAllOf(node, agent))
                    .forEach(shown::add);
        }
        List<Expression> more =
                operators ? valuesOf(split.outputs()) : dutyOf(agent).expressions();
        var share = new Share(
                index,
                split.placement(),
                split.units().expansion(),
                strategy,
                shown,
                own,
                more,
                positionOf(agent, own));
        borders.checkNodes(agent, shown, operators ? valuesOf(model.outputs()) : more, strategy);
        borders.checkCopies(agent, share.unasked(), strategy);
        return share;
    }

    private static List<Expression> valuesOf(Map<String, Parameter> parameters) {
        return parameters.values().stream().map(Parameter::value).toList();
    }

    /** Where the model brings an agent in. A problem quotes its line, so that of a private value will not do. */
    private Position positionOf(String agent, Set<String> own) {
        return split.placement().groups().entrySet().stream()
                .filter(group -> group.getValue().equals(agent))
                .map(group -> requireNonNull(model.groups().get(group.getKey())).position())
                .findFirst()
                .or(() -> own.stream().findFirst().map(node -> model.node(node).position()))
                .orElse(Terms.NOWHERE);
    }

    private Duties.Duty dutyOf(String agent) {
        return duties.byAgent().getOrDefault(agent, Duties.Duty.none());
    }

    /** By agent. */
    Map<String, Subgraph> all() {
        Map<String, Subgraph> all = new TreeMap<>();
        shares.forEach((agent, share) -> all.put(agent, subgraph(agent, share)));
        return all;
    }

    private Subgraph subgraph(String agent, Share share) {
        Topology part = completed(share.topology(), agent);
        Terms terms = terms(part, agent);
        var veil = new Veil(part, share.hidden());
        Terms told = veil.of(terms);
        Topology veiled = veil.topology();
        var topology = new Topology(
                veiled.inputs(),
                veiled.nodes(),
                veiled.relationships(),
                veiled.groups(),
                Stream.concat(told.policies().stream(), veiled.policies().stream())
                        .toList(),
                veiled.outputs(),
                veiled.workflows());
        Lineage lineage = Lineage.of(split.lineage().birth(), veil.idsIn(split.lineage()));
        if (!share.messages().sent().isEmpty()) {
            lineage = lineage.withFingerprints(fingerprints(new Units(topology, told.scope(), lineage)));
        }
        Set<Slot> received = new LinkedHashSet<>();
        terms.exchanges().values().forEach(exchange -> received.addAll(exchange.reads()));
        return new Subgraph(topology, terms, lineage, share.foreignValues(received), borders.crossingTo(agent));
    }

    /** A step does the same whether a value is at hand or is sent, so it keeps the fingerprint that the model gives it. */
    private Map<String, String> fingerprints(Units local) {
        for (Problem problem : local.problems()) {
            split.units()
                    .problems()
                    .add(new Problem(
                            problem.position(),
                            "this has to be known before anything runs, and under the strategy separated-network what it is made of comes by message; use "
                                    + Strategy.DEFAULT.word()));
        }
        Map<String, String> fingerprints = new TreeMap<>();
        local.byId().forEach((id, unit) -> {
            Iterator<Step> modelled =
                    requireNonNull(split.units().byId().get(id)).steps().iterator();
            unit.steps()
                    .forEach(step ->
                            fingerprints.put(step.fingerprint(), modelled.next().fingerprint()));
        });
        fingerprints.entrySet().removeIf(each -> each.getKey().equals(each.getValue()));
        return fingerprints;
    }

    private Terms terms(Topology part, String agent) {
        Scope scope = split.scope();
        var digests = new TreeMap<String, String>();
        Split.artifactsOf(part)
                .forEach(file ->
                        digests.put(file.file(), requireNonNull(scope.digests().get(file.file()))));
        Set<String> cyclic = new TreeSet<>(part.relationships().keySet());
        cyclic.retainAll(scope.cyclic());
        return new Terms(
                requireNonNull(members.get(agent)),
                cyclic,
                entangled.getOrDefault(agent, Set.of()),
                digests,
                split.exchangesOf(agent));
    }

    /** With the agent's group, policies and workflows, or else the outputs. */
    private Topology completed(Topology part, String agent) {
        Set<String> own = requireNonNull(members.get(agent));
        Duties.Duty duty = dutyOf(agent);
        List<Policy> policies = new ArrayList<>();
        for (Policy policy : model.policies()) {
            List<String> targets =
                    Care.targets(policy, model).stream().filter(own::contains).toList();
            List<Trigger> triggers = duty.triggers().getOrDefault(policy.name(), List.of());
            boolean cares = Care.concerns(policy) && !targets.isEmpty();
            boolean paces = TuttiTypes.governsRollout(policy.type()) && !targets.isEmpty();
            if (cares || paces || !triggers.isEmpty()) {
                // A policy can span organisations, and a type of the model's own can give it any property.
                Map<String, Parameter> heeded = new LinkedHashMap<>(policy.properties());
                heeded.keySet().retainAll(cares ? Care.PROPERTIES : paces ? RolloutPolicies.PROPERTIES : Set.of());
                policies.add(new Policy(policy.name(), policy.type(), targets, heeded, triggers, policy.position()));
            }
        }
        RolloutPolicies.checkFor(agent, policies, split.units().problems());
        var group = new Group(
                agent,
                Type.of(TuttiTypes.AGENT_GROUP),
                List.copyOf(own),
                retiring.getOrDefault(agent, Map.of()),
                Terms.NOWHERE);
        Map<String, Group> groups = new LinkedHashMap<>(own.isEmpty() ? Map.of() : Map.of(agent, group));
        groups.putAll(conditions.among(own));
        Set<String> counted = Counts.nodesIn(groups.values(), split.units().problems());
        RolloutPolicies.checkCounted(agent, counted, policies, split.units().problems());
        policies.addAll(needs.policiesFor(own, counted, split.exchangesOf(agent).keySet()));
        return new Topology(
                part.inputs(),
                part.nodes(),
                part.relationships(),
                groups,
                policies,
                agent.equals(Exchange.OPERATORS) ? split.outputs() : Map.of(),
                duty.workflows());
    }
}
