package dev.tutti.planner.split;

import static java.util.Objects.requireNonNull;

import dev.tutti.planner.TuttiTypes;
import dev.tutti.planner.unit.Attribute;
import dev.tutti.planner.unit.Expansion;
import dev.tutti.planner.unit.Lifecycle;
import dev.tutti.planner.unit.Step;
import dev.tutti.planner.unit.Unit;
import dev.tutti.planner.unit.Units;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Problem;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Relationship;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Who waits for whom in the whole model. A wait that could never end is found here, before anything is sent. */
final class Waits {
    /** The moment at which a unit has run so many steps of its lane. One more than all of them is "up". */
    private record Moment(String unit, int steps) {}

    private final Topology topology;
    private final Units units;
    private final Collection<Problem> problems;
    private final Map<Attribute, List<Unit>> setters = new HashMap<>();

    Waits(Topology topology, Units units, Collection<Problem> problems) {
        this.topology = topology;
        this.units = units;
        this.problems = problems;
        for (Unit unit : units.byId().values()) {
            unit.sets()
                    .keySet()
                    .forEach(set -> setters.computeIfAbsent(set, any -> new ArrayList<>())
                            .add(unit));
        }
    }

    /** The relationships in a cycle of ConnectsTo, whose sources do not wait. */
    static Set<String> cyclicConnections(Topology topology) {
        List<Relationship> connections = topology.relationships().values().stream()
                .filter(each -> TuttiTypes.isCalled(each.type(), TuttiTypes.CONNECTS_TO))
                .filter(each -> !each.type().isA(TuttiTypes.CONNECTS_WHEN_READY))
                .toList();
        var graph = new Cycles<String>();
        connections.forEach(each -> graph.add(each.source(), each.target()));
        Map<String, Set<String>> knotOf = new HashMap<>();
        graph.knots().forEach(knot -> knot.forEach(node -> knotOf.put(node, knot)));
        return connections.stream()
                .filter(each -> knotOf.getOrDefault(each.source(), Set.of()).contains(each.target()))
                .map(Relationship::name)
                .collect(Collectors.toSet());
    }

    List<Unit> settersOf(Attribute attribute) {
        return requireNonNull(setters.get(attribute));
    }

    Unit setterOf(Attribute attribute) {
        List<Unit> all = settersOf(attribute);
        if (all.size() > 1) {
            problems.add(new Problem(
                    all.get(1).position(),
                    "both '%s' and '%s' set %s, so its readers could get either value; let one of them set it"
                            .formatted(all.get(0).name(), all.get(1).name(), attribute.slot())));
        }
        return all.get(0);
    }

    /** The names of the units that wait for each other, though their steps can take turns. */
    Set<String> entangled() {
        var graph = new Cycles<String>();
        for (Unit unit : units.byId().values()) {
            unit.awaits().forEach(awaited -> graph.add(unit.id(), awaited));
            unit.reads().forEach(read -> graph.add(unit.id(), setterOf(read).id()));
        }
        return graph.knots().stream()
                .flatMap(Set::stream)
                .map(id -> unit(id).name())
                .collect(Collectors.toSet());
    }

    void check() {
        var graph = new Cycles<Moment>();
        for (Unit unit : units.byId().values()) {
            unit.awaits().forEach(awaited -> graph.add(new Moment(unit.id(), 0), up(unit(awaited))));
            for (int done = 0; done <= unit.lane().size(); done++) {
                var next = new Moment(unit.id(), done + 1);
                graph.add(next, new Moment(unit.id(), done));
                List<Attribute> reads = done < unit.lane().size()
                        ? unit.foreignReads(unit.lane().get(done))
                        : unit.reads();
                for (Attribute read : reads) {
                    Unit setter = setterOf(read);
                    int steps = requireNonNull(setter.sets().get(read));
                    if (steps > 0) {
                        graph.add(next, new Moment(setter.id(), steps));
                    }
                }
            }
            checkOwnReads(unit);
            checkArtifacts(unit);
        }
        graph.knots().forEach(knot -> refuse(graph.cycleIn(knot)));
        checkUnsetAttributes();
    }

    private void refuse(List<Moment> cycle) {
        Set<String> names = new LinkedHashSet<>();
        cycle.forEach(moment -> names.add(unit(moment.unit()).name()));
        Unit first = unit(cycle.get(0).unit());
        problems.add(new Problem(
                first.position(),
                "these wait for each other for ever, in a cycle: " + String.join(" -> ", names) + " -> " + first.name()
                        + "; remove a requirement, or read an attribute in a later operation"));
    }

    private void checkOwnReads(Unit unit) {
        Set<Attribute> set = new HashSet<>();
        for (Step step : unit.lane()) {
            for (Attribute read : step.reads().values()) {
                if (unit.sets().containsKey(read)
                        && !set.contains(read)
                        && read.initial().equals(Value.NULL)) {
                    problems.add(new Problem(
                            step.operation().position(),
                            "%s of '%s' would wait for ever for %s, which is set only later; give it a default"
                                    .formatted(step.title(), unit.name(), read.slot())));
                }
            }
            set.addAll(step.outputs().values());
        }
    }

    private void checkArtifacts(Unit unit) {
        for (Step step : unit.steps()) {
            for (Expression input : step.operation().inputs().values()) {
                for (Reference reference : input.references()) {
                    if (reference instanceof Reference.ArtifactFile file
                            && !file.node().equals(unit.node())) {
                        problems.add(new Problem(
                                file.position(),
                                "an operation that runs as '%s' cannot get an artifact of '%s'; give it one of its own"
                                        .formatted(unit.node(), file.node())));
                    }
                }
            }
        }
    }

    /** Follows what the operations' inputs are made of, to the attributes that have no value and never get one. */
    private void checkUnsetAttributes() {
        Deque<Expression> pending = new ArrayDeque<>();
        Stream.concat(
                        topology.nodes().values().stream().map(Node::interfaces),
                        topology.relationships().values().stream().map(Relationship::interfaces))
                .flatMap(interfaces -> interfaces.entrySet().stream())
                .filter(entry -> Lifecycle.covers(entry.getKey(), entry.getValue()))
                .flatMap(entry -> entry.getValue().members(false).values().stream())
                .forEach(operation -> pending.addAll(operation.inputs().values()));
        // An output that is just an unset attribute is null. A node's state would be that too, and never true.
        topology.outputs().values().stream()
                .map(Parameter::value)
                .filter(value -> !(value instanceof Reference.Read read)
                        || read.slot().name().equals("state"))
                .forEach(pending::add);
        Set<Slot> seen = new HashSet<>();
        while (!pending.isEmpty()) {
            for (Reference.Read read : Expansion.reads(pending.pop())) {
                Slot slot = read.slot();
                if (units.expansion().isDynamic(slot) || !seen.add(slot)) {
                    continue;
                }
                Expression value = topology.parameter(slot).value();
                pending.add(value);
                if (slot.attribute() && value.equals(Value.NULL)) {
                    String problem = slot.name().equals("state")
                            ? "reading a node's state is not supported yet; `tutti status` shows it"
                            : "nothing sets the attribute " + slot + ", so the wait for it would never end;"
                                    + " map an operation's output to it, or give it a value";
                    problems.add(new Problem(read.position(), problem));
                }
            }
        }
    }

    private static Moment up(Unit unit) {
        return new Moment(unit.id(), unit.lane().size() + 1);
    }

    private Unit unit(String id) {
        return requireNonNull(units.byId().get(id));
    }
}
