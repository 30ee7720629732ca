package dev.tutti.tosca.internal.template;

import dev.tutti.tosca.internal.grammar.Keynames;
import dev.tutti.tosca.internal.types.Occurrences;
import dev.tutti.tosca.internal.types.RequirementDefinition;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Problems;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Lists what one node asks for, and holds the counts to its type's ranges (TOSCA 2.0 section 8.5.4). */
final class Demands {
    private final Entity node;
    private final Map<String, List<Link>> passed;
    private final List<Demand> all = new ArrayList<>();
    private final Map<String, Tally> tallies = new HashMap<>();

    /** What the assignments of one requirement come to, so far. */
    private static final class Tally {
        long count;
        long mandatory;
        int passedOn;
        boolean unknown;
    }

    private Demands(Entity node, Map<String, List<Link>> passed) {
        this.node = node;
        this.passed = passed;
    }

    /** {@code passed} has, by requirement, the relationships of a substituted node that are mapped to this one's. */
    static List<Demand> of(Entity node, Map<String, List<Link>> passed) {
        Demands demands = new Demands(node, passed);
        // Section 7.2.1: the relationships of a selected node are its own service's.
        if (!node.selected) {
            node.template().requirements().forEach(demands::assign);
            node.features.requirements().forEach(demands::complete);
        }
        return demands.all;
    }

    private void assign(Element assignment) {
        if (assignment.isMap()) {
            Keynames.REQUIREMENT_ASSIGNMENT.check(assignment);
        }
        Keynames.RELATIONSHIP.checkIfLong(assignment.get("relationship"));
        Directive.reachOf(assignment);
        String name = assignment.name();
        RequirementDefinition definition = node.features.requirements().get(name);
        if (definition == null) {
            assignment
                    .key()
                    .problem(node.type + " has no requirement " + name + "; "
                            + Problems.choices(
                                    name, node.features.requirements().keySet()));
            node.broken = true;
            return;
        }
        Tally tally = tallies.computeIfAbsent(name, first -> new Tally());
        // Simple Profile 1.3 section 3.8.2: as few as its occurrences allow, and one if that can be had.
        long least = Occurrences.assigned(assignment, Occurrences.ONCE).least();
        Long count = assignment.has("count")
                ? node.scope.registry.constants.natural(assignment.get("count"), node.scope.queries(node))
                : Long.valueOf(Math.max(least, 1));
        if (count == null) {
            tally.unknown = true;
            node.leaveOpen(name);
        }
        add(
                assignment,
                definition,
                count == null ? 1 : count,
                assignment.get("optional").flag(least == 0),
                tally);
        if (!tally.unknown && tally.count > definition.range().most()) {
            assignment
                    .key()
                    .problem(node.type + " allows at most " + definition.range().most() + " of requirement " + name
                            + "; remove this one");
        }
    }

    private void complete(String name, RequirementDefinition definition) {
        long least = definition.range().least();
        if (least == 0 && !passed.containsKey(name)) {
            return;
        }
        Element implicit = node.at().get("requirements").get(name);
        boolean assigned = tallies.containsKey(name);
        Tally tally = tallies.computeIfAbsent(name, first -> new Tally());
        Mappings mappings = node.scope.blueprint.mappings();
        boolean mapped =
                mappings != null && mappings.requirements().reach(node.at().name(), name);
        if (assigned && !mapped && !tally.unknown && tally.mandatory < least && implicit.isTosca2()) {
            implicit.problem(node.type + " needs at least " + least + " of requirement " + name
                    + " that are not optional, but " + node + " has " + tally.mandatory + "; add more");
        } else if (!assigned || mapped) {
            // Simple Profile models often leave a mandatory requirement unassigned, and mean nothing by it.
            long missing = least - tally.count;
            if (missing > 0) {
                add(implicit, definition, missing, !implicit.isTosca2(), tally);
            }
        }
        long more = (long) passed.getOrDefault(name, List.of()).size() - tally.passedOn;
        // Section 15.5.4: mappings beyond the range are ignored.
        more = Math.min(more, definition.range().most() - tally.count);
        if (more > 0) {
            add(implicit, definition, more, true, tally);
        }
    }

    private void add(Element assignment, RequirementDefinition definition, long wanted, boolean optional, Tally tally) {
        long count = Math.min(wanted, Integer.MAX_VALUE);
        List<Link> links = passed.get(assignment.name());
        List<Link> own = null;
        if (links != null && (!assignment.exists() || Demand.dangles(assignment, node.scope.blueprint.nodes()))) {
            own = links.subList(tally.passedOn, (int) Math.min(links.size(), tally.passedOn + count));
            tally.passedOn += own.size();
        }
        all.add(new Demand(node, assignment, definition, tally.count, count, optional, own));
        tally.count += count;
        tally.mandatory += optional ? 0 : count;
    }
}
