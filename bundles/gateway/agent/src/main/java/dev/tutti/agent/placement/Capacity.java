package dev.tutti.agent.placement;

import dev.tutti.agent.platform.Platform;
import dev.tutti.planner.bid.Means;
import dev.tutti.planner.bid.Needs;
import dev.tutti.planner.bid.Quote;
import dev.tutti.planner.bid.Reservations;
import dev.tutti.planner.bid.Reservations.Share;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** One deployment's share of the instance. All deployments keep theirs in one file, and one thread serves them all. */
final class Capacity {
    private final Platform platform;
    private final String deployment;
    private final Path file;
    private Share share;

    Capacity(Platform platform, String deployment) {
        this.platform = platform;
        this.deployment = deployment;
        file = platform.state().resolve("reservations.json");
        Reservations all = read();
        share = all.of(deployment);
        platform.facts().reserved(all.facts());
    }

    Share share() {
        return share;
    }

    Means means() {
        return Means.of(platform.facts().now());
    }

    /** Makes the share cover these needs, and returns null once that is on disk; or else the refusal. */
    @Nullable
    Quote reserve(Needs needs, int placements) throws IOException {
        Quote quote = means().quote(needs.beyond(share.amounts()));
        if (quote.refuses()) {
            return quote;
        }
        set(share.atLeast(new Share(needs.amounts(), placements)));
        return null;
    }

    /** Whether it fits or not: this is for giving back, and for what runs already. */
    void set(Share next) throws IOException {
        if (!next.equals(share)) {
            Reservations all = read().with(deployment, next, platform.facts().now());
            platform.disk().replace(file, Json.write(all));
            share = next;
            platform.facts().reserved(all.facts());
        }
    }

    private Reservations read() {
        try {
            return Files.exists(file) ? Json.read(Reservations.class, file) : Reservations.NONE;
        } catch (IOException e) {
            platform.log(e.getMessage() + "; each deployment reserves again what it runs");
            return Reservations.NONE;
        }
    }
}
