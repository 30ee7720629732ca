package dev.tutti.protocol.document;

import dev.tutti.identity.Instance;
import dev.tutti.storage.Digests;
import java.util.List;

/**
 * The instances of one wave: a stretch of an order that each can work out for itself, so it is as small for ten
 * thousand as for ten. The order stays the same for a deployment, so a fix reaches first those that a fault has.
 *
 * @param except the places in the stretch that are left out
 */
public record Share(long from, long to, List<Long> except) {
    public static final Share NOBODY = new Share(1, 0, List.of());

    public Share {
        except = List.copyOf(except);
    }

    /** {@code salt} is the deployment's. */
    public static long placeOf(Instance instance, String salt) {
        return Long.parseLong(Digests.of(salt + " " + instance).substring(0, 12), 16);
    }

    public boolean includes(long place) {
        return from <= place && place <= to && !except.contains(place);
    }
}
