package dev.tutti.client.consent;

import dev.tutti.client.RefusedException;
import dev.tutti.client.policy.Gate;
import dev.tutti.client.policy.Policies;
import dev.tutti.client.policy.Question;
import dev.tutti.client.policy.Resident;
import dev.tutti.client.session.Session;
import dev.tutti.identity.Address;
import dev.tutti.identity.Identity;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Role;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.Demand;
import dev.tutti.protocol.document.Event;
import dev.tutti.protocol.document.Pass;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/** Approves, for a while, the requests with which someone else runs code on an agent: operations, and the shell. */
public final class Passes {
    public static final Duration LONGEST = Duration.ofDays(7);

    private Passes() {}

    /** {@code person} is {@code name@organisation}. No time at all takes a pass back. */
    public static void give(Session session, Gate gate, String person, Address agent, Duration life)
            throws IOException, InterruptedException {
        session.require(Role.APPROVE);
        Identity self = session.keyring().identity();
        if (person.equals(self.who())) {
            throw new RefusedException("nobody can allow themselves; ask another person who may approve");
        } else if (!agent.organisation().equals(self.organisation())) {
            throw new RefusedException("only the operators of " + agent.organisation() + " can allow that");
        } else if (life.compareTo(LONGEST) > 0) {
            throw new RefusedException("a pass lasts at most " + LONGEST.toDays() + " days");
        }
        Policies policies = life.isZero() ? null : gate.policies();
        if (policies != null) {
            Address asker = Address.parse(person);
            var question = new Question(
                    policies.asker(asker.name(), asker.organisation()),
                    Question.Deed.of("allow", "allow"),
                    "",
                    agent.name(),
                    Resident.NONE);
            // Their own CLI holds the requests of the organisation's people against the policies, one by one.
            String missing = asker.organisation().equals(self.organisation())
                    ? ""
                    : Demand.missing(policies.enforce(question), Set.of(self.person()));
            if (!missing.isEmpty()) {
                throw new RefusedException("that needs " + missing + "; have one of its members run this");
            }
        }
        Instant now = session.line().date();
        var pass =
                new Pass(now.toEpochMilli(), life.isZero() ? 0 : now.plus(life).getEpochSecond());
        Event event = session.logbook()
                .event(life.isZero() ? "disallow" : "allow", person + " on " + agent.name())
                .with(
                        "until",
                        life.isZero()
                                ? ""
                                : Instant.ofEpochSecond(pass.expires()).toString());
        session.logbook()
                .publish(
                        List.of(event),
                        List.of(() ->
                                session.retained(session.letter(agent, Instance.ALL, Topic.Kind.PASS, person, pass))));
    }
}
