package dev.tutti.client.twin;

import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Instance;
import dev.tutti.planner.unit.AgentPattern;
import java.util.List;

/**
 * The instances that an override is for.
 *
 * @param agent as the deployment spells it; nothing for all agents that have the device
 * @param instance nothing for all of the agent's
 */
public record Extent(String agent, String instance) {
    public static final Extent ALL = new Extent("", "");
    private static final String ANY = "*";

    public static Extent of(DeploymentId id, Instance one) {
        return new Extent(id.nameOf(one.address()), one.name());
    }

    public boolean includes(Extent other) {
        return agent.isEmpty()
                || (agent.equals(other.agent) && (instance.isEmpty() || instance.equals(other.instance)));
    }

    boolean isOneInstance() {
        return !instance.isEmpty();
    }

    /** Whether it says anything of a device that this agent or pattern has. */
    boolean concerns(String holder) {
        return agent.isEmpty() || AgentPattern.covers(holder, agent);
    }

    /** Of two overrides for an instance, the narrower holds. */
    int narrowness() {
        return agent.isEmpty() ? 0 : instance.isEmpty() ? 1 : 2;
    }

    /** What a gateway looks for in a device's overrides. */
    String key() {
        return agent.isEmpty() ? ANY : agent.replaceFirst("@.*", "") + "/" + (instance.isEmpty() ? ANY : instance);
    }

    /** The keys of all that hold where one does, the widest first. */
    static List<String> keysAround(String key) {
        return List.of(ANY, key.replaceFirst("/.*", "/" + ANY), key);
    }

    /** As {@code --instance} takes it. */
    @Override
    public String toString() {
        String[] parts = agent.split("(?=@)", 2);
        return agent.isEmpty()
                ? "all instances"
                : instance.isEmpty() ? agent : parts[0] + "/" + instance + (parts.length > 1 ? parts[1] : "");
    }
}
