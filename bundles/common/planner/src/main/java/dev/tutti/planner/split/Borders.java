package dev.tutti.planner.split;

import static java.util.stream.Collectors.joining;

import dev.tutti.planner.unit.Exchange;
import dev.tutti.planner.unit.Units;
import dev.tutti.planner.workflow.Repertoire;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Problem;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import dev.tutti.tosca.model.Workflow;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds what each reader gets to the strategy, and to the policies between organisations. It follows the model as it is
 * written, where it still shows what a value is made of. Its problems name values, and never quote one.
 */
final class Borders {
    private final ModelIndex index;
    private final Placement placement;
    private final Units units;
    private final Waits waits;
    private final Visibility visibility;
    private final Map<String, Set<Slot>> crossing = new HashMap<>();
    private final Set<Problem> problems = new LinkedHashSet<>();

    Borders(Topology written, Placement placement, Units units, Waits waits) {
        this.index = new ModelIndex(written);
        this.placement = placement;
        this.units = units;
        this.waits = waits;
        visibility = new Visibility(index, placement, problems);
    }

    Set<Problem> problems() {
        return problems;
    }

    /** The values of other organisations that a reader gets, or gets something made of. */
    Set<Slot> crossingTo(String reader) {
        return crossing.getOrDefault(reader, Set.of());
    }

    boolean showsAllOf(String node, String reader) {
        return !isForeign(placement.agents().get(node), reader) || visibility.showsAllOf(node, reader);
    }

    /** Whether a reader may have a value, with all that it is made of. */
    boolean shows(Reference.Read read, String reader) {
        return Reading.behind(index.topology(), List.of(read)).stream()
                .allMatch(each -> !crosses(each.slot(), reader) || visibility.shows(each.slot(), reader));
    }

    /** Checks all that some nodes refer to, and more. */
    void checkNodes(String reader, Set<String> nodes, List<Expression> more, Strategy strategy) {
        if (strategy != Strategy.SEPARATED && !visibility.organisations().areSeveral()) {
            return;
        }
        List<Reading> readings =
                Reading.behind(index.topology(), Needs.of(index, nodes, more).references());
        if (strategy == Strategy.SEPARATED) {
            readings = readings.stream()
                    .filter(reading -> staysApart(reader, reading))
                    .toList();
        }
        check(reader, readings);
    }

    private boolean staysApart(String reader, Reading reading) {
        Optional<String> other = Stream.concat(Stream.ofNullable(holderOf(reading.slot())), settersOf(reading.slot()))
                .filter(agent -> !agent.equals(reader))
                .findFirst();
        other.ifPresent(agent -> problems.add(new Problem(
                reading.root().position(),
                "%s refers to %s on %s, and under the strategy separated no value passes between agents; remove the reference, or use separated-network"
                        .formatted(reader, reading.describe(), agent))));
        return other.isEmpty();
    }

    /** Checks the properties that a strategy copies, whether or not they are read. */
    void checkCopies(String reader, List<Reference.Read> copies, Strategy strategy) {
        Set<Slot> reported = Set.copyOf(crossingTo(reader));
        Map<String, List<Reading>> byTarget = forbidden(reader, Reading.behind(index.topology(), copies)).stream()
                .filter(reading -> !reported.contains(reading.slot()))
                .collect(Collectors.groupingBy(
                        reading -> visibility.targetFor(reading.slot()), TreeMap::new, Collectors.toList()));
        byTarget.values().forEach(readings -> {
            List<Slot> slots = readings.stream().map(Reading::slot).toList();
            problems.add(new Problem(
                    readings.get(0).root().position(),
                    "the strategy %s would give %s what another organisation has not shown it: %s; use %s, or add the policy %s"
                            .formatted(
                                    strategy.word(),
                                    reader,
                                    slots.stream().map(Slot::toString).collect(joining(", ")),
                                    Strategy.DEFAULT.word(),
                                    visibility.policyFor(slots, reader))));
        });
    }

    /** The owner's operators work out a workflow, and hand the inputs of its calls to agents. */
    void checkWorkflow(Workflow workflow, Repertoire repertoire, Strategy strategy) {
        List<Expression> decisive = new ArrayList<>(workflow.outputs().values());
        decisive.add(workflow.precondition());
        decisive.addAll(workflow.validations().values());
        for (Workflow.Step step : workflow.steps().values()) {
            decisive.add(step.filter());
            for (Workflow.Activity activity : step.activities()) {
                if (strategy.hidesNames()) {
                    checkNameIsKnown(step, activity, strategy);
                }
                checkInputs(
                        workflow,
                        activity.inputs().values(),
                        activity.verb() == Workflow.Verb.INLINE
                                ? repertoire.nodesOf(activity.subject())
                                : Set.of(runnerOf(step, activity)));
            }
        }
        checkInputs(
                workflow,
                workflow.inputs().values().stream().map(Parameter::value).toList(),
                repertoire.nodesOf(workflow.name()));
        check(Exchange.OPERATORS, askable(workflow, decisive));
    }

    /** An operation of a relationship is called by the relationship's name, which is its source's. */
    private void checkNameIsKnown(Workflow.Step step, Workflow.Activity call, Strategy strategy) {
        String agent = placement.agents().get(runnerOf(step, call));
        if (!Objects.equals(agent, placement.agents().get(step.node()))) {
            problems.add(new Problem(
                    step.position(),
                    "%s runs on %s, which the strategy %s does not tell of '%s'; use %s"
                            .formatted(
                                    call.subject(),
                                    agent,
                                    strategy.word(),
                                    step.relationship(),
                                    Strategy.DEFAULT.word())));
        }
    }

    private String runnerOf(Workflow.Step step, Workflow.Activity call) {
        return step.relationship().isEmpty()
                ? step.node()
                : Placement.runnerOf(
                        index.topology().relationship(step.relationship()),
                        call.subject().substring(call.subject().lastIndexOf('.') + 1));
    }

    private void checkInputs(Workflow workflow, Collection<Expression> inputs, Set<String> nodes) {
        List<Reading> readings = askable(workflow, inputs);
        nodes.stream().map(placement.agents()::get).filter(Objects::nonNull).forEach(agent -> check(agent, readings));
    }

    /** An agent tells its attributes on request only to its own organisation. */
    private List<Reading> askable(Workflow workflow, Collection<Expression> expressions) {
        List<Reference> references =
                expressions.stream().flatMap(each -> each.references().stream()).toList();
        List<Reading> askable = new ArrayList<>();
        for (Reading reading : Reading.behind(index.topology(), references)) {
            if (settersOf(reading.slot()).anyMatch(agent -> isForeign(agent, Exchange.OPERATORS))) {
                problems.add(new Problem(
                        reading.root().position(),
                        "workflow '%s' is worked out by the operators, who cannot ask another organisation for %s; read it in an input of the operation itself, or in a trigger"
                                .formatted(workflow.name(), reading.describe())));
            } else {
                askable.add(reading);
            }
        }
        return askable;
    }

    private void check(String reader, List<Reading> readings) {
        for (Reading reading : forbidden(reader, readings)) {
            problems.add(new Problem(
                    reading.root().position(),
                    "%s may not read %s, a value of another organisation; to allow it, add the policy %s"
                            .formatted(
                                    reader.equals(Exchange.OPERATORS) ? "the operators who deploy this" : reader,
                                    reading.describe(),
                                    visibility.policyFor(List.of(reading.slot()), reader))));
        }
    }

    private List<Reading> forbidden(String reader, List<Reading> readings) {
        List<Reading> foreign = readings.stream()
                .filter(reading -> crosses(reading.slot(), reader))
                .toList();
        foreign.forEach(reading ->
                crossing.computeIfAbsent(reader, any -> new LinkedHashSet<>()).add(reading.slot()));
        return foreign.stream()
                .filter(reading -> !visibility.shows(reading.slot(), reader))
                .toList();
    }

    /** What the model says of a value is its node's, and what an operation makes of it is that operation's agent's. */
    private boolean crosses(Slot slot, String reader) {
        boolean written = !units.expansion().isDynamic(slot)
                || !index.topology().parameter(slot).value().equals(Value.NULL);
        return (written && isForeign(holderOf(slot), reader))
                || settersOf(slot).anyMatch(agent -> isForeign(agent, reader));
    }

    private boolean isForeign(@Nullable String agent, String reader) {
        return !visibility
                .organisations()
                .of(agent)
                .equals(visibility.organisations().of(reader));
    }

    private @Nullable String holderOf(Slot slot) {
        return placement.agents().get(index.holderOf(slot));
    }

    private Stream<String> settersOf(Slot slot) {
        return units.expansion().isDynamic(slot)
                ? waits.settersOf(units.attribute(slot)).stream().map(placement::agentOf)
                : Stream.empty();
    }
}
