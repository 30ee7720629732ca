package dev.tutti.planner.split;

import static java.util.Objects.requireNonNull;

import dev.tutti.planner.TuttiTypes;
import dev.tutti.planner.unit.Exchange;
import dev.tutti.planner.unit.Hosts;
import dev.tutti.planner.unit.Unit;
import dev.tutti.planner.unit.Units;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Group;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Position;
import dev.tutti.tosca.model.Problem;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import dev.tutti.tosca.model.Workflow;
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
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which agent needs which of the inputs that differ by instance. Such a value is known only on its own gateway, so all
 * else that would read it is refused.
 */
public final class InstanceReads {
    /**
     * One node's use of one input.
     *
     * @param restarts whether the node is set up with it
     * @param selectors those that an instance must match to run the node
     */
    public record Use(String agent, String node, String input, boolean restarts, List<String> selectors) {}

    /** {@code foreign} is the first value of another agent's on the way to it. */
    private record Way(Reference reference, @Nullable Slot foreign) {}

    private final Topology model;
    private final ModelIndex index;
    private final Placement placement;
    private final Units units;
    private final Set<String> open;
    private final List<Use> uses = new ArrayList<>();
    private final Set<Problem> problems = new LinkedHashSet<>();

    private InstanceReads(Topology model, Placement placement, Set<String> open) {
        this.model = model;
        this.placement = placement;
        this.open = open;
        index = new ModelIndex(model);
        units = Units.ofAll(model);
    }

    public static List<Use> in(Topology model, Placement.Agents agents, Set<String> open) throws InvalidModelException {
        List<Problem> shaping = new ArrayList<>();
        model.groups().values().forEach(group -> refuseIn("a group", group.properties(), open, shaping));
        model.policies().forEach(policy -> refuseIn("a policy", policy.properties(), open, shaping));
        if (!shaping.isEmpty()) {
            throw new InvalidModelException(shaping);
        }
        var reads = new InstanceReads(model, Split.place(model, agents), open);
        reads.readNodes();
        reads.readTheRest();
        reads.refuseNeeds();
        if (!reads.problems.isEmpty()) {
            throw new InvalidModelException(List.copyOf(reads.problems));
        }
        return reads.uses.stream()
                .flatMap(use -> agents.canonical().membersOf(use.agent()).stream()
                        .map(agent -> new Use(agent, use.node(), use.input(), use.restarts(), use.selectors())))
                .toList();
    }

    private static void refuseIn(
            String what, Map<String, Parameter> properties, Set<String> open, List<Problem> problems) {
        properties
                .values()
                .forEach(property -> inputsIn(property.value())
                        .filter(open::contains)
                        .forEach(input -> problems.add(new Problem(
                                property.position(),
                                "input %s differs by instance, so it cannot decide the model's shape; give %s a value that is the same for all"
                                        .formatted(input, what)))));
    }

    private static Stream<String> inputsIn(Expression expression) {
        return expression.references().stream()
                .flatMap(each -> each instanceof Reference.Input input ? Stream.of(input.name()) : Stream.empty());
    }

    private void readNodes() {
        Map<String, List<Unit>> byNode = units.byId().values().stream().collect(Collectors.groupingBy(Unit::node));
        Map<String, List<String>> selectors = selectors();
        placement.agents().forEach((node, agent) -> {
            List<Unit> own = byNode.getOrDefault(node, List.of());
            Set<String> settingUp = own.stream()
                    .flatMap(unit -> unit.lane().stream())
                    .flatMap(step -> step.operation().inputs().values().stream())
                    .flatMap(InstanceReads::inputsIn)
                    .collect(Collectors.toSet());
            for (String input : behind(Needs.of(index, Set.of(node), List.of()).references(), agent)) {
                uses.add(new Use(
                        agent, node, input, settingUp.contains(input), selectors.getOrDefault(node, List.of())));
                if (settingUp.contains(input) && own.get(0).care().replaces()) {
                    problems.add(new Problem(
                            model.node(node).position(),
                            "a policy replaces '%s' when it changes, which is decided for all instances at once, but input %s differs by instance; remove 'replace'"
                                    .formatted(node, input)));
                }
            }
        });
    }

    /** By node. One that is in no group of an agent follows its host. */
    private Map<String, List<String>> selectors() {
        Map<String, List<String>> selectors = new HashMap<>();
        for (String name : placement.groups().keySet()) {
            Group group = requireNonNull(model.groups().get(name));
            Parameter selector = group.properties().get(TuttiTypes.SELECTOR);
            for (String member : group.members()) {
                List<String> own = selectors.computeIfAbsent(member, any -> new ArrayList<>());
                if (selector != null && selector.value() instanceof Value.Text text) {
                    own.add(text.value());
                }
            }
        }
        var hosts = new Hosts(model);
        for (String node : hosts.hostsFirst()) {
            selectors
                    .computeIfAbsent(node, any -> new ArrayList<>())
                    .addAll(selectors.getOrDefault(hosts.hostOf(node), List.of()));
        }
        return selectors;
    }

    /** What is reserved is worked out once for all instances, and would be nothing. */
    private void refuseNeeds() {
        model.nodes().values().stream()
                .flatMap(node -> node.capabilities().values().stream())
                .filter(TuttiTypes::statesNeeds)
                .flatMap(capability -> Stream.of("num_cpus", "mem_size", "disk_size")
                        .flatMap(name -> Stream.ofNullable(
                                capability.values().properties().get(name))))
                .forEach(
                        need -> inputsIn(units.expansion().expand(need.value(), need.position()))
                                .filter(open::contains)
                                .forEach(
                                        input -> problems.add(
                                                new Problem(
                                                        need.position(),
                                                        "input " + input
                                                                + " differs by instance, so it cannot say what is reserved; give this a value that is the same for all"))));
    }

    private void readTheRest() {
        var duties = new Duties(model, placement, units);
        duties.byAgent()
                .forEach((agent, duty) -> behind(referencesIn(duty.expressions()), agent)
                        .forEach(input -> uses.add(new Use(agent, "", input, false, List.of()))));
        behind(
                referencesIn(
                        model.outputs().values().stream().map(Parameter::value).toList()),
                Exchange.OPERATORS);
        for (Workflow workflow : duties.ofOperators()) {
            behind(
                    referencesIn(workflow.expressions()).stream()
                            .filter(each -> !(each instanceof Reference.Input input
                                    && workflow.inputs().containsKey(input.name())))
                            .toList(),
                    Exchange.OPERATORS);
        }
    }

    private static List<Reference> referencesIn(Collection<Expression> expressions) {
        return expressions.stream().flatMap(each -> each.references().stream()).toList();
    }

    /** The open inputs that these lead to, through any chain of values. */
    private Set<String> behind(List<Reference> roots, String reader) {
        Set<String> inputs = new TreeSet<>();
        Set<List<Object>> seen = new HashSet<>();
        for (Reference root : roots) {
            Deque<Way> pending = new ArrayDeque<>(List.of(new Way(root, null)));
            while (!pending.isEmpty()) {
                Way way = pending.pop();
                if (way.reference() instanceof Reference.Input input
                        && model.inputs().containsKey(input.name())) {
                    inputs.add(input.name());
                    check(input, way.foreign(), reader, root.position());
                } else if (way.reference() instanceof Reference.Read read
                        && seen.add(List.of(read.slot(), read.path(), way.foreign() == null))) {
                    pending.addAll(onFrom(read, way.foreign(), reader));
                }
            }
        }
        return inputs;
    }

    /** What an operation of another agent sets comes by message, whatever it has started from. */
    private List<Way> onFrom(Reference.Read read, @Nullable Slot foreign, String reader) {
        Parameter parameter = model.find(read.slot());
        boolean own = parameter == null
                || placement
                        .agents()
                        .getOrDefault(index.holderOf(read.slot()), reader)
                        .equals(reader);
        return parameter == null || (!own && units.expansion().isDynamic(read.slot()))
                ? List.of()
                : Reading.partOf(parameter.value(), read.path()).references().stream()
                        .map(next -> new Way(next, foreign != null || own ? foreign : read.slot()))
                        .toList();
    }

    private void check(Reference.Input input, @Nullable Slot foreign, String reader, Position at) {
        if (!open.contains(input.name())) {
            problems.add(
                    new Problem(
                            at,
                            "the default of input " + input.name()
                                    + " is worked out from one that differs by instance, so it has no parts to read; read it whole"));
        } else if (foreign != null || reader.equals(Exchange.OPERATORS)) {
            problems.add(new Problem(
                    at,
                    "%s differs by instance and stays on its gateway, so %s cannot read it; have an operation there return it as an attribute, and read that"
                            .formatted(
                                    foreign == null
                                            ? "input " + input.name()
                                            : foreign + ", which is made of input " + input.name() + ",",
                                    reader.equals(Exchange.OPERATORS) ? "an output or a workflow" : reader)));
        }
    }
}
