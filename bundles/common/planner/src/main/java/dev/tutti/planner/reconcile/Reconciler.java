package dev.tutti.planner.reconcile;

import static java.util.Objects.requireNonNull;

import dev.tutti.planner.unit.Blueprint;
import dev.tutti.planner.unit.ConditionalGroup;
import dev.tutti.planner.unit.Signals;
import dev.tutti.planner.unit.Step;
import dev.tutti.planner.unit.Unit;
import dev.tutti.tosca.model.Type;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Drives one deployment on one agent towards its newest revision. It does no I/O and reads no clock: it is told what
 * has happened, and says what to write down and what to run. One thread owns it.
 */
public final class Reconciler {
    private final Installation installation;
    private final Executors executors;
    private final Board board = new Board();
    private final Alarms alarms = new Alarms();
    private final Statuses statuses = new Statuses();
    private final Herald herald;
    private final Operations operations;
    private final Sidelines sidelines;
    private Stock stock = Stock.NONE;
    private @Nullable String closed;
    private Rules rules;
    private Departures departures;

    /**
     * Takes up where the journal ends.
     *
     * @param blueprints gives the blueprint of each revision in use, and the same one each time
     * @param canRun whether there is an executor for an artifact type
     */
    public Reconciler(Progress journal, LongFunction<Blueprint> blueprints, Predicate<Type> canRun) {
        executors = new Executors(canRun);
        installation = new Installation(journal, blueprints);
        herald = new Herald(installation, board, journal);
        operations = new Operations(installation, executors, alarms);
        sidelines = new Sidelines(installation, board, executors::missingFor, operations);
        installation.startAgain(Installed::supervisesWithSecret);
        renewRules();
        wakeAll();
    }

    public Course course() {
        return installation.course();
    }

    /** Takes up a newer revision, and cancels the running jobs that stand in its way, or all of them. */
    public void aim(long revision, boolean force, List<String> absent, boolean cancelAll) {
        installation.aim(revision, force, absent);
        reconsider();
        if (cancelAll) {
            operations.cancelAll();
        } else {
            operations.cancelOvertakenBy(target());
        }
    }

    /** Keeps the way back from the revision just taken up, also once it has arrived. One that is kept already stays. */
    public void keepRetreat() {
        Course course = course();
        if (course.retreat() == null) {
            installation.steer(
                    course.keeping(new Course.Retreat(course.good(), course.deleted(), course.established())));
        }
    }

    /** Whether it has run nothing of what is new since the way back was kept, and so proves nothing. */
    public boolean standsByForAllChanges() {
        return installation.standsByForAllChanges();
    }

    public void dropRetreat() {
        if (course().retreat() != null) {
            installation.steer(course().keeping(null));
        }
    }

    /** Goes back the way that it has kept, unless it has already, for a failure or with none. False if it cannot. */
    public boolean retreat(@Nullable Failure cause) {
        Course.Retreat way = course().retreat();
        if (way != null && course().turnedBack() && course().good() == way.good()) {
            return true;
        } else if (way == null || !installation.canRetreat(way)) {
            return false;
        }
        turnBack(course().retreating(way, cause != null ? cause : Failure.RECALL));
        return true;
    }

    private void turnBack(Course back) {
        installation.steer(back);
        reconsider();
        operations.cancelOvertakenBy(target());
    }

    /** While there is a reason, which follows "waiting for", no sound unit is disturbed, except to go back. */
    public void keepStill(@Nullable String reason) {
        if (!Objects.equals(reason, closed)) {
            closed = reason;
            reconsider();
        }
    }

    /** An executor or a secret that some units of a revision would have to wait for, in the user's words. */
    public @Nullable String lackedBy(Blueprint next, Predicate<Unit> concerned) {
        return executors.lackedBy(next, concerned, stock);
    }

    public void hear(PeerView view) {
        herald.hear(view, this::revisionsInUse);
    }

    /**
     * An instance of a peer has left for good: its signals and holds are withdrawn, and nothing waits for it. Hearing
     * it again brings it back. One that is unknown is passed over.
     */
    public void forget(String instance) {
        PeerView last = board.viewOf(instance);
        if (last != null) {
            hear(last.farewell());
        }
    }

    /** The gateway has been restarted, so nothing that was started runs any more. */
    public void rebooted() {
        installation.startAgain(any -> true);
        reconsider();
    }

    /**
     * Says which nodes this instance does not take part in, for one cause: by id, with a reason that follows "standing
     * by: ". They are stopped in order, neither created nor deleted, and count as settled. It is not journalled, so say
     * it before the first {@link #advance}, and again whenever the course's target has changed.
     */
    public void standBy(Standby.Cause cause, Map<String, String> reasons) {
        if (installation.standby().put(cause, reasons)) {
            installation.steer(course());
            reconsider();
        }
    }

    /** The blueprint of the course's target. */
    public Blueprint target() {
        return rules.target();
    }

    public Standby standby() {
        return installation.standby();
    }

    /** Whether this instance has begun on any node of a group, or of an earlier one of its name, and not stood by since. */
    public boolean hasJoined(ConditionalGroup group) {
        return installation.isEngagedIn(List.of(group), each -> each.name().equals(group.name()));
    }

    /** Whether it has done so under the selector that the group has now. */
    public boolean hasJoinedAsItIs(ConditionalGroup group) {
        return installation.isEngagedIn(List.of(), each -> each.selector().equals(group.selector()));
    }

    /** Whether nothing runs, or has been begun, or is left to delete. */
    public boolean isDormant() {
        return installation.all().stream()
                .allMatch(now -> !now.state().stage().isEngaged()
                        && rules.target().units().containsKey(now.state().id()));
    }

    /** Says which secrets are at hand now. */
    public void supply(Stock current) {
        if (!current.equals(stock)) {
            stock = current;
            reconsider();
        }
    }

    /** Looks at every unit afresh, as is needed when executors come or go. */
    public void reconsider() {
        renewRules();
        wakeAll();
    }

    private void wakeAll() {
        herald.postConstants(rules.target());
        rules.target().units().keySet().forEach(this::admit);
        for (Installed now : installation.all()) {
            herald.post(now, rules, null);
            board.wake(now.state().id());
        }
    }

    private void renewRules() {
        Course course = installation.course();
        Blueprint target = installation.blueprint(course.target());
        rules = new Rules(
                course,
                target,
                installation.blueprint(course.good()),
                board,
                installation.rolls(),
                stock,
                installation.standby(),
                executors.missingFor(target, installation.standby()),
                closed,
                id -> installation.get(id) != null);
        departures = new Departures(rules, installation.blueprint(course.head()));
    }

    public Sidelines sidelines() {
        return sidelines;
    }

    public void finished(Job job, Outcome outcome, long time) {
        String id = job.unit().id();
        operations.finished(job);
        if (job.isCall() || job.listens()) {
            sidelines.finished(job, outcome, time);
            return;
        }
        Installed now = requireNonNull(installation.get(id));
        UnitState next = new Aftermath(now, job, course(), alarms, installation.rolls(), time).of(outcome);
        if (next == null) {
            drop(now);
            return;
        }
        Failure failure = next.failure();
        boolean stuck = failure != null && failure.attempt() == course().attempt();
        boolean overtaken = stuck && new Overtaking(installation, rules.target()).excuses(job, now);
        Installed after = installation.put(
                overtaken ? next.failing(requireNonNull(failure).overtaken()) : next);
        herald.post(after, rules, null);
        board.wake(id);
        if (stuck && !overtaken && installation.canTurnBackFor(after)) {
            turnBack(course().turningBack(requireNonNull(failure)));
        }
    }

    /** Makes every move that can be made at this time, in milliseconds on a clock that never goes back. */
    public Turn advance(long time) {
        alarms.ring(time, board::wake);
        sidelines.ring(time);
        board.ring(time);
        while (true) {
            String id = board.nextWoken();
            String queued = id == null ? operations.nextInTurn() : null;
            if (id != null) {
                evaluate(id);
            } else if (queued != null) {
                board.wake(queued);
            } else if (!sidelines.advance()) {
                break;
            }
        }
        if (installation.arrive()) {
            // The old ones would keep the last revision's blueprint in memory.
            renewRules();
        }
        return new Turn(
                installation.drain(herald.drainHeard(), board.drainKnown()),
                operations.drainCancelled(),
                operations.drainStarted(),
                installation.drainDeletedNodes(),
                statuses.drainNews(),
                board.drainChanged(),
                sidelines.drainAnswers(),
                sidelines.drainRemarks());
    }

    /** When {@link #advance} next has something to do by itself. */
    public long nextAlarm() {
        return Math.min(Math.min(alarms.next(), board.nextAlarm()), sidelines.nextAlarm());
    }

    /** What an instance of a peer last said, unless it has left. */
    public @Nullable PeerView viewOf(String instance) {
        return board.viewOf(instance);
    }

    /** What the instances of peers last said. */
    public List<PeerView> views() {
        return board.views().stream().filter(view -> !view.hasLeft()).toList();
    }

    /** After how many seconds of silence this instance has left; 0 for never. It holds until an undeploy is over. */
    public long retireAfter() {
        Blueprint head = installation.blueprint(course().head());
        return (head.units().isEmpty() ? installation.blueprint(course().good()) : head).retireAfter();
    }

    public Map<String, Status> statuses() {
        return statuses.all();
    }

    public @Nullable Signal signal(String name) {
        return board.outward(name);
    }

    public List<Unit> nodes() {
        return installation.all().stream()
                .map(Installed::unit)
                .filter(unit -> !unit.isLink())
                .toList();
    }

    public Set<Long> revisionsInUse() {
        Set<Long> revisions = new TreeSet<>(installation.revisionsInUse());
        sidelines.revisions().forEach(revisions::add);
        return revisions;
    }

    /** All that is worth keeping, as one entry of the journal. */
    public Progress snapshot() {
        return installation.snapshot(board.views(), herald.knownTo(revisionsInUse()));
    }

    private void admit(String id) {
        if (installation.get(id) == null) {
            Course course = installation.course();
            installation.put(UnitState.initial(id, course.target(), course.turnedBack()));
            board.wake(id);
        }
    }

    private void evaluate(String id) {
        for (Installed now = installation.get(id); now != null; now = installation.get(id)) {
            Departures.Obstacle obstacle = rules.target().units().containsKey(id) ? null : departures.obstacleFor(now);
            Move move = operations.of(id) != null ? Move.REST : rules.decide(now, alarms.isDue(id), obstacle);
            if (move instanceof Move.Become become) {
                become(now, become.state());
            } else if (move instanceof Move.Forget) {
                drop(now);
            } else {
                String waitingFor = move instanceof Move.Run run ? operations.begin(now, run.job(), stock) : "";
                waitingFor = move instanceof Move.Wait wait ? wait.reason() : waitingFor;
                Step called = operations.of(id) != null ? null : sidelines.nextCall(now);
                if (called != null) {
                    operations.begin(now, rules.run(now, called).job(), stock);
                }
                Installed latest = requireNonNull(installation.get(id));
                herald.post(latest, rules, obstacle);
                String unheard = sidelines.attend(latest, rules);
                waitingFor = waitingFor.isEmpty() ? unheard : waitingFor;
                Job job = operations.of(id);
                waitingFor = waitingFor.isEmpty()
                        ? statuses.waitDuringCheck(id, move instanceof Move.Run run ? run.job() : job, closed)
                        : waitingFor;
                statuses.put(
                        id,
                        move instanceof Move.StandBy standing
                                ? Status.standingBy(latest, standing.reason())
                                : Status.of(
                                        latest,
                                        course(),
                                        job,
                                        waitingFor,
                                        Departures.Obstacle.FOR_GOOD.equals(obstacle)));
                return;
            }
        }
    }

    private void become(Installed now, UnitState next) {
        // A unit that is being healed keeps its pause.
        if (next.stage() != Stage.DOWN || now.state().stage() != Stage.CLEARING) {
            alarms.clear(next.id());
        }
        if (next.stage() == Stage.UP) {
            alarms.resetBackOff(next.id());
        }
        alarms.endGrace(next.id());
        installation.put(next);
    }

    private void drop(Installed now) {
        String id = now.state().id();
        installation.remove(now);
        sidelines.forget(id);
        board.post(id, Map.of());
        board.fire(Signals.up(id));
        alarms.clear(id);
        alarms.resetBackOff(id);
        statuses.remove(id);
        if (rules.target().units().containsKey(id)) {
            admit(id);
        }
    }
}
