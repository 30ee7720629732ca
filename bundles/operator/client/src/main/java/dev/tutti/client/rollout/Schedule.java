package dev.tutti.client.rollout;

import dev.tutti.planner.split.Pace;
import dev.tutti.planner.split.RolloutPolicies;
import dev.tutti.protocol.document.Head;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a revision is staged, as its record has it. Agents are given by name.
 *
 * @param vote for all-or-nothing, which has one pool; else null
 * @param heirs for an agent, those that take over nodes from it
 */
public record Schedule(
        List<Pool> pools, RolloutPolicies.@Nullable Vote vote, Stable stable, Map<String, List<String>> heirs) {

    /** The agents of one policy, whose instances share its waves and its budget. */
    public record Pool(String policy, Pace pace, List<String> agents) {}

    /**
     * The last revision that went everywhere. Its content stays on the broker, for instances that are new.
     *
     * @param settled see {@link dev.tutti.protocol.document.Staging}, also for {@code abandoned}
     * @param stock the chunks of each agent's subgraph
     */
    public record Stable(long settled, long abandoned, Map<String, Head> heads, Map<String, List<String>> stock) {}

    public List<String> agents() {
        return pools.stream().flatMap(pool -> pool.agents().stream()).toList();
    }

    public List<String> describe() {
        return pools.stream()
                .map(pool -> String.join(", ", pool.agents()) + ": "
                        + (vote == null ? pool.pace() : "all or nothing, with " + vote.timeout() + " s to confirm"))
                .toList();
    }
}
