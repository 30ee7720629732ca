package dev.tutti.server.chores;

import dev.tutti.client.Operator;
import dev.tutti.client.enrolment.Administration;
import dev.tutti.client.enrolment.Authority;
import dev.tutti.client.enrolment.Member;
import dev.tutti.client.enrolment.Reception;
import dev.tutti.client.enrolment.Renewal;
import dev.tutti.client.session.Session;
import dev.tutti.identity.Identity;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.Topic;
import dev.tutti.server.Duties;
import dev.tutti.server.Site;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** An admin's routine: gives the broker the grants that it lacks, renews certificates, and accepts gateways if asked to. */
public final class Registrar implements Duties.Duty {
    private static final Duration ROUND_EVERY = Duration.ofHours(6);
    private static final Duration GATHERING = Duration.ofMillis(500);
    private static final Duration RENEW_WITHIN = Duration.ofDays(365);

    /** A round holds the admin's lock, which it must not keep through an outage. */
    private static final Duration LONGEST_ROUND = Duration.ofMinutes(5);

    private final Site site;
    private final boolean accepts;
    private final boolean renews;
    private final Bell bell = new Bell();
    private List<String> obstacles = List.of();

    public Registrar(Site site, boolean accepts, boolean renews) {
        this.site = site;
        this.accepts = accepts;
        this.renews = renews;
    }

    public static boolean canWorkAt(Site site) {
        return Authority.isIn(site.home().authorityOf(site.organisation()));
    }

    /** Listens on the clerk's session, which holds no lock, for what calls for a round. */
    public Clerk.Chore listen(Clerk.Desk desk) {
        Session session = desk.operator().session();
        session.onConnect(bell::ring);
        if (accepts) {
            session.read(Topic.Kind.APPLICATION, (topic, message) -> bell.ring());
            session.subscribe(Topic.filter(session.self().address(), Instance.ALL, Topic.Kind.APPLICATION, "#"));
        }
        return () -> {};
    }

    @Override
    public void round() throws IOException, InterruptedException {
        bell.await(ROUND_EVERY);
        Thread.sleep(GATHERING.toMillis());
        bell.await(Duration.ZERO);
        try {
            work();
        } catch (IOException | RuntimeException e) {
            bell.ring();
            throw e;
        }
    }

    private void work() throws IOException, InterruptedException {
        if (renews) {
            Renewal.ofOwn(site.home(), site.organisation());
        }
        try (Operator operator = site.dial(LONGEST_ROUND)) {
            // The lock is taken only once the broker answers.
            operator.session().sync();
            try (Administration administration = operator.administration()) {
                administration.sync();
                List<Member> renewed = renews
                        ? renew(administration, operator.session().keyring().identity())
                        : List.of();
                administration.publish();
                renewed.forEach(member -> site.log("renewed the certificate of " + member.instance()));
                if (accepts) {
                    accept(new Reception(administration));
                }
            }
        }
    }

    /** Another person's may be meant to end, and nobody has to travel to renew it. */
    private static List<Member> renew(Administration administration, Identity self) throws IOException {
        long soon = Instant.now().plus(RENEW_WITHIN).getEpochSecond();
        return administration
                .authority()
                .renew(
                        each -> each.expires() < soon
                                && (each.person().isEmpty() || each.key().equals(self.key())),
                        Authority.USUAL_LIFE);
    }

    private void accept(Reception reception) throws IOException, InterruptedException {
        List<Reception.Accepted> accepted = reception.acceptAll(Authority.USUAL_LIFE);
        reception.answer();
        accepted.forEach(each -> site.log(each.instance() + " is enrolled, with the fingerprint "
                + each.application().fingerprint()));
        List<String> now = reception.waiting().stream()
                .map(each -> each.application().fingerprint() + " is not accepted: " + each.obstacle())
                .toList();
        now.stream().filter(line -> !obstacles.contains(line)).forEach(site::log);
        obstacles = now;
    }
}
