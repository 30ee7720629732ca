package dev.tutti.client.rollout;

import dev.tutti.client.RefusedException;
import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.client.rollout.Participant.Role;
import dev.tutti.client.session.Session;
import dev.tutti.identity.DeploymentId;
import dev.tutti.protocol.document.Clearance.State;
import dev.tutti.protocol.document.Event;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Carries a deployment's staged revision on. It keeps nothing that another operator would need to take over. */
public final class Rollout {
    /**
     * What the broker says of the revision.
     *
     * @param made in seconds since the epoch
     */
    public record Scene(long rank, long made, Schedule schedule, List<Participant> participants) {}

    private final Session session;
    private final DeploymentId id;
    private final Rulings rulings;
    private List<?> counts = List.of();
    private long calmSince;

    public Rollout(Session session, DeploymentId id, Disk disk, Path folder) throws IOException {
        this.session = session;
        this.id = id;
        rulings = new Rulings(session, id, disk, folder);
        session.onConnect(() -> counts = List.of());
    }

    /** Changes with each ruling. */
    public long version() {
        return rulings.version();
    }

    public State stateOf(Scene scene) {
        return situation(scene).state();
    }

    public DeploymentStatus upon(DeploymentStatus plain, boolean requireAll, Scene scene) {
        return situation(scene).upon(plain, requireAll);
    }

    private Situation situation(Scene scene) {
        Ruling ruling = rulings.on(scene.rank());
        long age = session.line().date().getEpochSecond() - scene.made();
        var first = new Situation(scene.schedule(), ruling, scene.participants(), 0, age);
        Census census = first.census();
        List<?> now = List.of(
                ruling,
                Math.min(first.reporting(), ruling.crowd()),
                census.count(Role.READY) > 0,
                census.where(member -> !member.participant().own()).size(),
                Stream.of(Role.WORKING, Role.SILENT, Role.HEALTHY, Role.ASIDE, Role.FAILED)
                        .map(census::count)
                        .toList(),
                census.that(Role.WORKING)
                        .where(member -> member.participant().isIdle())
                        .size());
        if (!now.equals(counts) || !session.isSynced()) {
            counts = now;
            calmSince = session.line().millis();
        }
        return new Situation(
                scene.schedule(), ruling, scene.participants(), session.line().millis() - calmSince, age);
    }

    /** For a revision that is being published. Nobody may start yet. */
    public void begin(long rank, Schedule schedule) throws IOException, InterruptedException {
        if (rulings.on(rank).sequence() == 0) {
            rulings.know(Ruling.none(rank).numbered(1, 0));
        }
        rulings.publish(rank, schedule.agents());
    }

    /** Takes the next step, if one is due, and puts back what the broker has lost. Returns whether it goes on. */
    public boolean step(Scene scene) throws IOException, InterruptedException {
        Situation situation = situation(scene);
        Ruling next = situation.advice().ruling();
        if (!session.keyring().identity().mayDeploy(id)) {
            return false;
        } else if (session.isSynced() && !next.equals(situation.ruling())) {
            sign(situation, next);
        } else {
            rulings.publish(scene.rank(), scene.schedule().agents());
        }
        return rulings.on(scene.rank()).state().compareTo(State.COMPLETE) < 0;
    }

    private void sign(Situation situation, Ruling draft) throws IOException, InterruptedException {
        Ruling ruling = draft.numbered(situation.highestSequence() + 1, situation.reporting());
        String act = switch (ruling.state()) {
            case OPEN ->
                situation.ruling().state() == State.PAUSED
                        ? "resume"
                        : ruling.wave() > situation.ruling().wave() ? "wave " + ruling.wave() : "go on";
            case PAUSED -> "pause";
            case COMMITTED -> "commit";
            case COMPLETE -> "complete";
            case ABORTED -> "abort: " + ruling.reason();
        };
        Event event = session.logbook()
                .event("rollout", act)
                .in(id, ruling.revision())
                .with("skipped", ruling.skipped());
        session.logbook().write(List.of(event));
        rulings.know(ruling);
        rulings.publish(ruling.revision(), situation.schedule().agents());
        session.logbook().send();
    }

    /** Those that have begun go on, and no others start. */
    public void pause(Scene scene) throws IOException, InterruptedException {
        if (scene.schedule().vote() != null) {
            throw new RefusedException(
                    id.id() + " is all-or-nothing, and has no waves to pause; `tutti rollout abort` stops it");
        }
        // Another operator may have opened waves meanwhile.
        for (Situation now = undecided(scene); now.ruling().state() != State.PAUSED; now = undecided(scene)) {
            sign(now, now.ruling().in(State.PAUSED, "by " + session.self()));
        }
    }

    public void resume(Scene scene, List<String> skip) throws IOException, InterruptedException {
        for (String name : skip) {
            if (scene.schedule().vote() != null) {
                throw new RefusedException(id.id() + " is all-or-nothing, so nobody can be skipped");
            } else if (scene.participants().stream().noneMatch(each -> each.goesBy(name))) {
                throw new RefusedException(
                        "the rollout of " + id.id() + " has no instance '" + name + "'; name one as in store/2");
            }
            Census ready = situation(scene)
                    .census()
                    .that(Role.READY, Role.CLOSED)
                    .where(member -> member.participant().goesBy(name));
            if (ready.size() > 1) {
                throw new RefusedException("skipping " + name + " would let " + ready.names()
                        + " start all at once, though they hold nothing up; name an instance, as in store/2");
            }
        }
        if (!situation(scene).state().clearsAll()) {
            Situation now = undecided(scene);
            Ruling ruling = now.ruling();
            if (ruling.state() == State.PAUSED || !ruling.skipped().containsAll(skip)) {
                List<String> skipped = Stream.concat(ruling.skipped().stream(), skip.stream())
                        .distinct()
                        .toList();
                sign(now, (ruling.state() == State.PAUSED ? ruling.in(State.OPEN, "") : ruling).skipping(skipped));
            }
        }
    }

    public void abort(Scene scene) throws IOException, InterruptedException {
        Situation now =
                situation(scene).state() == State.COMMITTED || situation(scene).state() == State.ABORTED
                        ? permitted(scene)
                        : undecided(scene);
        if (now.state() != State.ABORTED) {
            sign(now, now.ruling().in(State.ABORTED, session.self() + " has asked for that"));
        }
    }

    private Situation undecided(Scene scene) throws RefusedException {
        Situation now = permitted(scene);
        if (now.state() == State.ABORTED) {
            throw new RefusedException(
                    "the rollout of %s has been aborted; `tutti retry %1$s` starts it again".formatted(id.id()));
        } else if (now.state().isDecided()) {
            throw new RefusedException(
                    "the rollout of %s is complete; `tutti rollback %1$s` goes back".formatted(id.id()));
        }
        return now;
    }

    private Situation permitted(Scene scene) throws RefusedException {
        if (!session.keyring().identity().mayDeploy(id)) {
            throw new RefusedException("the credentials of " + session.self() + " do not allow deploying " + id.id());
        }
        return situation(scene);
    }
}
