package dev.tutti.planner.reconcile;

import static java.util.Objects.requireNonNull;

import dev.tutti.planner.TuttiTypes;
import dev.tutti.planner.unit.Attribute;
import dev.tutti.planner.unit.Blueprint;
import dev.tutti.planner.unit.Lane;
import dev.tutti.planner.unit.Lineage;
import dev.tutti.planner.unit.Phase;
import dev.tutti.planner.unit.Signals;
import dev.tutti.planner.unit.Step;
import dev.tutti.planner.unit.Unit;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The agent's decisions, as a function of the wanted blueprint, the journal and the signals of units and peers.
 *
 * @param good the last blueprint that ran in full
 * @param missingExecutor an artifact type in the target that nothing here can run
 * @param closed what a sound unit waits for before it is disturbed; null if nothing
 * @param exists whether this agent has a unit, by id
 */
record Rules(
        Course course,
        Blueprint target,
        Blueprint good,
        Board board,
        Rolls rolls,
        Stock stock,
        Standby standby,
        @Nullable String missingExecutor,
        @Nullable String closed,
        Predicate<String> exists) {

    /** The reading that says, while it is not empty, that a link has yet to be told that its target has changed. */
    private static final String NOTICE = "target changed";

    /** {@code due} is false while the unit has to let time pass, before a check or another attempt. */
    Move decide(Installed now, boolean due, Departures.@Nullable Obstacle obstacle) {
        UnitState state = now.state();
        Unit wanted = target.units().get(state.id());
        boolean outdated = state.revision() != target.revision();
        String aside = wanted == null ? null : standby.reasonFor(wanted);
        if (aside != null && state.stage().compareTo(Stage.STOPPING) < 0) {
            return Standby.decide(now, requireNonNull(wanted), this, aside);
        } else if (state.failure() != null && state.failure().attempt() == course.attempt()) {
            return Move.REST;
        } else if (state.stage() == Stage.DELETING) {
            return runOr(now, Phase.DELETE, new Move.Forget());
        } else if (state.stage() == Stage.CLEARING && !due && !outdated && aside == null) {
            return new Move.Wait("the next attempt");
        } else if (state.stage() == Stage.STOPPING || state.stage() == Stage.CLEARING) {
            Step mended = state.failure() == null ? null : now.mendedStop(wanted);
            return end(mended != null ? new Installed(state, requireNonNull(wanted), target) : now);
        } else if (state.stage() == Stage.PAUSED && !state.proven()) {
            return new Move.Become(state.at(Stage.DOWN));
        } else if (wanted == null) {
            return remove(now, due, obstacle);
        } else if (state.stage() == Stage.ASIDE) {
            return new Move.Become(state.at(Stage.DOWN));
        }
        return outdated ? change(now, wanted, due) : maintain(now, due);
    }

    private Move end(Installed now) {
        var down = new Move.Become(now.state().at(Stage.DOWN));
        Tidings tidings = now.unit().step(Phase.STOP) == null ? null : Tidings.of(now, sightOf(now), rolls);
        if (tidings == null) {
            return runOr(now, Phase.STOP, down);
        }
        Batch batch = tidings.nextToRemove();
        return batch == null ? down : tell(now, tidings, batch);
    }

    private Move remove(Installed now, boolean due, Departures.@Nullable Obstacle obstacle) {
        if (now.state().stage() == Stage.INITIAL) {
            return new Move.Forget();
        } else if (obstacle != null) {
            return meanwhile(now, due, obstacle.reason());
        } else if (closed != null && now.isUp() && !course.turnedBack()) {
            return meanwhile(now, due, closed);
        }
        return now.state().stage().mayBeRunning()
                ? stop(now, now.isUp())
                : new Move.Become(now.state().at(Stage.DELETING).failing(null));
    }

    private Move change(Installed now, Unit wanted, boolean due) {
        UnitState state = now.state();
        var sight = new Sight(board, target, course.turnedBack() ? Sight.Freshness.LOCAL : Sight.Freshness.CURRENT);
        // Following an attribute that this revision has changed is part of the update, and so is failing at it.
        boolean differs = now.runsAgainAs(wanted)
                || (wanted.step(Phase.CHANGE) == null
                        && (!sight.changes(wanted, state).isEmpty() || losesAllMembers(now, wanted, sight)));
        boolean noticeDue = !differs && hasTargetChanged(now, wanted);
        String reason = state.proven() || course.turnedBack() ? gate(now, wanted, differs || noticeDue, sight) : null;
        if (reason != null) {
            return meanwhile(now, due, reason);
        }
        boolean failed = state.failure() != null && !state.proven();
        if ((differs || failed) && state.stage().mayBeRunning()) {
            return stop(now, now.isUp());
        }
        boolean same = state.proven() && !differs;
        return new Move.Become(state.following(target.revision(), same || course.turnedBack())
                .having(Lane.of(wanted).stillDone(state.done(), Lane.of(now.unit())))
                .readingOnly(wanted.followed())
                .knowing(Map.of(), noticeDue && sight.farPeerOf(wanted) == null ? Map.of(NOTICE, "due") : Map.of())
                .failing(same ? state.failure() : null));
    }

    /** A link that keeps some of its instances stays up while it removes and adds the others. */
    private boolean losesAllMembers(Installed now, Unit wanted, Sight sight) {
        Tidings tidings = Tidings.of(new Installed(now.state(), wanted, target), sight, rolls);
        return tidings != null && (now.state().stage() == Stage.DOWN || tidings.outdatesAll());
    }

    /** An update changes a link's target if it runs that again, or changes what the link's notice would be given. */
    private boolean hasTargetChanged(Installed now, Unit wanted) {
        Step notice = wanted.step(Phase.CHANGE);
        Step former = now.unit().step(Phase.CHANGE);
        return notice != null
                && former != null
                && now.state().proven()
                && !course.turnedBack()
                && (isNoticeDue(now.state())
                        || !notice.fingerprint().equals(former.fingerprint())
                        || target.lineage()
                                        .changes()
                                        .getOrDefault(Signals.up(wanted.ends().get(1)), 0L)
                                > now.state().revision());
    }

    private static boolean isNoticeDue(UnitState state) {
        return !state.readings().getOrDefault(NOTICE, "").isEmpty();
    }

    /** What a working unit waits for before it is touched. */
    private @Nullable String gate(Installed now, Unit wanted, boolean differs, Sight sight) {
        if (differs && missingExecutor != null && !wanted.isPlugin()) {
            return executorFor(missingExecutor);
        } else if (differs && closed != null && now.isUp() && !course.turnedBack()) {
            return closed;
        }
        String lacking = course.turnedBack()
                ? null
                : differs ? stock.lackedBy(wanted, target) : stock.lackedHereBy(wanted, target);
        if (lacking != null) {
            return lacking;
        }
        Set<String> met = differs ? Set.of() : new HashSet<>(now.unit().awaits());
        List<String> awaits =
                wanted.awaits().stream().filter(unit -> !met.contains(unit)).toList();
        String reason = sight.waitForUnits(awaits, target.units()::containsKey);
        if (reason != null || course.turnedBack()) {
            return reason;
        }
        // For the values themselves, entangled units would each wait for the other to go first.
        return target.isEntangled(wanted)
                ? sight.waitForOwners(wanted.reads())
                : sight.waitForValues(wanted.reads(), wanted, now.state());
    }

    /** A proven unit is kept running as it was, however long it has to wait. */
    private Move meanwhile(Installed now, boolean due, String reason) {
        Move move = now.state().proven() && now.state().stage() != Stage.ASIDE ? maintain(now, due) : Move.REST;
        return move.equals(Move.REST) ? new Move.Wait(reason) : move;
    }

    private Move maintain(Installed now, boolean due) {
        UnitState state = now.state();
        if (state.stage() == Stage.PAUSED) {
            return new Move.Wait(Status.RESTART);
        }
        Move restock = stock.follow(now);
        if (restock != null) {
            return restock;
        }
        Sight sight = sightOf(now);
        Map<Attribute, String> changes = sight.changes(now.unit(), state);
        Map<Attribute, String> tables = sight.changedTables(now.unit(), state);
        Tidings tidings = state.stage() == Stage.UP ? Tidings.of(now, sight, rolls) : null;
        if (tidings != null) {
            return changes.isEmpty() && tables.isEmpty()
                    ? keepTold(now, sight, tidings, due)
                    : new Move.Become(state.informed(changes, tables));
        } else if (closed != null && now.isUp() && (!changes.isEmpty() || !tables.isEmpty() || isNoticeDue(state))) {
            return due ? runOr(now, Phase.CHECK, new Move.Wait(closed)) : new Move.Wait(closed);
        } else if (!changes.isEmpty() || (state.stage() == Stage.UP && isNoticeDue(state))) {
            return follow(now, changes, tables);
        } else if (!tables.isEmpty() && (state.stage() == Stage.UP || isBeforeReading(now, tables))) {
            return regather(now, tables);
        } else if (state.stage() != Stage.UP) {
            return bringUp(now, sight, due);
        } else if (now.unit().step(Phase.CHECK) == null) {
            return now.isUp() ? Move.REST : new Move.Become(state.risen());
        }
        return due ? runOr(now, Phase.CHECK, Move.REST) : Move.REST;
    }

    /** Brings a unit in line with attributes that have changed since it read them. */
    private Move follow(Installed now, Map<Attribute, String> changes, Map<Attribute, String> tables) {
        UnitState informed = now.state()
                .informed(changes, now.state().stage() == Stage.UP ? tables : Map.of())
                .knowing(Map.of(), isNoticeDue(now.state()) ? Map.of(NOTICE, "") : Map.of());
        Step notice = now.unit().step(Phase.CHANGE);
        if (notice != null && now.state().stage() == Stage.UP) {
            return run(now.with(informed), notice);
        } else if (now.state().stage().mayBeRunning()) {
            return onceStocked(now, stop(now, false));
        }
        return new Move.Become(informed.rewoundTo(now.reconfigureFrom(List.copyOf(changes.keySet()))));
    }

    /** A unit that is on its way up gets there first, or instances that keep coming would keep it down. */
    private static boolean isBeforeReading(Installed now, Map<Attribute, String> tables) {
        return now.state().stage() == Stage.DOWN
                && now.state().done().size() <= now.reconfigureFrom(List.copyOf(tables.keySet()));
    }

    private Move regather(Installed now, Map<Attribute, String> tables) {
        UnitState state = now.state();
        if (state.stage() != Stage.UP) {
            return new Move.Become(state.informed(Map.of(), tables));
        }
        return now.unit().step(Phase.CHANGE) != null
                ? follow(now, Map.of(), tables)
                : onceStocked(
                        now,
                        new Move.Become(state.rewoundTo(now.reconfigureFrom(List.copyOf(tables.keySet())))
                                .at(Stage.CLEARING)));
    }

    private Move onceStocked(Installed now, Move restart) {
        String lacking = stock.lackedBy(now.unit(), now.blueprint());
        return lacking == null ? restart : new Move.Wait(lacking);
    }

    /** News waits while the link's own end is down. */
    private Move keepTold(Installed now, Sight sight, Tidings tidings, boolean due) {
        if (!now.unit().awaits().stream().filter(exists).allMatch(sight::isUp)) {
            return Move.REST;
        }
        Batch batch = tidings.next();
        if (batch == null) {
            return now.isUp() ? Move.REST : new Move.Become(now.state().risen());
        }
        return batch.retry() && !due ? new Move.Wait("the next attempt") : tell(now, tidings, batch);
    }

    /** A link comes up with its first batch. One that has been up before waits for no peer. */
    private Move connect(Installed now, Tidings tidings, Step step) {
        Batch batch = tidings.next();
        if (batch != null) {
            return tell(now, tidings, batch);
        }
        return now.state().proven()
                ? new Move.Become(now.state().after(step))
                : new Move.Wait(
                        now.blueprint().describe(requireNonNull(now.unit().farEnd())) + " to start");
    }

    private Move tell(Installed now, Tidings tidings, Batch batch) {
        return new Move.Run(tidings.about(batch, job(now, requireNonNull(tidings.stepFor(batch.phase())))));
    }

    private Move bringUp(Installed now, Sight sight, boolean due) {
        UnitState state = now.state();
        Unit unit = now.unit();
        Step next = state.done().size() < unit.lane().size()
                ? unit.lane().get(state.done().size())
                : null;
        // Those that leave wait until the new revision has its executors, which a plugin may be about to bring.
        if (state.stage() == Stage.INITIAL
                && !((unit.isPlugin() || board.local(Board.MAKING_ROOM).isEmpty())
                        && (unit.isLink()
                                || board.local(Signals.leaving(Lineage.firstName(unit.id())))
                                        .isEmpty()))) {
            return new Move.Wait("the nodes that leave this agent to be deleted");
        }
        String reason = sight.waitForUnits(unit.awaits(), exists);
        if (reason == null) {
            reason = sight.waitForValues(next == null ? unit.reads() : unit.foreignReads(next), unit, state);
        }
        if (reason != null) {
            return new Move.Wait(reason);
        } else if (!due) {
            return new Move.Wait(next == null ? "its health check to pass" : "the next attempt");
        } else if (next != null) {
            Tidings tidings = Tidings.of(now, sight, rolls);
            return tidings == null ? run(now, next) : connect(now, tidings, next);
        }
        UnitState ready = state.knowing(Map.of(), valuesOf(unit.followed(), now))
                .knowing(Map.of(), tablesOf(unit.gathered(), now));
        return runOr(now.with(ready), Phase.CHECK, new Move.Become(ready.risen()));
    }

    /** Stopping undoes the start. A failure to stop counts only for a unit that was sound and is being changed. */
    static Move stop(Installed now, boolean strict) {
        UnitState state = now.state().rewoundTo(now.unit().stepsBefore(Phase.START));
        return new Move.Become(state.at(strict ? Stage.STOPPING : Stage.CLEARING));
    }

    private Move runOr(Installed now, Phase phase, Move otherwise) {
        Step step = now.unit().step(phase);
        return step == null ? otherwise : run(now, step);
    }

    Move.Run run(Installed now, Step step) {
        Tidings tidings = Tidings.of(now, sightOf(now), rolls);
        return new Move.Run(tidings == null ? job(now, step) : tidings.about(Batch.NONE, job(now, step)));
    }

    private Job job(Installed now, Step step) {
        Map<String, String> tables = tablesOf(step.gathered(), now);
        Map<String, String> attributes = valuesOf(step.reads().values(), now);
        attributes.putAll(tables);
        Map<String, String> readings = new HashMap<>(now.state().readings());
        if (step.phase().compareTo(Phase.STOP) < 0 && step.phase() != Phase.CHECK) {
            readings.putAll(valuesOf(now.unit().foreignReads(step), now));
            readings.putAll(tables);
        }
        boolean routine = step.phase() == Phase.LISTEN
                || (step.phase() == Phase.CHECK && now.state().stage() == Stage.UP);
        return new Job(now.blueprint(), now.unit(), step, attributes, readings, routine, null);
    }

    private Map<String, String> tablesOf(List<Attribute> attributes, Installed now) {
        Map<String, String> tables = new HashMap<>();
        attributes.forEach(each -> tables.computeIfAbsent(
                Table.nameOf(each), any -> sightOf(now).tableFor(each, now.unit(), now.state())));
        return tables;
    }

    private Map<String, String> valuesOf(Collection<Attribute> attributes, Installed now) {
        Sight sight = new Sight(board, now.blueprint(), Sight.Freshness.ANY);
        Map<String, String> values = new HashMap<>();
        for (Attribute attribute : attributes) {
            String value =
                    now.unit().sets().containsKey(attribute) && !now.unit().isFed(attribute)
                            ? now.valueOf(attribute)
                            : sightOf(now).valueFor(attribute, now.state());
            value = value != null ? value : sight.valueFor(attribute, now.state());
            if (value != null) {
                values.put(attribute.name(), value);
            }
        }
        return values;
    }

    private Sight sightOf(Installed now) {
        Sight.Freshness unproven =
                good.units().containsKey(now.state().id()) ? Sight.Freshness.COMMITTED : Sight.Freshness.CURRENT;
        return new Sight(board, now.blueprint(), now.state().proven() ? Sight.Freshness.ANY : unproven);
    }

    static String executorFor(String artifactType) {
        return "an executor for " + artifactType + TuttiTypes.wayToGet(artifactType);
    }
}
