package dev.tutti.planner.split;

import static java.util.Objects.requireNonNull;

import dev.tutti.planner.Care;
import dev.tutti.planner.TuttiTypes;
import dev.tutti.planner.bid.HostFilters;
import dev.tutti.planner.unit.Attribute;
import dev.tutti.planner.unit.Exchange;
import dev.tutti.planner.unit.Expansion;
import dev.tutti.planner.unit.Lineage;
import dev.tutti.planner.unit.OperationHosts;
import dev.tutti.planner.unit.Parts;
import dev.tutti.planner.unit.Scope;
import dev.tutti.planner.unit.Step;
import dev.tutti.planner.unit.Terms;
import dev.tutti.planner.unit.Unit;
import dev.tutti.planner.unit.Units;
import dev.tutti.planner.workflow.Repertoire;
import dev.tutti.tosca.model.Artifact;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Interface;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Operation;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Policy;
import dev.tutti.tosca.model.Problem;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Topology;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** A model that is fit to run, cut into a subgraph for each agent, and one that gives operators the outputs. */
public final class Split {
    private final Topology model;
    private final Placement placement;
    private final Scope scope;
    private final Lineage lineage;
    private final Units units;
    private final Waits waits;
    private final Strategy strategy;
    private final Map<String, Map<String, Exchange>> exchanges = new HashMap<>();
    private final Map<String, Parameter> outputs = new LinkedHashMap<>();
    private final Map<String, List<Gauge>> gauges = new TreeMap<>();
    private final Map<String, Subgraph> subgraphs;

    public static Split of(Topology written, Placement.Agents agents, Map<String, String> digests)
            throws InvalidModelException {
        return of(written, agents, digests, Strategy.DEFAULT);
    }

    /** Splits a model that has no past. {@code digests} has an entry for each of {@link #artifactsOf}. */
    public static Split of(Topology written, Placement.Agents agents, Map<String, String> digests, Strategy strategy)
            throws InvalidModelException {
        Topology model = HostFilters.resolve(written);
        Placement placement = place(model, agents);
        return new Split(completed(model, placement), placement, digests, Lineage.of("", Map.of()), strategy);
    }

    /** The model, with what the standard leaves to the orchestrator. */
    static Topology completed(Topology written, Placement placement) throws InvalidModelException {
        return OwnAddresses.of(WrittenOrder.of(written), placement);
    }

    static Placement place(Topology model, Placement.Agents agents) throws InvalidModelException {
        List<Problem> problems = new ArrayList<>();
        Placement placement = Placement.of(model, agents, problems);
        model.policies().stream().filter(Split::isHeeded).forEach(policy -> check(policy, problems));
        RolloutPolicies.check(model.policies(), problems);
        model.nodes().values().stream()
                .filter(node -> node.selector() != null)
                .forEach(node -> problems.add(new Problem(
                        node.position(),
                        "'" + node.name()
                                + "' is selected from another deployment, which takes a fleet; use `tutti plan`")));
        refuse(problems);
        return placement;
    }

    Split(Topology written, Placement placement, Map<String, String> digests, Lineage lineage, Strategy strategy)
            throws InvalidModelException {
        this.strategy = strategy;
        this.placement = placement;
        this.lineage = lineage;
        scope = new Scope(placement.agents().keySet(), Set.of(), Set.of(), Waits.cyclicConnections(written), digests);
        var asWritten = new Units(written, scope, lineage);
        var early = new EarlyReads(asWritten);
        boolean rewrite = early.exist();
        model = rewrite ? early.applyTo(written) : written;
        units = rewrite ? new Units(model, scope, lineage) : asWritten;
        units.problems().addAll(List.copyOf(asWritten.problems()));
        // Before the borders, which would suggest a policy that cannot help.
        refuse(SecretReads.check(model, placement, units));
        waits = new Waits(model, units, units.problems());
        waits.check();
        OperationHosts.check(model, placement.agents(), units.problems());
        units.byId().values().forEach(this::exchangeFor);
        model.outputs().forEach(this::exchangeFor);
        var duties = new Duties(model, placement, units);
        duties.byAgent()
                .forEach((agent, duty) -> duty.expressions()
                        .forEach(each -> Expansion.reads(Repertoire.prepare(each, units.expansion(), Terms.NOWHERE))
                                .forEach(read -> release(read, agent))));
        var borders = new Borders(written, placement, units, waits);
        placement.agents().forEach((node, agent) -> gauge(model.node(node), agent, borders));
        placement.agents().forEach((node, agent) -> showTwin(model.node(node), agent, borders));
        var parts = new Subgraphs(this, duties, borders, waits.entangled());
        duties.ofOperators().forEach(workflow -> borders.checkWorkflow(workflow, duties.repertoire(), strategy));
        // These come first and alone, since a function that fails quotes what it was given.
        refuse(borders.problems());
        refuse(units.problems());
        subgraphs = parts.all();
        refuse(units.problems());
    }

    /** The files and folders that a topology's nodes and operations use. */
    public static List<Artifact> artifactsOf(Topology topology) {
        List<Artifact> artifacts = new ArrayList<>();
        List<Interface> interfaces = new ArrayList<>();
        for (Node node : topology.nodes().values()) {
            artifacts.addAll(node.artifacts().values());
            interfaces.addAll(node.interfaces().values());
        }
        topology.relationships()
                .values()
                .forEach(each -> interfaces.addAll(each.interfaces().values()));
        for (Interface each : interfaces) {
            for (Operation operation : each.operations().values()) {
                artifacts.add(operation.primary());
                artifacts.addAll(operation.dependencies());
            }
        }
        return artifacts.stream().filter(TuttiTypes::isFile).toList();
    }

    public Placement placement() {
        return placement;
    }

    /** By agent, and one under {@link Exchange#OPERATORS}. */
    public Map<String, Subgraph> subgraphs() {
        return subgraphs;
    }

    /** By agent. */
    public Map<String, List<Gauge>> gauges() {
        return gauges;
    }

    Units units() {
        return units;
    }

    Unit setterOf(Attribute attribute) {
        return waits.setterOf(attribute);
    }

    /** TOSCA gives a policy no meaning but its triggers, so one of another tool's type does nothing here. */
    public static List<Problem> idlePolicies(Topology model) {
        return model.policies().stream()
                .filter(policy -> !isHeeded(policy))
                .map(policy -> new Problem(
                        policy.position(),
                        "policy '" + policy.name() + "' has no effect: it has no triggers, and "
                                + policy.type().name() + " is not one of Tutti's types"))
                .toList();
    }

    private static boolean isHeeded(Policy policy) {
        return Care.concerns(policy)
                || policy.type().isA(TuttiTypes.NEEDS_POLICY)
                || TuttiTypes.governsRollout(policy.type())
                || !policy.triggers().isEmpty()
                || policy.type().isA(TuttiTypes.VISIBILITY_POLICY);
    }

    private static void check(Policy policy, List<Problem> problems) {
        policy.properties().forEach((name, property) -> {
            if (!Expansion.reads(property.value()).isEmpty()) {
                problems.add(new Problem(property.position(), "'" + name + "' must be a fixed value or an input"));
            }
        });
    }

    private void exchangeFor(Unit unit) {
        String agent = placement.agentOf(unit);
        for (String id : unit.awaits()) {
            Unit awaited = requireNonNull(units.byId().get(id));
            String peer = placement.agentOf(awaited);
            if (!peer.equals(agent)) {
                exchange(agent, peer).awaits().add(awaited.node());
                exchange(peer, agent).announces().add(awaited.node());
            }
        }
        for (Step step : unit.steps()) {
            for (Expression input : step.operation().inputs().values()) {
                Expansion.reads(input).stream()
                        .filter(read -> !unit.sets().containsKey(units.attribute(read.slot())))
                        .forEach(read -> release(read, agent));
            }
        }
    }

    private void exchangeFor(String name, Parameter output) {
        Expression value = units.expansion().expand(output.value(), output.position());
        for (Reference reference : value.references()) {
            if (reference instanceof Reference.Read read) {
                release(read, Exchange.OPERATORS);
            } else if (reference instanceof Reference.ArtifactFile file) {
                units.problems().add(new Problem(file.position(), "only an operation's input can get an artifact"));
            }
        }
        outputs.put(name, new Parameter(output.kind(), value, output.position()));
    }

    /** Has an agent report the attributes that tell how its node's properties really are. No subgraph reads them. */
    private void gauge(Node node, String agent, Borders borders) {
        units.wantedOf(node).forEach((attribute, wanted) -> {
            Slot slot = attribute.slot();
            if (placement.agentOf(waits.setterOf(attribute)).equals(agent)) {
                boolean shown = borders.shows(new Reference.Read(slot, List.of(), node.position()), Exchange.OPERATORS);
                if (shown) {
                    exchange(agent, Exchange.OPERATORS)
                            .releases()
                            .computeIfAbsent(slot, any -> new Parts())
                            .add(List.of());
                }
                gauges.computeIfAbsent(agent, any -> new ArrayList<>())
                        .add(new Gauge(
                                node.name(),
                                slot.name(),
                                Gauge.masked(wanted).json(),
                                shown ? attribute.signal() : ""));
            }
        });
    }

    /** An agent shows its own operators every twin. The owner's, in another organisation, need a policy. */
    private void showTwin(Node node, String agent, Borders borders) {
        var twin = new Reference.Read(
                new Slot(Slot.Owner.NODE, node.name(), "", true, TuttiTypes.TWIN), List.of(), node.position());
        if (agent.contains("@")
                && node.type().isA(TuttiTypes.DEVICE)
                && units.expansion().isDynamic(twin.slot())
                && borders.shows(twin, Exchange.OPERATORS)) {
            exchange(agent, Exchange.OPERATORS)
                    .releases()
                    .computeIfAbsent(twin.slot(), any -> new Parts())
                    .add(List.of());
        }
    }

    private void release(Reference.Read read, String reader) {
        Attribute attribute = units.attribute(read.slot());
        String owner = placement.agentOf(waits.setterOf(attribute));
        if (!owner.equals(reader)) {
            exchange(reader, owner).reads().add(attribute.slot());
            exchange(owner, reader)
                    .releases()
                    .computeIfAbsent(attribute.slot(), any -> new Parts())
                    .add(read.path());
        }
    }

    Exchange exchange(String agent, String peer) {
        return exchanges.computeIfAbsent(agent, any -> new TreeMap<>()).computeIfAbsent(peer, any -> Exchange.empty());
    }

    Map<String, Exchange> exchangesOf(String agent) {
        return exchanges.getOrDefault(agent, Map.of());
    }

    Topology model() {
        return model;
    }

    Strategy strategy() {
        return strategy;
    }

    Scope scope() {
        return scope;
    }

    /** The model's, worked out as far as they can be. */
    Map<String, Parameter> outputs() {
        return outputs;
    }

    Lineage lineage() {
        return lineage;
    }

    private static void refuse(Collection<Problem> problems) throws InvalidModelException {
        if (!problems.isEmpty()) {
            throw new InvalidModelException(List.copyOf(problems));
        }
    }
}
