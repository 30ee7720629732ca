package dev.tutti.planner.split;

import static java.util.stream.Collectors.joining;

import dev.tutti.planner.unit.Exchange;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which organisation each agent of a model is in. */
final class Organisations {
    private final Set<String> agents = new TreeSet<>();
    private final String owner;

    /**
     * Without a fleet the owner may not be known. It is then the first organisation named if no agent has a bare name,
     * or else the only one among the {@code audiences} of the policies that has no agent.
     */
    Organisations(Placement placement, Collection<String> audiences) {
        agents.addAll(placement.groups().values());
        agents.addAll(placement.agents().values());
        Set<String> named = new LinkedHashSet<>();
        placement.groups().values().forEach(agent -> named.add(afterAt(agent)));
        agents.forEach(agent -> named.add(afterAt(agent)));
        if (!placement.owner().isEmpty()) {
            owner = placement.owner();
        } else if (agents.stream().allMatch(agent -> agent.contains("@"))) {
            owner = named.stream().findFirst().orElse("");
        } else {
            List<String> others = audiences.stream()
                    .map(Organisations::afterAt)
                    .filter(name -> !named.contains(name) && !name.equals(Exchange.OPERATORS))
                    .distinct()
                    .toList();
            owner = others.size() == 1 ? others.get(0) : "";
        }
    }

    private static String afterAt(String name) {
        return name.substring(name.indexOf('@') + 1);
    }

    /** What has no agent is the owner's. Empty for an owner that is not known. */
    String of(@Nullable String agent) {
        return agent != null && agent.contains("@") ? afterAt(agent) : owner;
    }

    boolean areSeveral() {
        return readers().map(this::of).distinct().count() > 1;
    }

    /** The agents, and the owner's operators, that a name in a policy stands for. */
    Set<String> readersCalled(String name) {
        Set<String> members =
                readers().filter(reader -> of(reader).equals(name)).collect(Collectors.toSet());
        return !members.isEmpty()
                ? members
                : readers()
                        .filter(reader -> reader.equals(name) || name.equals(reader + "@" + owner))
                        .collect(Collectors.toSet());
    }

    /** A name for a policy that takes in this reader. */
    String audienceFor(String reader) {
        return of(reader).isEmpty() ? reader : of(reader);
    }

    String listed() {
        return readers().map(this::audienceFor).distinct().sorted().collect(joining(", "));
    }

    private Stream<String> readers() {
        return Stream.concat(agents.stream(), Stream.of(Exchange.OPERATORS));
    }
}
