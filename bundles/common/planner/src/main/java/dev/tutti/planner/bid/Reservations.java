package dev.tutti.planner.bid;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.TreeMap;

/**
 * What deployments have set aside on one instance. Nobody can tell how much of that they use already, so it is taken
 * from a pool: the most that has been seen free since nothing was reserved.
 */
public record Reservations(Resources pool, Map<String, Share> byDeployment) {
    public static final Reservations NONE = new Reservations(Resources.NONE, Map.of());

    static final String CPUS = "reserved.cpus";
    static final String MEMORY = "reserved.memory";
    static final String DISK = "reserved.disk";
    static final String PLACEMENTS = "reserved.placements";
    static final String MEMORY_POOL = "reserved.memory.of";
    static final String DISK_POOL = "reserved.disk.of";

    /** One deployment's, with the number of its groups that the instance has won. */
    public record Share(Resources amounts, int placements) {
        public static final Share NONE = new Share(Resources.NONE, 0);

        public Share {
            requireNonNull(amounts);
        }

        public Share plus(Share other) {
            return new Share(amounts.plus(other.amounts), placements + other.placements);
        }

        public Share atLeast(Share other) {
            return new Share(amounts.atLeast(other.amounts), Math.max(placements, other.placements));
        }
    }

    public Reservations {
        requireNonNull(pool);
        byDeployment = new TreeMap<>(byDeployment);
    }

    public Share of(String deployment) {
        return byDeployment.getOrDefault(deployment, Share.NONE);
    }

    /** It does not ask whether the share fits: {@link Means} does. */
    public Reservations with(String deployment, Share share, Map<String, String> facts) {
        Map<String, Share> shares = new TreeMap<>(byDeployment);
        shares.put(deployment, share);
        shares.values().removeIf(Share.NONE::equals);
        return shares.isEmpty() ? NONE : new Reservations(pool.atLeast(Means.freeIn(facts)), shares);
    }

    /** The sums, which name no deployment. */
    public Map<String, String> facts() {
        Share all = byDeployment.values().stream().reduce(Share.NONE, Share::plus);
        return byDeployment.isEmpty()
                ? Map.of()
                : Map.of(
                        CPUS, Resources.cores(all.amounts().cpus()),
                        MEMORY, Long.toString(all.amounts().memory()),
                        DISK, Long.toString(all.amounts().disk()),
                        PLACEMENTS, Integer.toString(all.placements()),
                        MEMORY_POOL, Long.toString(pool.memory()),
                        DISK_POOL, Long.toString(pool.disk()));
    }
}
