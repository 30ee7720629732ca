package dev.tutti.client.deployment;

import dev.tutti.client.RefusedException;
import dev.tutti.client.rollout.Participant;
import dev.tutti.client.rollout.Rollout;
import dev.tutti.client.rollout.Schedule;
import dev.tutti.client.session.Roster;
import dev.tutti.client.session.Session;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.document.Clearance;
import dev.tutti.protocol.document.Report;
import dev.tutti.protocol.document.Share;
import dev.tutti.protocol.document.Stance;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Joins a deployment to its {@link Rollout}, which is made only once a revision is staged. */
public final class Stages {
    /** A broker that has crashed has told of nobody who went away meanwhile. */
    private static final long FIRST_ROLL_CALL_AFTER = 20_000;

    private static final long ROLL_CALL_EVERY = Duration.ofMinutes(5).toMillis();

    private final Chronicle chronicle;
    private final Assessor assessor;
    private final Session session;
    private final Roster roster;
    private final Disk disk;
    private final Path folder;
    private @Nullable Rollout rollout;
    private long rollCallAt;

    Stages(Chronicle chronicle, Assessor assessor, Roster roster, Disk disk, Path folder) {
        this.chronicle = chronicle;
        this.assessor = assessor;
        session = chronicle.session();
        this.roster = roster;
        this.disk = disk;
        this.folder = folder;
    }

    private Rollout rollout() throws IOException, InterruptedException {
        Rollout known = rollout;
        if (known == null) {
            known = new Rollout(session, chronicle.id(), disk, folder);
            rollout = known;
            callRollSoon();
            session.onConnect(this::callRollSoon);
            session.sync();
        }
        return known;
    }

    private void callRollSoon() {
        rollCallAt = session.line().millis() + FIRST_ROLL_CALL_AFTER;
    }

    long version() {
        return rollout == null ? 0 : rollout.version();
    }

    /** Null unless the revision is staged. */
    private Rollout.@Nullable Scene sceneOf(History history) throws IOException, InterruptedException {
        Details details = chronicle.details(history);
        Schedule schedule = details.schedule();
        if (schedule == null) {
            return null;
        }
        rollout();
        DeploymentId id = chronicle.id();
        Set<String> agents = Set.copyOf(schedule.agents());
        UnaryOperator<String> patterns = details.ledger().roles();
        List<Participant> participants = assessor.assess(history, Audience.USUAL).instances().stream()
                .filter(each -> agents.contains(id.nameOf(each.agent())))
                .map(each -> participant(each, history, details, patterns))
                .toList();
        return new Rollout.Scene(history.rank(), history.current().epochSecond(), schedule, participants);
    }

    private Participant participant(
            InstanceStatus status, History history, Details details, UnaryOperator<String> patterns) {
        Instance instance = status.instance().isEmpty() ? null : new Instance(status.agent(), status.instance());
        Report.Fact fact = chronicle
                .watch()
                .accounts()
                .getOrDefault(instance, Account.NONE)
                .facts()
                .get(Report.STANCE);
        String agent = chronicle.id().nameOf(status.agent());
        return new Participant(
                agent,
                patterns.apply(agent),
                instance == null ? -1 : Share.placeOf(instance, history.salt()),
                status.agent().organisation().equals(chronicle.id().owner()),
                details.owed().getOrDefault(agent, 0L) != 0,
                status,
                fact == null || fact.revision() != history.rank() ? null : Stance.parse(fact.value()));
    }

    DeploymentStatus assess(History history, Audience audience) throws IOException, InterruptedException {
        Rollout.Scene scene = sceneOf(history);
        DeploymentStatus plain = assessor.assess(history, audience);
        return scene == null ? plain : rollout().upon(plain, audience.requireAll(), scene);
    }

    /** A revision that is not staged is complete from the start. */
    Clearance.State stateOf(@Nullable History history) throws IOException, InterruptedException {
        Rollout.Scene scene = history == null ? null : sceneOf(history);
        return scene == null ? Clearance.State.COMPLETE : rollout().stateOf(scene);
    }

    void begin(Proposal proposal) throws IOException, InterruptedException {
        Schedule schedule = proposal.details().schedule();
        if (schedule != null && proposal.isNew()) {
            rollout().begin(proposal.history().rank(), schedule);
        }
    }

    /** Returns whether there is a rollout that may have more steps, also without any news. */
    boolean step(History history) throws IOException, InterruptedException {
        Rollout.Scene scene = sceneOf(history);
        boolean goesOn = scene != null
                && history.rank() == chronicle.history().rank()
                && rollout().step(scene);
        if (scene != null && goesOn && session.line().millis() >= rollCallAt) {
            rollCallAt = session.line().millis() + ROLL_CALL_EVERY;
            roster.callRoll(
                    scene.schedule().agents().stream()
                            .map(chronicle.id()::addressOf)
                            .toList(),
                    Duration.ofSeconds(5));
        }
        return goesOn;
    }

    public void pause() throws IOException, InterruptedException {
        rollout().pause(scene());
    }

    /** {@code skip} names instances or agents that are not to be waited for. */
    public void resume(List<String> skip) throws IOException, InterruptedException {
        rollout().resume(scene(), skip);
    }

    public void abort() throws IOException, InterruptedException {
        rollout().abort(scene());
    }

    /** Throws unless the newest revision is staged. */
    public Rollout.Scene scene() throws IOException, InterruptedException {
        session.sync();
        History history = chronicle.history();
        Rollout.Scene scene = sceneOf(history);
        if (scene == null) {
            throw new RefusedException(
                    "revision %d of %s went to all instances at once; a tutti.policies.Rollout in the model stages the next"
                            .formatted(
                                    history.current().revision().number(),
                                    chronicle.id().id()));
        }
        return scene;
    }
}
