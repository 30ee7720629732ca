package dev.tutti.planner.unit;

import dev.tutti.planner.facts.Wildcards;
import java.util.Collection;
import java.util.List;

/**
 * An agent's name with {@code *} in it, such as {@code store-*@shop}. The planner takes it for one agent, whose
 * replicas are the instances of all that it covers. Only heads and reports go to each of them by name.
 */
public final class AgentPattern {
    private AgentPattern() {}

    public static boolean is(String name) {
        return name.indexOf('*') >= 0;
    }

    /** Whether a name, which need not be a pattern, stands for an agent. Both are spelled as in one deployment. */
    public static boolean covers(String name, String agent) {
        if (!is(name) || is(agent)) {
            return name.equals(agent);
        }
        String organisation = name.contains("@") ? name.substring(name.indexOf('@')) : "";
        return agent.endsWith(organisation)
                && agent.contains("@") == name.contains("@")
                && !agent.equals(Exchange.OPERATORS)
                && new Wildcards(List.of(name.split("\\*", -1))).matches(agent);
    }

    /** The agents among these that a pattern covers. Any other name stands for itself. */
    public static List<String> expand(String name, Collection<String> agents) {
        return is(name) ? agents.stream().filter(agent -> covers(name, agent)).toList() : List.of(name);
    }

    /** The first of these names that stands for an agent, or else the agent's own. */
    public static String among(Collection<String> names, String agent) {
        return names.contains(agent)
                ? agent
                : names.stream().filter(name -> covers(name, agent)).findFirst().orElse(agent);
    }

    /** A name that is well formed if, and only if, this one is. */
    public static String specimen(String name) {
        int end = name.contains("@") ? name.indexOf('@') : name.length();
        return name.substring(0, end).replace('*', 'x') + name.substring(end);
    }
}
