package dev.tutti.tosca.internal.template;

import dev.tutti.tosca.internal.types.Primitive;
import dev.tutti.tosca.internal.types.RequirementDefinition;
import dev.tutti.tosca.internal.types.TypeDefinition;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds targets for the requirements that name no single node. The first that fits is taken, in the model's order, so
 * that nodes which are added later change no earlier choice. What was found out about a candidate is kept for all the
 * requirements that ask the same, or many of them would cost their number times that of the candidates.
 */
final class Search {
    /** All that decides which capabilities are candidates. */
    private record Shape(
            String template,
            @Nullable TypeDefinition node,
            String capability,
            RequirementDefinition definition,
            TypeDefinition relationship,
            TypeDefinition source) {}

    private record Question(Shape shape, Reference reference) {}

    private record Wish(Shape shape, Criteria criteria) {}

    /** Candidates for one wish. A bit that is set stays so: allocations only grow. */
    private record Pool(List<Entity> capabilities, BitSet passed, BitSet ruledOut, BitSet undecided) {}

    private final Scope scope;
    private final Matching matching;
    private final Map<Shape, List<Entity>> candidates = new HashMap<>();
    private final Map<Question, Optional<Map<Value, List<Entity>>>> indexes = new HashMap<>();
    private final Map<Shape, List<Entity>> samples = new HashMap<>();
    private final Map<Wish, Pool> pools = new HashMap<>();

    /** One demand's way through a pool, which finds each of its relationships another node (TOSCA 2.0 section 14.3.2). */
    final class Cursor {
        private final Demand demand;
        private final Shape shape;
        private final Set<Entity> taken;
        private @Nullable Wish wish;
        private int next;
        private boolean undecided;

        private Cursor(Demand demand, Shape shape) {
            this.demand = demand;
            this.shape = shape;
            this.taken = new HashSet<>(List.of(demand.source()));
            demand.source()
                    .requirements
                    .getOrDefault(demand.requirement(), List.of())
                    .forEach(link -> taken.add(link.target()));
        }

        /** One candidate of each type. */
        List<Entity> samples() {
            Set<TypeDefinition> seen = new HashSet<>();
            return samples.computeIfAbsent(
                    shape,
                    first -> candidates(shape, demand).stream()
                            .filter(each -> seen.add(each.node().type))
                            .toList());
        }

        /** Whether some candidate may fit, though that cannot be told. */
        boolean isUndecided() {
            return undecided;
        }

        @Nullable
        Link next(Entity relationship, Criteria criteria) {
            Wish wanted = new Wish(shape, criteria);
            next = wanted.equals(wish) ? next : 0;
            wish = wanted;
            Function<Entity, Link> trial = capability -> new Link(relationship, demand, capability);
            Pool pool = criteria.isShifting()
                    ? pool(wanted, demand, trial)
                    : pools.computeIfAbsent(wanted, first -> pool(wanted, demand, trial));
            for (next = pool.ruledOut().nextClearBit(next);
                    next < pool.capabilities().size() && scope.registry.admitsTrials(1, demand.assignment());
                    next = pool.ruledOut().nextClearBit(next + 1)) {
                Link link = trial.apply(pool.capabilities().get(next));
                if (!taken.contains(link.target()) && fits(link, criteria, pool)) {
                    taken.add(link.target());
                    return link;
                }
            }
            undecided = !pool.undecided().isEmpty();
            return null;
        }

        private boolean fits(Link link, Criteria criteria, Pool pool) {
            EarlyValues.Verdict verdict = pool.passed().get(next) ? EarlyValues.Verdict.YES : criteria.verdictOn(link);
            pool.passed().set(next, verdict == EarlyValues.Verdict.YES);
            if (verdict == EarlyValues.Verdict.YES && !criteria.amounts().isEmpty()) {
                verdict = link.capability().allocations().haveRoomFor(criteria.amounts());
            }
            boolean fits = verdict == EarlyValues.Verdict.YES && Matching.hasRoom(link.target(), link.capability());
            pool.ruledOut().set(next, !fits);
            pool.undecided().set(next, verdict == EarlyValues.Verdict.UNKNOWN && !link.target().selected);
            return fits;
        }
    }

    Search(Scope scope, Matching matching) {
        this.scope = scope;
        this.matching = matching;
    }

    /** Among the nodes of a template, if one is named, and else among all of a type, if one is. */
    Cursor cursor(Demand demand, String template, @Nullable TypeDefinition node, TypeDefinition relationship) {
        String capability = demand.assignment().get("capability").text();
        return new Cursor(
                demand, new Shape(template, node, capability, demand.definition(), relationship, demand.source().type));
    }

    private Pool pool(Wish wish, Demand demand, Function<Entity, Link> trial) {
        List<Entity> capabilities =
                narrowed(wish.criteria().test(), wish, demand, trial).orElseGet(() -> candidates(wish.shape(), demand));
        Element allocation = demand.assignment().get("allocation");
        if (allocation.exists() && !capabilities.isEmpty()) {
            Entity first = capabilities.get(0);
            scope.registry.admitsTrials(capabilities.size(), allocation);
            capabilities = capabilities.stream()
                    .filter(each -> each.allocations().check(allocation, any -> {}))
                    .toList();
            Entity sample = capabilities.isEmpty() ? first : capabilities.get(0);
            if (sample.allocations().check(allocation, allocation::problem)) {
                sample.allocations().conform(wish.criteria().amounts(), allocation);
            }
        }
        return new Pool(capabilities, new BitSet(), new BitSet(), new BitSet());
    }

    private List<Entity> candidates(Shape shape, Demand demand) {
        return candidates.computeIfAbsent(shape, first -> {
            Collection<Entity> nodes = scope.graph.instances.containsKey(shape.template())
                    ? scope.graph.instances.get(shape.template())
                    : scope.graph.nodes.values();
            TypeDefinition wanted = shape.node();
            Map<TypeDefinition, Optional<String>> offered = new HashMap<>();
            return !scope.registry.admitsTrials(nodes.size(), demand.assignment())
                    ? List.of()
                    : nodes.stream()
                            .filter(node -> wanted == null || node.type.isA(wanted))
                            .flatMap(node -> offered
                                    .computeIfAbsent(
                                            node.type, type -> matching.quietly(demand, shape.relationship(), node))
                                    .map(node.capabilities::get)
                                    .stream())
                            .filter(Matching::isOpenWithin)
                            .toList();
        });
    }

    /** Where a filter wants a property to equal a name or a number, those that have it are looked up. */
    private Optional<List<Entity>> narrowed(Expression test, Wish wish, Demand demand, Function<Entity, Link> trial) {
        if (!(test instanceof Expression.Call call) || wish.criteria().isShifting()) {
            return Optional.empty();
        } else if (call.function().equals("and")) {
            return call.arguments().stream()
                    .flatMap(part -> narrowed(part, wish, demand, trial).stream())
                    .min(Comparator.comparingInt(List::size));
        }
        for (int side = 0; side < 2 && call.function().equals("equal"); side++) {
            if (call.arguments().get(side) instanceof Reference question
                    && call.arguments().get(1 - side) instanceof Value wanted
                    && (wanted instanceof Value.Text || wanted instanceof Value.Whole)) {
                return indexes.computeIfAbsent(
                                new Question(wish.shape(), question),
                                first -> index(
                                        candidates(wish.shape(), demand),
                                        each -> wish.criteria().answer(question, trial.apply(each))))
                        .map(index -> index.getOrDefault(wanted, List.of()));
            }
        }
        return Optional.empty();
    }

    /** Nothing, unless each answer is known, and of a type whose values are equal only if they are the same. */
    private Optional<Map<Value, List<Entity>>> index(List<Entity> capabilities, Function<Entity, Expression> answers) {
        EarlyValues constants = scope.registry.constants;
        Map<Value, List<Entity>> index = new HashMap<>();
        for (Entity capability : capabilities) {
            try {
                Expression answer = answers.apply(capability);
                Primitive primitive = scope.registry.schemaOf(answer).primitive();
                if ((primitive != Primitive.STRING && primitive != Primitive.INTEGER)
                        || !(constants.reduce(answer) instanceof Value value)) {
                    return Optional.empty();
                }
                index.computeIfAbsent(value, first -> new ArrayList<>()).add(capability);
            } catch (EvaluationException | Paths.Dangling lacking) {
                // With no such value, it equals none.
            }
        }
        return Optional.of(index);
    }
}
