package dev.tutti.tosca.internal.values;

import dev.tutti.tosca.model.Problem;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Makes those tests of a model again that its open inputs bear on, at a cost that the rest of the model adds nothing to. */
public final class Retrial {
    private record Test(Clauses clauses, Consumer<Constants> run, Set<String> inputs) {}

    private final Topology topology;
    private final List<Test> tests = new ArrayList<>();

    public Retrial(Topology topology, Collection<Clauses> all, Set<String> open) {
        this.topology = topology;
        for (Clauses clauses : all) {
            for (Consumer<Constants> run : clauses.repeatable()) {
                var test = new Test(clauses, run, new LinkedHashSet<>());
                problemsOf(test, new Constants(topology, input -> {
                    test.inputs().add(input.name());
                    return input;
                }));
                test.inputs().retainAll(open);
                if (!test.inputs().isEmpty()) {
                    tests.add(test);
                }
            }
        }
    }

    /** Each problem, with the inputs that have a part in it. A test that needs an input which is left out passes. */
    public Map<Problem, Set<String>> with(Map<String, Value> values) {
        var constants =
                new Constants(topology, input -> values.containsKey(input.name()) ? values.get(input.name()) : input);
        Map<Problem, Set<String>> found = new LinkedHashMap<>();
        tests.forEach(
                test -> problemsOf(test, constants).forEach(problem -> found.putIfAbsent(problem, test.inputs())));
        return found;
    }

    private static List<Problem> problemsOf(Test test, Constants constants) {
        test.run().accept(constants);
        test.clauses().settle(constants);
        return test.clauses().problems().drain();
    }
}
