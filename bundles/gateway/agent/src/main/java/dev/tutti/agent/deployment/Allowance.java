package dev.tutti.agent.deployment;

import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Instance;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The share of the heap that a sender's reports may take, in all deployments together. Another organisation is one
 * sender, since it can make as many instances as it likes.
 */
public final class Allowance {
    /** Room for 10,000 instances with a few values each. */
    private static final long MOST_BYTES = 32 << 20;

    private static final int BYTES_PER_SHARD = 1024;
    private static final int BYTES_PER_FACT = 256;

    /** A text is copied on its way into the journal. */
    private static final int COPIES = 3;

    private final String organisation;
    private final Map<DeploymentId, Map<Instance, Map<Integer, Long>>> shards = new HashMap<>();
    private final Map<String, Long> bySender = new HashMap<>();

    public Allowance(String ownOrganisation) {
        organisation = ownOrganisation;
    }

    /** Returns whether there is room. A shard counts at the largest that it has been, as a view may outlast it. */
    boolean take(DeploymentId id, Instance from, int shard, int facts, long characters) {
        long size = BYTES_PER_SHARD + (long) BYTES_PER_FACT * facts + COPIES * characters;
        long more = size
                - shards.getOrDefault(id, Map.of()).getOrDefault(from, Map.of()).getOrDefault(shard, 0L);
        if (more <= 0) {
            return true;
        } else if (bySender.getOrDefault(senderOf(from), 0L) + more > MOST_BYTES) {
            return false;
        }
        bySender.merge(senderOf(from), more, Long::sum);
        shards.computeIfAbsent(id, any -> new HashMap<>())
                .computeIfAbsent(from, any -> new HashMap<>(2))
                .put(shard, size);
        return true;
    }

    void release(DeploymentId id, Instance from) {
        Map<Integer, Long> held = shards.getOrDefault(id, new HashMap<>()).remove(from);
        if (held != null) {
            held.values().forEach(size -> bySender.merge(senderOf(from), -size, Long::sum));
        }
    }

    public void release(DeploymentId id) {
        List.copyOf(shards.getOrDefault(id, Map.of()).keySet()).forEach(from -> release(id, from));
        shards.remove(id);
    }

    String senderOf(Instance from) {
        String its = from.address().organisation();
        return its.equals(organisation) ? from.toString() : its;
    }
}
