package dev.tutti.server.api;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.tutti.client.deployment.DeploymentStatus;
import java.util.List;

/** Counts each status once. Pictures share a status until there is news of its deployment. */
final class Tallies {
    private final String organisation;
    private final Cache<DeploymentStatus, List<Tally>> counted =
            CacheBuilder.newBuilder().weakKeys().build();

    Tallies(String organisation) {
        this.organisation = organisation;
    }

    List<Tally> of(DeploymentStatus status) {
        return counted.asMap().computeIfAbsent(status, any -> Tally.of(status, organisation));
    }
}
