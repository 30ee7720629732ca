package dev.tutti.planner.unit;

import static dev.tutti.planner.unit.Lifecycle.CONFIGURE;
import static dev.tutti.planner.unit.Lifecycle.HEALTH;
import static dev.tutti.planner.unit.Lifecycle.STANDARD;

import dev.tutti.planner.TuttiTypes;
import dev.tutti.tosca.model.Artifact;
import dev.tutti.tosca.model.Interface;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Operation;
import dev.tutti.tosca.model.Relationship;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Topology;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Weaves the operations of nodes and relationships into units, after TOSCA 1.3 sections 5.8.5 and 7.2. */
final class Weaving {
    private final Scope scope;
    private final Naming naming;
    private final Map<String, List<Relationship>> outgoing = new HashMap<>();
    private final Map<String, List<Relationship>> incoming = new HashMap<>();
    private final List<Draft> drafts = new ArrayList<>();

    private Weaving(Scope scope, Naming naming) {
        this.scope = scope;
        this.naming = naming;
    }

    static List<Draft> of(Topology topology, Scope scope, Naming naming) {
        var weaving = new Weaving(scope, naming);
        for (Relationship each : topology.relationships().values()) {
            weaving.outgoing
                    .computeIfAbsent(each.source(), any -> new ArrayList<>())
                    .add(each);
            if (hasOperations(each)) {
                weaving.incoming
                        .computeIfAbsent(each.target(), any -> new ArrayList<>())
                        .add(each);
            }
        }
        for (Node node : topology.nodes().values()) {
            if (scope.own().contains(node.name())) {
                weaving.weave(node);
            }
        }
        return weaving.drafts;
    }

    /** Most have none, and only say who waits for whom. */
    private static boolean hasOperations(Relationship relationship) {
        for (Interface each : relationship.interfaces().values()) {
            if (!each.operations().isEmpty()) {
                return true;
            }
        }
        return false;
    }

    private void weave(Node node) {
        String id = naming.id(node.name());
        var draft = new Draft(id, node.name(), node.name(), List.of(id), node.position());
        drafts.add(draft);
        List<Relationship> out = outgoing.getOrDefault(node.name(), List.of());
        // By name, so that neither the order of the model's nodes nor its split changes this node's steps.
        List<Relationship> in = incoming.getOrDefault(node.name(), List.of()).stream()
                .sorted(Comparator.comparing(naming::firstName))
                .toList();

        add(draft, node, STANDARD, "create", Phase.CREATE);
        out.forEach(each -> add(draft, each, CONFIGURE, "pre_configure_source", Phase.CONFIGURE));
        in.forEach(each -> add(draft, each, CONFIGURE, "pre_configure_target", Phase.CONFIGURE));
        add(draft, node, STANDARD, "configure", Phase.CONFIGURE);
        out.forEach(each -> add(draft, each, CONFIGURE, "post_configure_source", Phase.CONFIGURE));
        in.forEach(each -> add(draft, each, CONFIGURE, "post_configure_target", Phase.CONFIGURE));
        add(draft, node, STANDARD, "start", Phase.START);
        add(draft, node, HEALTH, "check", Phase.CHECK);
        add(draft, node, STANDARD, "stop", Phase.STOP);
        add(draft, node, STANDARD, "delete", Phase.DELETE);
        addCalls(draft, node, out);
        completeEndings(draft);
        out.forEach(each -> weaveAtSource(draft, each));
        in.forEach(this::weaveAtTarget);
    }

    /** The operations that run on request, those of its relationships too, and its notifications. */
    private static void addCalls(Draft draft, Node node, List<Relationship> relationships) {
        node.interfaces()
                .forEach((owner, each) -> each.operations().forEach((name, operation) -> {
                    if (!Lifecycle.runsByItself(node, owner + "." + name)) {
                        add(
                                draft,
                                node,
                                owner + "." + name,
                                each.notifications().contains(name) ? Phase.LISTEN : Phase.CALL,
                                operation);
                    }
                }));
        for (Relationship relationship : relationships) {
            relationship
                    .interfaces()
                    .forEach((owner, each) -> each.operations().forEach((name, operation) -> {
                        if (!Lifecycle.runsByItself(relationship, owner + "." + name)
                                && !Lifecycle.runsAtTarget(name)) {
                            String title = Lifecycle.titleOfCall(relationship, owner + "." + name);
                            Phase phase = each.notifications().contains(name) ? Phase.LISTEN : Phase.CALL;
                            draft.entries.add(new Draft.Entry(
                                    title, title, phase, operation, Slot.Owner.RELATIONSHIP, relationship.name()));
                        }
                    }));
        }
    }

    private static void completeEndings(Draft node) {
        Set<Phase> phases = EnumSet.noneOf(Phase.class);
        node.entries.forEach(entry -> phases.add(entry.phase()));
        var artifact = new Artifact(TuttiTypes.NO_SCRIPT, "none", node.position);
        var nothing = new Operation(artifact, List.of(), null, Map.of(), Map.of(), node.position);
        if (phases.contains(Phase.START) && !phases.contains(Phase.STOP)) {
            node.entries.add(new Draft.Entry("stop", "stop", Phase.STOP, nothing, Slot.Owner.NODE, node.node));
        }
        if (!phases.isEmpty() && !phases.contains(Phase.DELETE)) {
            node.entries.add(new Draft.Entry("delete", "delete", Phase.DELETE, nothing, Slot.Owner.NODE, node.node));
        }
    }

    private void weaveAtSource(Draft source, Relationship relationship) {
        if (!relationship.type().isA(TuttiTypes.CONNECTS_WHEN_READY)
                && !scope.cyclic().contains(relationship.name())) {
            await(source, relationship.target());
        }
        if (!hasOperations(relationship)) {
            return;
        }
        Draft own = link(relationship, "", relationship.source());
        add(own, relationship, STANDARD, "create", Phase.CREATE);
        add(own, relationship, STANDARD, "configure", Phase.CONFIGURE);
        add(own, relationship, STANDARD, "start", Phase.START);
        add(own, relationship, STANDARD, "stop", Phase.STOP);
        add(own, relationship, STANDARD, "delete", Phase.DELETE);

        Draft notice = link(relationship, Unit.ABOUT_TARGET, relationship.source());
        add(notice, relationship, CONFIGURE, "add_target", Phase.CONNECT);
        add(notice, relationship, CONFIGURE, "target_changed", Phase.CHANGE);
        add(notice, relationship, CONFIGURE, "remove_target", Phase.STOP);

        if (keep(own)) {
            notice.awaits.add(own.id);
            if (!TuttiTypes.isCalled(relationship.type(), TuttiTypes.CONNECTS_TO)) {
                own.awaits.remove(source.id);
                source.awaits.add(own.id);
            }
        }
        keep(notice);
    }

    private void weaveAtTarget(Relationship relationship) {
        Draft notice = link(relationship, Unit.ABOUT_SOURCE, relationship.target());
        add(notice, relationship, CONFIGURE, "add_source", Phase.CONNECT);
        add(notice, relationship, CONFIGURE, "remove_source", Phase.STOP);
        keep(notice);
    }

    /** A link, which waits for both ends. */
    private Draft link(Relationship relationship, String part, String node) {
        var link = new Draft(
                naming.id(relationship) + part,
                relationship.name() + part,
                node,
                List.of(naming.id(relationship.source()), naming.id(relationship.target())),
                relationship.position());
        await(link, relationship.target());
        await(link, relationship.source());
        return link;
    }

    private boolean keep(Draft link) {
        return !link.entries.isEmpty() && drafts.add(link);
    }

    /** Nobody waits for an outside service. */
    private void await(Draft draft, String node) {
        if (scope.own().contains(node) || scope.remoteNodes().contains(node)) {
            draft.awaits.add(naming.id(node));
        }
    }

    private static void add(Draft draft, Node node, Lifecycle lifecycle, String name, Phase phase) {
        Operation operation = Containers.find(node, lifecycle, name);
        if (operation != null) {
            add(draft, node, name, phase, operation);
        }
    }

    private static void add(Draft draft, Node node, String title, Phase phase, Operation operation) {
        draft.entries.add(new Draft.Entry(
                title, title, phase, Containers.withArchives(node, operation), Slot.Owner.NODE, node.name()));
    }

    private void add(Draft draft, Relationship relationship, Lifecycle lifecycle, String name, Phase phase) {
        Operation operation = lifecycle.find(relationship.interfaces(), name);
        if (operation != null) {
            String title = name + " of " + relationship.name();
            draft.entries.add(new Draft.Entry(
                    title,
                    name + " " + naming.firstName(relationship),
                    phase,
                    operation,
                    Slot.Owner.RELATIONSHIP,
                    relationship.name()));
        }
    }
}
