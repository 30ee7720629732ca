package dev.tutti.server.chores;

import dev.tutti.client.Operator;
import dev.tutti.server.Site;
import java.io.IOException;
import java.time.Duration;

/** Keeps a copy of the organisation's policies and published profiles, and puts them back on a broker that has lost them. */
public final class Librarian implements Clerk.Chore {
    private static final long ROUND_EVERY = Duration.ofMinutes(1).toMillis();
    private static final long REST_AFTER_FAILURE = Duration.ofMinutes(10).toMillis();

    private final Site site;
    private final Operator operator;
    private long nextRound;

    public Librarian(Site site, Operator operator) {
        this.site = site;
        this.operator = operator;
        operator.session().onConnect(() -> nextRound = 0);
    }

    @Override
    public void attend() throws InterruptedException {
        long now = operator.session().line().millis();
        if (now >= nextRound) {
            try {
                nextRound = now + ROUND_EVERY;
                operator.publication().refill();
                operator.charter().current();
                operator.catalogue().keepOwn();
            } catch (IOException e) {
                nextRound = now + REST_AFTER_FAILURE;
                site.log("cannot look after the policies and profiles: " + e.getMessage());
            }
        }
    }
}
