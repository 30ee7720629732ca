package dev.tutti.server.chores;

import dev.tutti.client.Operator;
import dev.tutti.client.deployment.Upkeep;
import dev.tutti.server.Site;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Puts back what the broker has lost of each of the organisation's deployments, whoever has made it. */
public final class Keeper implements Clerk.Chore {
    /** A record that nobody has takes half a minute to give up on, while other chores wait. */
    private static final long REST_AFTER_FAILURE = Duration.ofMinutes(10).toMillis();

    private static final long ROUND_EVERY = 1_000;

    private interface Step {
        void take(String id) throws IOException, InterruptedException;
    }

    private final Site site;
    private final Operator operator;
    private final Map<String, Upkeep> upkeeps = new HashMap<>();
    private final Map<String, Long> restsUntil = new HashMap<>();
    private long nextRound;

    public Keeper(Site site, Operator operator) {
        this.site = site;
        this.operator = operator;
        operator.session().onConnect(restsUntil::clear);
    }

    @Override
    public void attend() throws IOException, InterruptedException {
        if (now() < nextRound) {
            return;
        }
        Set<String> ids = operator.deploymentIds();
        // All ask the broker before any waits for it, so that they share one round trip.
        forEach(ids, this::upkeepOf);
        forEach(ids, id -> {
            upkeepOf(id).round();
            takeInNewcomers(id);
        });
        nextRound = now() + ROUND_EVERY;
    }

    private void forEach(Set<String> ids, Step step) throws InterruptedException {
        for (String id : ids) {
            try {
                if (now() >= restsUntil.getOrDefault(id, 0L)) {
                    step.take(id);
                }
            } catch (IOException | IllegalArgumentException e) {
                restsUntil.put(id, now() + REST_AFTER_FAILURE);
                site.log(id + ": cannot look after it: " + e.getMessage());
            }
        }
    }

    private void takeInNewcomers(String id) throws InterruptedException {
        try {
            List<String> agents = upkeepOf(id).takeInNewcomers();
            if (!agents.isEmpty()) {
                site.log(id + ": takes in " + String.join(", ", agents));
            }
        } catch (IOException | InvalidModelException | IllegalArgumentException e) {
            site.log(id + ": cannot take in the agents that its patterns now cover: " + e.getMessage());
        }
    }

    private Upkeep upkeepOf(String id) throws IOException {
        Upkeep upkeep = upkeeps.get(id);
        if (upkeep == null) {
            upkeep = operator.deployment(id).upkeep();
            upkeeps.put(id, upkeep);
        }
        return upkeep;
    }

    private long now() {
        return operator.session().line().millis();
    }
}
