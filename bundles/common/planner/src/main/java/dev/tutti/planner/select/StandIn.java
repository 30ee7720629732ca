package dev.tutti.planner.select;

import static java.util.Objects.requireNonNull;

import dev.tutti.planner.TuttiTypes;
import dev.tutti.planner.split.OwnAddresses;
import dev.tutti.tosca.model.Artifact;
import dev.tutti.tosca.model.Capability;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Interface;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Operation;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Type;
import dev.tutti.tosca.model.Value;
import dev.tutti.tosca.model.Values;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a selecting node becomes: a node on the agent of the one that it stands for. It starts when that one has, and
 * a notification keeps its attributes the same. So its users need nothing that other nodes' users do not have.
 */
public final class StandIn {
    public static final String DEPLOYMENT = "deployment";
    public static final String NODE = "node";

    /** Begins the name of the input that holds what an output was the last time. */
    public static final String KNOWN = "known ";

    private static final Type ARTIFACT = TuttiTypes.builtin(TuttiTypes.SELECTION);
    private static final Type INTERFACE = Type.of("tutti.interfaces.Selection");
    private static final String CHANGED = "changed";

    private final Node wish;
    private final Offer offer;
    private final Map<String, Slot> outputs = new TreeMap<>();
    private final Map<String, Parameter> mirrors = new TreeMap<>();

    private StandIn(Node wish, Offer offer) {
        this.wish = wish;
        this.offer = offer;
    }

    static Node of(Node wish, Offer offer) {
        return new StandIn(wish, offer).node();
    }

    /** The key of the offer that a node stands for, or null if it is a node like any other. */
    public static @Nullable String keyOf(Node node) {
        Interface standard = node.interfaces().get("Standard");
        Operation start = standard == null || !standard.type().equals(INTERFACE)
                ? null
                : standard.operations().get("start");
        return start != null
                        && start.inputs().get(DEPLOYMENT) instanceof Value deployment
                        && start.inputs().get(NODE) instanceof Value id
                ? Offer.key(deployment.text(), id.text())
                : null;
    }

    /** Whether a node is a stand-in and nothing more. A model can imitate one, and add to it. */
    public static boolean isInert(Node node) {
        Set<String> own = Set.of(TuttiTypes.SELECTION, TuttiTypes.ADDRESS);
        return keyOf(node) != null
                && node.artifacts().isEmpty()
                && node.interfaces().values().stream()
                        .flatMap(each -> each.operations().values().stream())
                        .allMatch(operation -> operation.dependencies().isEmpty()
                                && own.stream()
                                        .map(TuttiTypes::builtin)
                                        .anyMatch(TuttiTypes.typeOf(operation.primary())::equals)
                                && operation.outputs().values().stream()
                                        .allMatch(slot -> slot.entity().equals(node.name())));
    }

    /** The name of the output that carries an attribute of the offered node. */
    public static String outputFor(Slot slot) {
        return slot.capability() + "/" + slot.name();
    }

    private Node node() {
        Map<String, Capability> capabilities = new LinkedHashMap<>(wish.capabilities());
        capabilities.replaceAll(
                (name, each) -> new Capability(each.type(), copied(each.values(), Slot.Owner.CAPABILITY, name)));
        Values values = copied(wish.values(), Slot.Owner.NODE, "");
        values.attributes().putAll(mirrors);

        Map<String, Expression> inputs =
                new TreeMap<>(Map.of(DEPLOYMENT, new Value.Text(offer.deployment()), NODE, new Value.Text(offer.id())));
        Operation start = operation("start", inputs);
        outputs.forEach((name, slot) -> inputs.put(KNOWN + name, new Reference.Read(slot, List.of(), wish.position())));
        Map<String, Operation> operations = new TreeMap<>(Map.of("start", start));
        if (!outputs.isEmpty()) {
            operations.put(CHANGED, operation(CHANGED, inputs));
        }
        if (OwnAddresses.isLackedBy(wish.type(), values)) {
            operations.put("configure", OwnAddresses.finderFor(wish));
        }
        Interface standard = new Interface(INTERFACE, operations, Set.of(CHANGED)).with(operations);
        return new Node(
                wish.name(),
                wish.type(),
                values,
                capabilities,
                Map.of("Standard", standard),
                Map.of(),
                null,
                wish.position());
    }

    private Operation operation(String name, Map<String, Expression> inputs) {
        return new Operation(
                new Artifact(ARTIFACT, name, wish.position()),
                List.of(),
                null,
                new TreeMap<>(inputs),
                outputs,
                wish.position());
    }

    private Values copied(Values wanted, Slot.Owner owner, String capability) {
        var values = new Values(new LinkedHashMap<>(wanted.properties()), new LinkedHashMap<>(wanted.attributes()));
        values.properties()
                .replaceAll((name, each) -> copied(each, new Slot(owner, wish.name(), capability, false, name)));
        values.attributes()
                .replaceAll((name, each) -> copied(each, new Slot(owner, wish.name(), capability, true, name)));
        return values;
    }

    /** A value that is made of another node's attributes cannot be had on this node's agent, and stays unset. */
    private Parameter copied(Parameter wanted, Slot slot) {
        Expression value = offer.valueFor(slot);
        boolean own = value.references().stream()
                .allMatch(each -> each instanceof Reference.Read read
                        && read.slot().owner() != Slot.Owner.RELATIONSHIP
                        && read.slot().entity().equals(offer.node().name()));
        return new Parameter(
                wanted.kind(),
                own ? value.reduce(each -> mirror((Reference.Read) each)) : Value.NULL,
                wanted.position());
    }

    private Expression mirror(Reference.Read read) {
        Slot theirs = read.slot();
        String name = "selected " + outputFor(theirs);
        Values values = theirs.owner() == Slot.Owner.NODE
                ? offer.node().values()
                : requireNonNull(offer.node().capabilities().get(theirs.capability()))
                        .values();
        mirrors.put(
                name,
                new Parameter(
                        requireNonNull(values.attributes().get(theirs.name())).kind(), Value.NULL, wish.position()));
        var slot = new Slot(Slot.Owner.NODE, wish.name(), "", true, name);
        outputs.put(outputFor(theirs), slot);
        return new Reference.Read(slot, List.of(), wish.position());
    }
}
