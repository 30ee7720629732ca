package dev.tutti.protocol.document;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * In a head, says that its revision starts only with a {@link Clearance}, and what holds until then.
 *
 * @param stable what an instance runs meanwhile, if it has nothing newer; null if its agent had no head then
 * @param settled up to this rank, no revision is called back any more
 * @param abandoned the later ones up to this rank have been aborted
 * @param healthyFor seconds that an instance must be healthy for before it counts
 * @param party for all-or-nothing, the agents that are told of a failure; else none
 */
public record Staging(@Nullable Head stable, long settled, long abandoned, int healthyFor, List<String> party) {
    public Staging {
        if (stable != null && stable.staging() != null) {
            throw new IllegalArgumentException("a stable revision waits for nothing");
        }
        party = List.copyOf(party);
    }

    public boolean isAllOrNothing() {
        return !party.isEmpty();
    }
}
