package dev.tutti.planner.bid;

import static java.util.Objects.requireNonNull;

import dev.tutti.planner.TuttiTypes;
import dev.tutti.planner.unit.Hosts;
import dev.tutti.tosca.model.Capability;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Group;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Problem;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Units;
import dev.tutti.tosca.model.Value;
import dev.tutti.tosca.model.Values;
import dev.tutti.tosca.model.Workflow;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A Compute that is to be selected by its size is the gateway itself. It becomes a node of the model, of the least size
 * that passes its filter, and so that is what its gateway must have room for.
 */
public final class HostFilters {
    private HostFilters() {}

    public static Topology resolve(Topology model) throws InvalidModelException {
        Map<String, Node> nodes = new LinkedHashMap<>(model.nodes());
        Map<String, Group> groups = new LinkedHashMap<>(model.groups());
        List<Problem> problems = new ArrayList<>();
        var hosts = new Hosts(model);
        for (Node wish : model.nodes().values()) {
            Expression filter = wish.selector();
            if (filter != null
                    && TuttiTypes.isCalled(wish.type(), "Compute")
                    && filter.references().stream().anyMatch(each -> sizeIn(each, wish) != null)) {
                nodes.put(wish.name(), smallest(wish, filter, problems));
                joinGuest(wish.name(), hosts, groups);
            }
        }
        if (!problems.isEmpty()) {
            throw new InvalidModelException(problems);
        }
        return model.regrouped(nodes, groups);
    }

    private static @Nullable Slot sizeIn(Reference reference, Node wish) {
        return reference instanceof Reference.Read read
                        && read.slot().owner() == Slot.Owner.CAPABILITY
                        && read.slot().entity().equals(wish.name())
                        && TuttiTypes.SIZES.contains(read.slot().name())
                ? read.slot()
                : null;
    }

    private static Node smallest(Node wish, Expression filter, List<Problem> problems) {
        Map<Slot, List<Expression>> tests = new LinkedHashMap<>();
        conjuncts(filter).forEach(test -> {
            List<@Nullable Slot> about = test.references().stream()
                    .<@Nullable Slot>map(each -> sizeIn(each, wish))
                    .distinct()
                    .toList();
            if (about.size() == 1 && about.get(0) != null) {
                tests.computeIfAbsent(requireNonNull(about.get(0)), any -> new ArrayList<>())
                        .add(test);
            } else if (!test.equals(Workflow.ALWAYS)) {
                problems.add(new Problem(
                        wish.position(),
                        "a filter on a gateway can only hold num_cpus, mem_size and disk_size, each by itself, to"
                                + " fixed values or inputs; move the rest to its group's selector"));
            }
        });
        Map<String, Capability> capabilities = new LinkedHashMap<>(wish.capabilities());
        tests.forEach((slot, all) -> {
            Value least = leastPassing(all, slot.name().equals("num_cpus"));
            if (least == null) {
                problems.add(new Problem(wish.position(), "no " + slot.name() + " passes this node_filter; loosen it"));
            } else {
                capabilities.computeIfPresent(slot.capability(), (any, host) -> with(host, slot.name(), least));
            }
        });
        return new Node(
                wish.name(), wish.type(), wish.values(), capabilities, Map.of(), Map.of(), null, wish.position());
    }

    private static Stream<Expression> conjuncts(Expression test) {
        return test instanceof Expression.Call call && call.function().equals("and")
                ? call.arguments().stream().flatMap(HostFilters::conjuncts)
                : Stream.of(test);
    }

    /** Whatever the tests are, the least is next to a number in them, or else the least that there is. */
    private static @Nullable Value leastPassing(List<Expression> tests, boolean cores) {
        return Stream.concat(
                        Stream.of(cores ? BigDecimal.ONE : BigDecimal.ZERO),
                        tests.stream().flatMap(HostFilters::numbersIn))
                .map(number -> number.setScale(0, RoundingMode.FLOOR))
                .flatMap(number -> Stream.of(number, number.add(BigDecimal.ONE)))
                .filter(number -> number.signum() >= (cores ? 1 : 0))
                .sorted()
                .map(number -> cores ? Units.number(number) : new Value.Text(number.toPlainString() + " B"))
                .filter(value -> tests.stream().allMatch(test -> passes(test, value)))
                .findFirst()
                .orElse(null);
    }

    private static Stream<BigDecimal> numbersIn(Expression expression) {
        if (expression instanceof Expression.Call call) {
            return call.arguments().stream().flatMap(HostFilters::numbersIn);
        } else if (expression instanceof Value.Items list) {
            return list.items().stream().flatMap(HostFilters::numbersIn);
        }
        return expression instanceof Value.Whole
                        || (expression instanceof Value.Decimal decimal && Double.isFinite(decimal.value()))
                ? Stream.of(Units.exact((Value) expression))
                : Stream.empty();
    }

    private static boolean passes(Expression test, Value value) {
        try {
            return test.reduce(any -> value).equals(Workflow.ALWAYS);
        } catch (EvaluationException unfit) {
            return false;
        }
    }

    private static Capability with(Capability host, String name, Value value) {
        Map<String, Parameter> properties = new LinkedHashMap<>(host.values().properties());
        properties.computeIfPresent(name, (any, unset) -> new Parameter(unset.kind(), value, unset.position()));
        return new Capability(host.type(), new Values(properties, host.values().attributes()));
    }

    /** A model cannot name in a group a host that only a requirement has asked for. */
    private static void joinGuest(String host, Hosts hosts, Map<String, Group> groups) {
        List<Group> agents = groups.values().stream()
                .filter(group -> TuttiTypes.isCalled(group.type(), TuttiTypes.AGENT_GROUP))
                .toList();
        if (agents.stream().noneMatch(group -> group.members().contains(host))) {
            agents.stream()
                    .filter(group -> group.members().stream().anyMatch(member -> host.equals(hosts.hostOf(member))))
                    .findFirst()
                    .ifPresent(group -> groups.put(
                            group.name(),
                            group.withMembers(Stream.concat(group.members().stream(), Stream.of(host))
                                    .toList())));
        }
    }
}
