package dev.tutti.tosca.internal.template;

import static java.util.Objects.requireNonNull;

import dev.tutti.tosca.internal.grammar.Family;
import dev.tutti.tosca.internal.types.TypeDefinition;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Problems;
import dev.tutti.tosca.model.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the relationships that requirement assignments ask for (TOSCA 2.0 section 8.5; Simple Profile 1.3 section 3.8.2). */
final class Linker {
    private final Scope scope;
    private final Graph graph;
    private final Matching matching;
    private final Search search;
    private final Relationships relationships;
    private final List<Entity> selected = new ArrayList<>();

    Linker(Scope scope) {
        this.scope = scope;
        this.graph = scope.graph;
        this.matching = new Matching(scope);
        this.search = new Search(scope, matching);
        this.relationships = new Relationships(scope);
    }

    /** {@code passed} has the relationships that a substituted node hands in, by node template and requirement. */
    void link(Map<String, Map<String, List<Link>>> passed) {
        List<Demand> demands = new ArrayList<>();
        graph.nodes
                .values()
                .forEach(node -> demands.addAll(
                        Demands.of(node, passed.getOrDefault(node.at().name(), Map.of()))));
        long mandatory = 0;
        List<List<Integer>> rounds =
                Stream.<List<Integer>>generate(ArrayList::new).limit(4).toList();
        List<List<Link>> made = new ArrayList<>(Collections.nCopies(demands.size(), List.of()));
        for (int i = 0; i < demands.size(); i++) {
            Demand demand = demands.get(i);
            mandatory += demand.optional() ? 0 : demand.count();
            scope.registry.admitsRelationships(mandatory, demand.assignment());
            rounds.get(round(demand)).add(i);
        }
        for (List<Integer> round : rounds) {
            scope.registry.constants.retry();
            round.forEach(i -> made.set(i, fulfil(demands.get(i))));
        }
        made.forEach(graph.links::addAll);
        selected.forEach(node -> graph.nodes.put(node.name, node));
        for (Entity node : rounds.get(0).size() == demands.size() ? List.<Entity>of() : graph.nodes.values()) {
            node.requirements
                    .values()
                    .forEach(links -> links.sort(Comparator.comparingLong(link -> link.relationship().index)));
        }
        scope.registry.constants.retry();
        relationships.checkUnused();
    }

    /** Plain ones come first, since filters follow them; then those with no choice; optional ones last (section 8.5.2). */
    private int round(Demand demand) {
        boolean certain = demand.passed() != null || demand.target().isList() || single(demand) != null;
        return (certain && !demand.hasCriteria()) ? 0 : demand.optional() ? 3 : certain ? 1 : 2;
    }

    private @Nullable Entity single(Demand demand) {
        List<Entity> nodes = graph.instances.get(demand.target().text());
        return (nodes != null && nodes.size() == 1 && demand.count() == 1) ? nodes.get(0) : null;
    }

    private List<Link> fulfil(Demand demand) {
        TypeDefinition type = relationships.typeOf(demand);
        if (type == null || !namesSomething(demand) || scope.registry.isFull()) {
            demand.source().broken = true;
            return List.of();
        }
        List<Link> links = new ArrayList<>(1);
        Search.Cursor cursor = (demand.passed() != null || demand.target().isList() || single(demand) != null)
                ? null
                : cursor(demand, type);
        while (links.size() < demand.count() && scope.registry.admitsRelationships(1, demand.assignment())) {
            Entity relationship = relationships.create(demand, type, demand.first() + links.size());
            Link link =
                    cursor == null ? given(demand, relationship) : found(demand, relationship, cursor, links.size());
            if (link == null) {
                break;
            }
            connect(link);
            links.add(link);
        }
        return links;
    }

    private boolean namesSomething(Demand demand) {
        Element target = demand.target();
        if (target.isList() && (!target.isTosca2() || target.items().size() != 2)) {
            target.problem("a target is a name, or in TOSCA 2.0 a name and an index, as in [server, 0]; correct it");
            return false;
        }
        Element named = target.isList() ? target.items().get(0) : target;
        String name = (named.isEmpty() && !target.isList()) ? "" : Graph.nameIn(named);
        if (name == null || graph.broken.contains(name)) {
            return false;
        } else if (target.isEmpty() || graph.instances.containsKey(name)) {
            return true;
        }
        TypeDefinition type = target.isList() ? null : scope.types.lookUp(Family.NODE, named.source(), name);
        TypeDefinition defined = demand.definition().node();
        if (type == null) {
            named.problem(
                    "there is no node template " + name + "; " + Problems.choices(name, graph.instances.keySet()));
        } else if (defined != null && !type.isBroken() && !type.isA(defined)) {
            named.problem("requirement " + demand.requirement() + " needs a " + defined + ", but " + type
                    + " does not derive from it; name a type that does");
        }
        return type != null && !type.isBroken();
    }

    private Search.Cursor cursor(Demand demand, TypeDefinition type) {
        String name = demand.target().text();
        List<Entity> nodes = graph.instances.get(name);
        if (nodes == null) {
            return search.cursor(demand, "", demand.wantedType(), type);
        }
        nodes.stream()
                .limit(1)
                .forEach(first ->
                        matching.match(demand, type, first, demand.assignment().key()::problem));
        return search.cursor(demand, name, null, type);
    }

    /** The target is not the orchestrator's to choose. */
    private @Nullable Link given(Demand demand, Entity relationship) {
        Entity target = target(demand, relationship);
        if (target == null) {
            return null;
        }
        Element at = demand.assignment().key();
        Element allocation = demand.assignment().get("allocation");
        Entity capability = matching.match(demand, relationship.type, target, at::problem);
        if (capability == null
                || (allocation.exists() && !capability.allocations().check(allocation, allocation::problem))) {
            demand.source().broken = true;
            return null;
        }
        Link link = new Link(relationship, demand, target, capability);
        if (target.scope.equals(scope) && !Matching.hasRoom(target, capability)) {
            at.problem(capability + " takes at most " + Matching.most(target, capability)
                    + " relationships; choose another target");
        } else if (target.scope.equals(scope)
                && !target.selected
                && !(Matching.isOpenWithin(capability)
                        && Directive.reachOf(demand.assignment()).contains(Directive.INTERNAL))) {
            unmet(demand, "the directives rule out " + target + "; add internal to them");
            return null;
        }
        return demand.hasCriteria()
                ? verified(link, Criteria.of(demand, relationship, () -> List.of(capability)))
                : link;
    }

    private @Nullable Entity target(Demand demand, Entity relationship) {
        List<Link> passed = demand.passed();
        if (passed != null) {
            long index = relationship.index - demand.first();
            if (index < passed.size()) {
                return passed.get((int) index).target();
            }
            unmet(demand, scope.outer + " has no relationship to map to it; give it one more");
            return null;
        } else if (!demand.target().isList()) {
            return single(demand);
        }
        String name = demand.target().items().get(0).text();
        List<Entity> nodes = requireNonNull(graph.instances.get(name));
        Long index = scope.registry.constants.natural(demand.target().items().get(1), scope.queries(relationship));
        if (index == null || graph.uncounted.contains(name)) {
            demand.source().leaveOpen(demand.requirement());
            return (relationship.index > demand.first() || nodes.isEmpty()) ? null : nodes.get(0);
        }
        if (index < nodes.size()) {
            return nodes.get(index.intValue());
        }
        String lack = name + " has no node of index " + index + "; use a lower index, or raise its count";
        Element written = demand.target().items().get(1);
        if (isNumber(written) && hasFixedCount(name, nodes)) {
            written.problem(lack);
            demand.source().broken = true;
        } else {
            unmet(demand, lack);
        }
        return null;
    }

    /** Whether neither an input nor a substituted node has a say in how many nodes a template makes. */
    private boolean hasFixedCount(String name, List<Entity> nodes) {
        Element count = requireNonNull(scope.blueprint.nodes().get(name)).get("count");
        return (!count.exists() || isNumber(count)) && nodes.stream().allMatch(node -> node.scope.equals(scope));
    }

    private static boolean isNumber(Element written) {
        return written.isScalar() && written.scalar() instanceof Value.Whole;
    }

    private @Nullable Link verified(Link link, Criteria criteria) {
        Demand demand = link.demand();
        Allocations allocations = link.capability().allocations();
        EarlyValues.Verdict filter = criteria.verdictOn(link);
        EarlyValues.Verdict room = allocations.haveRoomFor(
                allocations.conform(criteria.amounts(), demand.assignment().get("allocation")));
        if (filter == EarlyValues.Verdict.NO) {
            unmet(demand, link.target() + " does not pass its node_filter; loosen that, or choose another target");
            return null;
        } else if (room == EarlyValues.Verdict.NO) {
            unmet(demand, link.capability() + " has too little left for its allocation; raise the capacity");
            return null;
        } else if (link.target().selected) {
            link.target().demand(criteria.conditionOn(link));
        } else if (filter == EarlyValues.Verdict.UNKNOWN || room == EarlyValues.Verdict.UNKNOWN) {
            undecided(demand);
        }
        return allocated(link, criteria);
    }

    private static Link allocated(Link link, Criteria criteria) {
        if (!criteria.amounts().isEmpty()) {
            Allocations allocations = link.capability().allocations();
            allocations.take(allocations.conform(
                    criteria.amounts(), link.demand().assignment().get("allocation")));
        }
        return link;
    }

    private @Nullable Link found(Demand demand, Entity relationship, Search.Cursor cursor, int made) {
        Criteria criteria = Criteria.of(demand, relationship, cursor::samples);
        List<Directive> reach = Directive.reachOf(demand.assignment());
        Link link = reach.contains(Directive.INTERNAL) ? cursor.next(relationship, criteria) : null;
        if (link != null) {
            return allocated(link, criteria);
        } else if (cursor.isUndecided()
                || graph.uncounted.contains(demand.target().text())) {
            undecided(demand);
            demand.source().leaveOpen(demand.requirement());
            return null;
        }
        // Two selected nodes could turn out to be the same one.
        TypeDefinition type = graph.instances.containsKey(demand.target().text()) ? null : demand.wantedType();
        if (type != null && !demand.optional() && made == demand.count() - 1 && reach.contains(Directive.EXTERNAL)) {
            link = select(demand, relationship, criteria, type);
        }
        if (link == null) {
            String found = made == 0 ? "no node fits" : "only " + made + " of " + demand.count() + " nodes fit";
            unmet(demand, found + "; add one that does, or name the target");
        }
        return link;
    }

    /** What the model does not have, another service may (section 8.5.2). */
    private @Nullable Link select(Demand demand, Entity relationship, Criteria criteria, TypeDefinition type) {
        Element at = demand.assignment().key();
        String name = Names.ofSelected(demand.source().name, demand.requirement(), relationship.index);
        if (!scope.registry.admitsNodes(1, at)) {
            return null;
        }
        Entity node = new Population(scope).node(name, new Template(List.of(at.get(name))), type, 0);
        node.selected = true;
        Entity capability = matching.quietly(demand, relationship.type, node)
                .map(node.capabilities::get)
                .orElse(null);
        Link link = (capability == null
                        || !capability.allocations().check(demand.assignment().get("allocation"), any -> {}))
                ? null
                : new Link(relationship, demand, node, capability);
        if (link == null || criteria.verdictOn(link) == EarlyValues.Verdict.NO) {
            return null;
        }
        selected.add(node);
        return verified(link, criteria);
    }

    private static void undecided(Demand demand) {
        demand.assignment()
                .key()
                .cannotRun("it cannot be told before anything runs which node fulfils requirement "
                        + demand.requirement() + "; make its filter, count and allocation of inputs and properties");
    }

    private static void unmet(Demand demand, String why) {
        if (!demand.optional()) {
            // The nodes of one template are told of once.
            demand.assignment()
                    .key()
                    .cannotRun("requirement " + demand.requirement() + " of node " + demand.source().scope.prefix
                            + demand.source().at().name() + " cannot be fulfilled: " + why);
            demand.source().leaveOpen(demand.requirement());
        } else if (demand.assignment().exists()) {
            demand.source().requirements.putIfAbsent(demand.requirement(), new ArrayList<>());
        }
    }

    private void connect(Link link) {
        link.source()
                .requirements
                .computeIfAbsent(link.requirement(), first -> new ArrayList<>(1))
                .add(link);
        // Seen from outside, it is the substituted node that has the relationship.
        if (link.target().scope.equals(scope)) {
            link.capability().incoming.add(link);
        }
        relationships.register(link);
    }
}
