package dev.tutti.planner.split;

import dev.tutti.planner.Care;
import dev.tutti.planner.TuttiTypes;
import dev.tutti.planner.unit.Window;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Policy;
import dev.tutti.tosca.model.Problem;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads and checks the Rollout and AllOrNothing policies. */
public final class RolloutPolicies {
    private static final String CANARY = "canary";
    private static final String WAVES = "waves";
    private static final String BUDGET = "failure_budget";
    private static final String HEALTHY_FOR = "healthy_for";
    private static final String TIMEOUT = "timeout";
    private static final String REQUIRE_ALL = "require_all";

    /** Those that mean something. */
    static final Set<String> PROPERTIES =
            Set.of(CANARY, WAVES, BUDGET, HEALTHY_FOR, TIMEOUT, REQUIRE_ALL, Window.PROPERTY, Window.ZONE_PROPERTY);

    /**
     * What AllOrNothing asks for.
     *
     * @param timeout in seconds
     * @param requireAll whether the instances that are offline have to confirm too
     */
    public record Vote(int timeout, boolean requireAll) {}

    private RolloutPolicies() {}

    public static boolean isVote(Policy policy) {
        return policy.type().isA(TuttiTypes.ALL_OR_NOTHING_POLICY);
    }

    /** A policy that sets a window and nothing else has none, and so needs no operator. */
    public static boolean hasWaves(Policy policy) {
        return policy.type().isA(TuttiTypes.ROLLOUT_POLICY)
                && (!hasWindow(policy)
                        || Stream.of(CANARY, WAVES, BUDGET, HEALTHY_FOR).anyMatch(name -> given(policy, name) != null));
    }

    public static boolean hasWindow(Policy policy) {
        return policy.type().isA(TuttiTypes.ROLLOUT_POLICY) && given(policy, Window.PROPERTY) != null;
    }

    /** The agents that take a revision up all or not at all. {@code agents} are by node. */
    static Set<String> votersIn(Topology model, Map<String, String> agents) {
        return model.policies().stream()
                .filter(RolloutPolicies::isVote)
                .flatMap(policy -> Care.targets(policy, model).stream())
                .flatMap(node -> Stream.ofNullable(agents.get(node)))
                .collect(Collectors.toSet());
    }

    /** Of a policy that has been checked. */
    public static Pace paceOf(Policy policy) {
        return new Pace(
                read(policy, CANARY, RolloutPolicies::size, Pace.USUAL.canary()),
                read(policy, WAVES, RolloutPolicies::sizes, Pace.USUAL.waves()),
                read(policy, BUDGET, RolloutPolicies::budget, Pace.USUAL.budget()),
                read(policy, HEALTHY_FOR, RolloutPolicies::seconds, Pace.USUAL.healthyFor()));
    }

    public static Vote voteOf(Policy policy) {
        return new Vote(
                read(policy, TIMEOUT, RolloutPolicies::seconds, 600),
                read(policy, REQUIRE_ALL, value -> value.equals(new Value.Bool(true)), false));
    }

    /** Of a whole model. */
    static void check(List<Policy> policies, Collection<Problem> problems) {
        for (Policy policy : policies) {
            if (TuttiTypes.governsRollout(policy.type())) {
                check(policy, CANARY, RolloutPolicies::size, problems);
                check(policy, WAVES, RolloutPolicies::sizes, problems);
                check(policy, BUDGET, RolloutPolicies::budget, problems);
                check(policy, HEALTHY_FOR, RolloutPolicies::seconds, problems);
                check(policy, TIMEOUT, RolloutPolicies::seconds, problems);
                check(policy, Window.PROPERTY, value -> Window.periodsIn(value.text()), problems);
                check(policy, Window.ZONE_PROPERTY, value -> Window.zoneCalled(value.text()), problems);
                if (given(policy, Window.ZONE_PROPERTY) != null && !hasWindow(policy)) {
                    problems.add(
                            new Problem(policy.position(), "'time_zone' is that of a 'window'; add one, or remove it"));
                }
            }
        }
        checkOne(policies, RolloutPolicies::isVote, "make the model all-or-nothing; merge them", problems);
        if (policies.stream().anyMatch(RolloutPolicies::isVote)) {
            policies.stream()
                    .filter(RolloutPolicies::hasWaves)
                    .forEach(policy -> problems.add(new Problem(
                            policy.position(),
                            "a revision cannot go in waves and be all-or-nothing too; remove one of the policies, or leave '"
                                    + policy.name() + "' only a 'window'")));
        }
    }

    /** Of one agent's policies. An instance takes a revision up as a whole. */
    static void checkFor(String agent, List<Policy> policies, Collection<Problem> problems) {
        checkOne(
                policies,
                RolloutPolicies::hasWaves,
                "set the waves of " + agent + "; give them other targets",
                problems);
        checkOne(
                policies,
                RolloutPolicies::hasWindow,
                "set the window of " + agent + "; give them other targets",
                problems);
    }

    /** Instances bid only once they have taken a revision up, so none could confirm that the work has its holders. */
    static void checkCounted(String agent, Set<String> counted, List<Policy> policies, Collection<Problem> problems) {
        policies.stream()
                .filter(policy -> isVote(policy) && !counted.isEmpty())
                .forEach(policy -> problems.add(new Problem(
                        policy.position(),
                        "'%s' cannot be all-or-nothing on %s, whose group with a count is bid for only after the commit; remove the count, or give the policy other targets"
                                .formatted(policy.name(), agent))));
    }

    private static void checkOne(
            List<Policy> policies, Predicate<Policy> kind, String both, Collection<Problem> problems) {
        List<Policy> found = policies.stream().filter(kind).toList();
        if (found.size() > 1) {
            problems.add(new Problem(
                    found.get(1).position(),
                    "'%s' and '%s' both %s"
                            .formatted(found.get(0).name(), found.get(1).name(), both)));
        }
    }

    private static void check(Policy policy, String name, Function<Value, ?> meaning, Collection<Problem> problems) {
        Parameter property = policy.properties().get(name);
        try {
            read(policy, name, meaning::apply, "");
        } catch (IllegalArgumentException e) {
            problems.add(new Problem(
                    property == null ? policy.position() : property.position(), name + ": " + e.getMessage()));
        }
    }

    private static Portion size(Value value) {
        return Portion.parse(value.text(), 1);
    }

    private static List<Portion> sizes(Value value) {
        List<Value> sizes = value instanceof Value.Items list ? list.items() : List.of(value);
        if (sizes.isEmpty()) {
            throw new IllegalArgumentException("the list is empty; write one such as [10%, 25%]");
        }
        return sizes.stream().map(RolloutPolicies::size).toList();
    }

    private static Portion budget(Value value) {
        return Portion.parse(value.text(), 0);
    }

    private static int seconds(Value value) {
        if (!value.text().matches("\\d{1,8}")) {
            throw new IllegalArgumentException("'" + value.text() + "' is not a number of seconds");
        }
        return Integer.parseInt(value.text());
    }

    private static <T> T read(Policy policy, String name, Function<Value, T> meaning, T otherwise) {
        Value value = given(policy, name);
        return value == null ? otherwise : meaning.apply(value);
    }

    private static @Nullable Value given(Policy policy, String name) {
        Parameter property = policy.properties().get(name);
        return property != null && property.value() instanceof Value value && !value.equals(Value.NULL) ? value : null;
    }
}
