package dev.tutti.planner.reconcile;

import static java.util.Objects.requireNonNull;

import dev.tutti.planner.TuttiTypes;
import dev.tutti.planner.unit.AgentPattern;
import dev.tutti.planner.unit.Blueprint;
import dev.tutti.planner.unit.ConditionalGroup;
import dev.tutti.planner.unit.Lineage;
import dev.tutti.planner.unit.Phase;
import dev.tutti.planner.unit.Signals;
import dev.tutti.planner.unit.Step;
import dev.tutti.planner.unit.Unit;
import dev.tutti.tosca.model.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Drives one deployment on one agent towards its newest revision. It does no I/O and reads no clock: it is told what
 * has happened, and says what to write down and what to run. One thread owns it.
 */
public final class Reconciler {
    private final Installation installation;
    private final Predicate<Type> canRun;
    private final Board board = new Board();
    private final Alarms alarms = new Alarms();
    private final Turns turns = new Turns();
    private final Sidelines sidelines;
    private final Map<String, Job> running = new LinkedHashMap<>();
    private final Map<String, Status> statuses = new LinkedHashMap<>();
    private final Map<String, PeerView> heard = new LinkedHashMap<>();
    private List<Job> started = new ArrayList<>();
    private List<Job> cancelled = new ArrayList<>();
    private Map<String, Optional<Status>> news = new LinkedHashMap<>();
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
        this.canRun = canRun;
        installation = new Installation(journal, blueprints);
        sidelines = new Sidelines(
                installation,
                board,
                this::missingExecutor,
                new Listeners(job -> started.add(job), job -> cancelled.add(job)));
        board.known().putAll(journal.known());
        journal.peers().forEach(view -> board.hear(view, any -> false));
        startAgain(Installed::supervisesWithSecret);
        reconsider();
    }

    public Course course() {
        return installation.course();
    }

    /** Takes up a newer revision, and cancels the running jobs that stand in its way, or all of them. */
    public void aim(long revision, boolean force, List<String> absent, boolean cancelAll) {
        installation.aim(revision, force, absent);
        reconsider();
        cancelled.addAll(
                cancelAll ? running.values() : new Overtaking(installation, rules.target()).among(running.values()));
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
        cancelled.addAll(new Overtaking(installation, rules.target()).among(running.values()));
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
        for (Unit unit : next.units().values().stream().filter(concerned).toList()) {
            // A plugin that comes with the revision may bring any executor.
            String missing = next.plugins().isEmpty() || unit.isPlugin() ? missingExecutor(unit) : null;
            String lacking = missing != null ? Rules.executorFor(missing) : stock.lackedBy(unit, next);
            if (lacking != null) {
                return lacking;
            }
        }
        return null;
    }

    public void hear(PeerView view) {
        Set<Long> revisions = new TreeSet<>();
        Predicate<String> isItsOwn = signal -> {
            if (revisions.isEmpty()) {
                revisions.addAll(revisionsInUse());
            }
            return revisions.stream()
                    .map(each -> installation.blueprint(each).sourceOf(signal))
                    .anyMatch(source -> source != null && AgentPattern.covers(source, view.peer()));
        };
        if (board.hear(view, isItsOwn)) {
            heard.put(view.instance(), view);
        }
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
        startAgain(any -> true);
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
        return installation.all().stream()
                .filter(now -> now.state().stage().isEngaged())
                .anyMatch(now -> Stream.concat(Stream.of(group), now.blueprint().conditionalGroups().stream())
                        .anyMatch(each -> each.name().equals(group.name())
                                && each.nodes().contains(now.state().id())));
    }

    /** Whether it has done so under the selector that the group has now. */
    public boolean hasJoinedAsItIs(ConditionalGroup group) {
        return installation.all().stream()
                .filter(now -> now.state().stage().isEngaged())
                .anyMatch(now -> now.blueprint().conditionalGroups().stream()
                        .anyMatch(each -> each.selector().equals(group.selector())
                                && each.nodes().contains(now.state().id())));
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

    private void startAgain(Predicate<Installed> concerned) {
        for (Installed now : installation.all().stream().filter(concerned).toList()) {
            int start = now.unit().stepsBefore(Phase.START);
            if (now.state().stage().mayBeRunning() && now.unit().stepsBefore(Phase.CONNECT) > start) {
                installation.put(now.state().rewoundTo(start).at(Stage.STARTING));
            }
        }
    }

    /** Looks at every unit afresh, as is needed when executors come or go. */
    public final void reconsider() {
        Course course = installation.course();
        Blueprint target = installation.blueprint(course.target());
        String missing = target.units().values().stream()
                .filter(unit -> installation.standby().reasonFor(unit) == null)
                .map(this::missingExecutor)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        rules = new Rules(
                course,
                target,
                installation.blueprint(course.good()),
                board,
                installation.rolls(),
                stock,
                installation.standby(),
                missing,
                closed,
                id -> installation.get(id) != null);
        departures = new Departures(rules, installation.blueprint(course.head()));
        Map<String, Signal> constants = new LinkedHashMap<>();
        target.constants().forEach((signal, json) -> constants.put(signal, new Signal(target.revision(), json)));
        board.post("constants", constants);
        target.units().keySet().forEach(this::admit);
        for (Installed now : installation.all()) {
            post(now, null);
            board.wake(now.state().id());
        }
    }

    public Sidelines sidelines() {
        return sidelines;
    }

    public void finished(Job job, Outcome outcome, long time) {
        String id = job.unit().id();
        if (!job.listens()) {
            running.remove(id);
            turns.release(job.unit().host());
        }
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
        post(after, null);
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
            String queued = id == null ? turns.next() : null;
            if (id != null) {
                evaluate(id);
            } else if (queued != null) {
                board.wake(queued);
            } else if (!sidelines.advance()) {
                break;
            }
        }
        installation.arrive();
        Progress progress = installation.drain(List.copyOf(heard.values()), board.drainKnown());
        var turn = new Turn(
                progress,
                cancelled,
                started,
                installation.drainDeletedNodes(),
                news,
                board.drainChanged(),
                sidelines.drainAnswers(),
                sidelines.drainRemarks());
        heard.clear();
        cancelled = new ArrayList<>();
        started = new ArrayList<>();
        news = new LinkedHashMap<>();
        return turn;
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
        return statuses;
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
        Map<String, String> known = new LinkedHashMap<>();
        for (long revision : revisionsInUse()) {
            installation.blueprint(revision).units().values().stream()
                    .flatMap(unit -> unit.steps().stream())
                    .flatMap(step -> step.reads().values().stream())
                    .forEach(read -> known.computeIfAbsent(read.signal(), board.known()::get));
        }
        return installation.snapshot(board.views(), known);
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
            Move move = running.containsKey(id) ? Move.REST : rules.decide(now, alarms.isDue(id), obstacle);
            if (move instanceof Move.Become become) {
                become(now, become.state());
            } else if (move instanceof Move.Forget) {
                drop(now);
            } else {
                String waitingFor = move instanceof Move.Run run ? begin(now, run.job()) : "";
                waitingFor = move instanceof Move.Wait wait ? wait.reason() : waitingFor;
                Step called = running.containsKey(id) ? null : sidelines.nextCall(now);
                if (called != null) {
                    begin(now, rules.run(now, called).job());
                }
                Installed latest = requireNonNull(installation.get(id));
                post(latest, obstacle);
                String unheard = sidelines.attend(latest, rules);
                waitingFor = waitingFor.isEmpty() ? unheard : waitingFor;
                waitingFor = waitingFor.isEmpty() ? waitDuringCheck(id, move) : waitingFor;
                Status status = move instanceof Move.StandBy standing
                        ? Status.standingBy(latest, standing.reason())
                        : Status.of(
                                latest,
                                course(),
                                running.get(id),
                                waitingFor,
                                Departures.Obstacle.FOR_GOOD.equals(obstacle));
                if (!status.equals(statuses.put(id, status))) {
                    news.put(id, Optional.of(status));
                }
                return;
            }
        }
    }

    /** A routine check is no end to the wait for a window, and must not be reported as one all day long. */
    private String waitDuringCheck(String id, Move move) {
        Job job = move instanceof Move.Run run ? run.job() : running.get(id);
        Status before = statuses.get(id);
        return job != null
                        && job.routine()
                        && before != null
                        && before.waitingFor().equals(closed)
                ? before.waitingFor()
                : "";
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

    /** Starts a job, or returns what it waits for. */
    private String begin(Installed now, Job job) {
        String id = job.unit().id();
        String lacking = stock.lackedBy(job);
        String missing = missingExecutor(job.step());
        if (missing != null) {
            return Rules.executorFor(missing);
        } else if (lacking != null) {
            return lacking;
        } else if (!turns.take(job.unit().host(), id)) {
            return job.routine() ? "" : "its turn";
        }
        running.put(id, job);
        started.add(job);
        Batch batch = job.batch();
        if (batch != null) {
            installation.rolls().of(id).begin(batch);
        }
        if (job.step().phase() != Phase.CHECK && !job.isCall()) {
            alarms.endGrace(id);
        }
        if (!job.routine()) {
            UnitState state = now.state().running(job.step().title());
            installation.put(
                    switch (job.step().phase()) {
                        case CREATE, CONFIGURE -> state.at(Stage.DOWN);
                        case START, CONNECT ->
                            batch != null && state.stage() == Stage.UP ? state : state.at(Stage.STARTING);
                        case CHECK -> state.at(Stage.STARTING).running("");
                        case CHANGE, STOP, DELETE -> state;
                        case CALL, LISTEN -> Pause.before(job, now);
                    });
        }
        return "";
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
        news.put(id, Optional.empty());
        if (rules.target().units().containsKey(id)) {
            admit(id);
        }
    }

    /** A unit that is on its way out holds those that it waited for, so that they go after it. */
    private void post(Installed now, Departures.@Nullable Obstacle obstacle) {
        String id = now.state().id();
        boolean leaving = !rules.target().units().containsKey(id);
        boolean aside =
                leaving ? now.state().stage() == Stage.ASIDE : rules.standby().reasonFor(now.unit()) != null;
        Map<String, Signal> signals = aside ? Standby.signalsOf(now) : now.signals();
        boolean lingering = obstacle != null && obstacle.lingering();
        if (leaving
                || !installation.blueprint(installation.course().head()).units().containsKey(id)) {
            var hold = new Signal(0, lingering ? Signal.LINGERING : "");
            now.unit().awaits().forEach(awaited -> signals.put(Signals.hold(awaited), hold));
        } else if (now.state().revision() != rules.target().revision()) {
            // It may yet have to be stopped, by an executor that the new revision no longer has.
            now.blueprint()
                    .plugins()
                    .forEach(plugin -> signals.put(Signals.hold(plugin), new Signal(0, Signal.LINGERING)));
        }
        if (leaving && !now.unit().isLink()) {
            signals.put(Signals.leaving(Lineage.firstName(id)), new Signal(0, ""));
        }
        if (leaving && !lingering) {
            signals.put(Board.MAKING_ROOM, new Signal(0, ""));
        }
        board.post(id, signals);
    }

    private @Nullable String missingExecutor(Unit unit) {
        return unit.steps().stream()
                .filter(step -> step.phase() != Phase.CALL)
                .map(this::missingExecutor)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    private @Nullable String missingExecutor(Step step) {
        Type type = TuttiTypes.typeOf(step.operation().primary());
        return step.isNothing() || canRun.test(type) ? null : type.name();
    }
}
