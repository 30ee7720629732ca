package dev.tutti.client.sites;

import dev.tutti.client.session.Inventory;
import dev.tutti.identity.DeploymentId;
import dev.tutti.protocol.content.Buckets;
import java.util.List;

/** An instance, with its agent as the planner spells it. */
record Site(String agent, String name) {
    private static final int MOST_NAMED = 10;

    static Site of(Inventory.Item item, DeploymentId id) {
        return new Site(id.nameOf(item.instance().address()), item.instance().name());
    }

    /** As many as fit into a message. */
    static String some(List<String> names) {
        return String.join(", ", names.subList(0, Math.min(names.size(), MOST_NAMED)))
                + (names.size() > MOST_NAMED ? " and " + (names.size() - MOST_NAMED) + " more" : "");
    }

    Site withoutZeros() {
        return new Site(agent, Buckets.withoutZeros(name));
    }

    @Override
    public String toString() {
        return agent.contains("@") ? agent.replace("@", "/" + name + "@") : agent + "/" + name;
    }
}
