package dev.tutti.server.live;

import dev.tutti.client.Operator;
import dev.tutti.client.RefusedException;
import dev.tutti.client.consent.Verdicts;
import dev.tutti.client.deployment.Approvable;
import dev.tutti.client.deployment.Deployment;
import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.client.deployment.History;
import dev.tutti.client.session.BrokerLine;
import dev.tutti.client.session.Inventory;
import dev.tutti.client.session.Requester;
import dev.tutti.client.session.Roster;
import dev.tutti.client.session.Session;
import dev.tutti.client.twin.Twins;
import dev.tutti.identity.Role;
import dev.tutti.protocol.trust.Directories;
import dev.tutti.server.Site;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One session of the lookout's, and the deployments that it follows. Only whoever has the turn uses it. */
public final class Shift {

    /** Some things change with no message, as when silence retires an instance. */
    private static final long LOOK_ANYWAY_AFTER = 30_000;

    /** A record that the broker has lost takes half a minute to give up on. */
    private static final long RESTS_PER_FAILURE = 20;

    private static final long RESTS_PER_PICTURE = 4;
    private static final long SHORTEST_REST = 100;
    private static final long LONGEST_REST = 5_000;

    /** Another organisation decides how many there are. */
    private static final int MOST_HOSTED_PER_OWNER = 500;

    private record Failure(String why, long retryAt) {}

    private final Operator operator;
    private final Session session;
    private final Requester requester;
    private final Set<String> found = new TreeSet<>();
    private final Map<String, Integer> hostedBy = new HashMap<>();
    private final Map<String, Approvable> followed = new TreeMap<>();
    private final Map<String, Appraisal> appraisals = new HashMap<>();
    private final Map<String, Failure> failures = new HashMap<>();
    private final Map<Approvable, Verdicts> verdicts = new HashMap<>();
    private final Map<String, Twins> twins = new HashMap<>();
    private @Nullable Roster roster;
    private boolean rollCalled;
    private long news = -1;
    private long restUntil;
    private long appraiseAllAt;
    private Directories directories = Directories.NONE;

    private Shift(Operator operator) {
        this.operator = operator;
        session = operator.session();
        requester = operator.requester();
    }

    static Shift begin(Site site, Consumer<String> onLoss) throws IOException {
        var shift = new Shift(Operator.dial(
                site.home(), site.organisation(), keyring -> new Turns(new BrokerLine(site.transport(), keyring))));
        shift.session.bePatient();
        shift.session.onLoss(() -> onLoss.accept(shift.session.lastLoss()));
        shift.session.onConnect(() -> {
            shift.rollCalled = false;
            shift.news = -1;
        });
        shift.operator.watchRecorded(shift.found::add);
        shift.operator.watchHosted(shift::findHosted);
        return shift;
    }

    private void findHosted(String id) {
        String owner = id.substring(id.indexOf('@') + 1);
        if (!owner.equals(operator.organisation())
                && hostedBy.getOrDefault(owner, 0) < MOST_HOSTED_PER_OWNER
                && found.add(id)) {
            hostedBy.merge(owner, 1, Integer::sum);
        }
    }

    public Operator operator() {
        return operator;
    }

    public Requester requester() {
        return requester;
    }

    /** By its name in the picture. */
    public Approvable deployment(String id) throws RefusedException {
        Approvable deployment = followed.get(id);
        if (deployment == null) {
            throw new RefusedException("there is no deployment '" + id + "'");
        }
        return deployment;
    }

    /** Made once, since each remembers what it has read. */
    public Twins twinsOf(String id) throws RefusedException {
        Approvable deployment = deployment(id);
        return twins.computeIfAbsent(id, any -> new Twins(session, requester, deployment));
    }

    /** Made once, since each listens for the rest of the session. Throws unless the server's operator may approve. */
    public Verdicts verdictsOn(Approvable deployment) throws IOException, InterruptedException {
        session.require(Role.APPROVE);
        Verdicts known = verdicts.get(deployment);
        if (known == null) {
            known = new Verdicts(session, deployment);
            verdicts.put(deployment, known);
        }
        return known;
    }

    Turns turns() {
        return (Turns) session.line();
    }

    boolean hasLasted(Duration time) {
        return now() >= time.toMillis();
    }

    /** Waits for news. However many reports come, pictures take only a small share of the time. */
    Picture next() throws IOException, InterruptedException {
        if (roster == null) {
            found.addAll(operator.deploymentIds());
        }
        Roster known = operator.roster();
        roster = known;
        session.await("news", appraiseAllAt - now(), () -> newsOf(known) != news);
        session.await("more news", restUntil - now(), () -> false);
        session.sync();
        while (!rollCalled) {
            // A broker that crashed still has those down as online who went away meanwhile. No picture is to say that
            // they are back.
            rollCalled = true;
            Inventory.of(known);
            session.sync();
        }
        long began = now();
        Picture picture = look(known);
        restUntil = now() + Math.max(SHORTEST_REST, Math.min(LONGEST_REST, RESTS_PER_PICTURE * (now() - began)));
        return picture;
    }

    private long newsOf(Roster known) {
        return known.version()
                + found.size()
                + followed.values().stream().mapToLong(Approvable::version).sum();
    }

    private Picture look(Roster known) throws IOException, InterruptedException {
        Map<String, DeploymentStatus> statuses = new TreeMap<>();
        Map<String, List<History.Entry>> revisions = new TreeMap<>();
        Map<String, String> unreadable = new TreeMap<>();
        for (String id : found) {
            try {
                if (!followed.containsKey(id)) {
                    followed.put(id, operator.ownOrHosted(id));
                }
            } catch (IOException e) {
                unreadable.put(id, String.valueOf(e.getMessage()));
            }
        }
        session.sync();
        if (now() >= appraiseAllAt || !directories.equals(session.keyring().directories())) {
            appraiseAllAt = now() + LOOK_ANYWAY_AFTER;
            directories = session.keyring().directories();
            appraisals.clear();
        }
        news = followed.size() + unreadable.size() == found.size() ? newsOf(known) : -1;
        for (Map.Entry<String, Approvable> each : followed.entrySet()) {
            String id = each.getKey();
            Failure earlier = failures.get(id);
            if (earlier != null && now() < earlier.retryAt()) {
                unreadable.put(id, earlier.why());
                continue;
            }
            long began = now();
            try {
                statuses.put(id, statusOf(id, each.getValue(), known));
                if (each.getValue() instanceof Deployment own) {
                    revisions.put(id, own.revisions());
                }
                failures.remove(id);
            } catch (IOException | IllegalArgumentException e) {
                String why = String.valueOf(e.getMessage());
                failures.put(id, new Failure(why, now() + RESTS_PER_FAILURE * (now() - began)));
                unreadable.put(id, why);
            }
        }
        session.sync();
        return new Picture(
                0,
                "",
                Collections.unmodifiableMap(statuses),
                Collections.unmodifiableMap(revisions),
                Collections.unmodifiableMap(unreadable),
                Collections.unmodifiableList(Inventory.known(known)));
    }

    private DeploymentStatus statusOf(String id, Approvable deployment, Roster known)
            throws IOException, InterruptedException {
        Appraisal last = appraisals.get(id);
        if (last == null || !last.holdsFor(deployment, known)) {
            last = Appraisal.of(deployment, known);
            appraisals.put(id, last);
        }
        return last.status();
    }

    private long now() {
        return session.line().millis();
    }
}
