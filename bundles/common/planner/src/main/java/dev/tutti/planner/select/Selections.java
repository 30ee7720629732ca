package dev.tutti.planner.select;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tutti.planner.TuttiTypes;
import dev.tutti.planner.unit.Expansion;
import dev.tutti.planner.unit.Units;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Group;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Kind;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Problem;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Type;
import dev.tutti.tosca.model.Value;
import dev.tutti.tosca.model.Workflow;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Binds the nodes that have the directive select to those of other deployments (TOSCA 2.0 section 8.6). */
public final class Selections {
    private static final Type GROUP = Type.of("tutti.selection." + TuttiTypes.AGENT_GROUP);

    private Selections() {}

    public static boolean areIn(Topology model) {
        return model.nodes().values().stream().anyMatch(node -> node.selector() != null);
    }

    /** The key of the offer that each of a bound model's stand-ins uses, by node. */
    public static Map<String, String> usesOf(Topology bound) {
        Map<String, String> uses = new TreeMap<>();
        bound.nodes().forEach((name, node) -> uses.compute(name, (any, none) -> StandIn.keyOf(node)));
        return uses;
    }

    /** {@code earlier} are the uses of the revision before, which hold for as long as they fit. */
    public static Topology bind(Topology model, List<Offer> offers, Map<String, String> earlier)
            throws InvalidModelException {
        Expansion expansion = Units.ofAll(model).expansion();
        Map<String, Node> nodes = new LinkedHashMap<>(model.nodes());
        Map<String, Group> groups = new LinkedHashMap<>(model.groups());
        groups.replaceAll((name, group) -> !TuttiTypes.isCalled(group.type(), TuttiTypes.AGENT_GROUP)
                ? group
                : group.withMembers(group.members().stream()
                        .filter(member -> model.node(member).selector() == null)
                        .toList()));
        List<Problem> problems = new ArrayList<>();
        for (Node wish : model.nodes().values()) {
            Offer offer = wish.selector() == null
                    ? null
                    : choose(wish, offers, earlier.get(wish.name()), expansion, problems);
            if (offer != null && wish.type().isA(TuttiTypes.DEVICE)) {
                problems.add(new Problem(
                        wish.position(),
                        "cannot select '" + wish.name()
                                + "': a device's readings stay in its own deployment; put their readers there"));
            } else if (offer != null) {
                nodes.put(wish.name(), StandIn.of(wish, offer));
                var agent = new Parameter(Kind.STRING, new Value.Text(offer.agent()), wish.position());
                String name = "selected " + wish.name();
                groups.put(name, new Group(name, GROUP, List.of(wish.name()), Map.of("agent", agent), wish.position()));
            }
        }
        model.policies().stream()
                .flatMap(policy -> policy.triggers().stream())
                .filter(trigger -> model.node(trigger.count().entity()).selector() != null)
                .forEach(trigger -> problems.add(new Problem(
                        trigger.position(),
                        "the events of '" + trigger.count().entity()
                                + "' stay in its own deployment; leave it out of the policy's targets")));
        if (!problems.isEmpty()) {
            throw new InvalidModelException(problems);
        }
        return model.regrouped(nodes, groups);
    }

    /** A guess could connect an application to the wrong database, so several that fit are refused. */
    private static @Nullable Offer choose(
            Node wish, List<Offer> offers, @Nullable String earlier, Expansion expansion, List<Problem> problems) {
        List<Offer> typed =
                offers.stream().filter(offer -> offer.isA(wish.type())).toList();
        List<Offer> fitting =
                typed.stream().filter(offer -> fits(offer, wish, expansion)).toList();
        List<Predicate<Offer>> preferences = List.of(
                offer -> offer.key().equals(earlier),
                offer -> true,
                offer -> offer.node().name().equals(wish.name()));
        for (Predicate<Offer> preference : preferences) {
            List<Offer> preferred = fitting.stream().filter(preference).toList();
            if (preferred.size() == 1) {
                return preferred.get(0);
            }
        }
        String problem = typed.isEmpty()
                ? "no other deployment has a node of type " + wish.type().name() + "; deploy one first"
                : fitting.isEmpty()
                        ? "its node_filter rules out " + listed(typed) + "; loosen it, or deploy a node that fits"
                        : "it could be " + listed(fitting) + "; give it a node_filter, or the name of one of them";
        problems.add(new Problem(wish.position(), "cannot select '" + wish.name() + "': " + problem));
        return null;
    }

    private static boolean fits(Offer offer, Node wish, Expansion expansion) {
        try {
            Expression condition = requireNonNull(wish.selector()).reduce(reference -> {
                if (!(reference instanceof Reference.Read read)) {
                    return reference;
                }
                boolean own = read.slot().owner() != Slot.Owner.RELATIONSHIP
                        && read.slot().entity().equals(wish.name());
                return own ? offer.valueFor(read.slot()) : expansion.valueOf(read.slot());
            });
            return condition.equals(Workflow.ALWAYS);
        } catch (EvaluationException lacksAValue) {
            return false;
        }
    }

    private static String listed(List<Offer> offers) {
        return offers.stream()
                .limit(10)
                .map(Offer::toString)
                .collect(joining(", ", "", offers.size() > 10 ? ", ..." : ""));
    }
}
