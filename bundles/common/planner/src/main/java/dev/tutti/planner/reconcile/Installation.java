package dev.tutti.planner.reconcile;

import static java.util.Objects.requireNonNull;

import dev.tutti.planner.unit.Blueprint;
import dev.tutti.planner.unit.ConditionalGroup;
import dev.tutti.planner.unit.Lane;
import dev.tutti.planner.unit.Lineage;
import dev.tutti.planner.unit.Phase;
import dev.tutti.planner.unit.Unit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The units that this agent has of one deployment, its course, and what of both is yet to be journalled. */
final class Installation {
    private final LongFunction<Blueprint> blueprints;
    private final Map<String, Installed> units = new LinkedHashMap<>();
    private final Set<String> unsaved = new LinkedHashSet<>();
    private final Set<String> unproven = new HashSet<>();
    private final List<Unit> deletedNodes = new ArrayList<>();
    private final Rolls rolls;
    private final Standby standby = new Standby();
    private Course course = Course.NONE;
    private Course savedCourse;

    Installation(Progress journal, LongFunction<Blueprint> blueprints) {
        this.blueprints = blueprints;
        rolls = new Rolls(journal.members());
        savedCourse = journal.course() == null ? Course.NONE : journal.course();
        steer(savedCourse);
        journal.units().forEach(this::put);
        unsaved.clear();
    }

    Course course() {
        return course;
    }

    Blueprint blueprint(long revision) {
        return revision == 0 ? new Blueprint(0, Lineage.of("", Map.of())) : blueprints.apply(revision);
    }

    Standby standby() {
        return standby;
    }

    Rolls rolls() {
        return rolls;
    }

    Collection<Installed> all() {
        return units.values();
    }

    @Nullable
    Installed get(String id) {
        return units.get(id);
    }

    /** The units that run as a node, itself first. */
    List<Installed> of(String node) {
        return units.values().stream()
                .filter(now -> now.unit().node().equals(node))
                .sorted(Comparator.comparing(now -> now.unit().isLink()))
                .toList();
    }

    void steer(Course next) {
        course = next;
        units.values().forEach(unit -> track(unit.state()));
    }

    Installed put(UnitState state) {
        Blueprint blueprint = blueprint(state.revision());
        var installed = new Installed(state, requireNonNull(blueprint.units().get(state.id())), blueprint);
        Installed before = units.put(state.id(), installed);
        if (before == null || !before.state().equals(state)) {
            unsaved.add(state.id());
        }
        track(state);
        if (state.stage() == Stage.DOWN) {
            rolls.drop(state.id());
        }
        if (state.stage() == Stage.DELETING && !installed.unit().isLink()) {
            Course.Retreat way = course.retreat();
            if (way != null && blueprint(way.good()).units().containsKey(state.id())) {
                course = course.keeping(new Course.Retreat(way.good(), true, way.established()));
            }
            if (blueprint(course.good()).units().containsKey(state.id())) {
                course = course.pastDeletion();
            }
        }
        return installed;
    }

    void remove(Installed installed) {
        String id = installed.state().id();
        units.remove(id);
        rolls.drop(id);
        unproven.remove(id);
        unsaved.add(id);
        if (!installed.unit().isLink()) {
            deletedNodes.add(installed.unit());
        }
    }

    void startAgain(Predicate<Installed> concerned) {
        for (Installed now : all().stream().filter(concerned).toList()) {
            int start = now.unit().stepsBefore(Phase.START);
            if (now.state().stage().mayBeRunning() && now.unit().stepsBefore(Phase.CONNECT) > start) {
                put(now.state().rewoundTo(start).at(Stage.STARTING));
            }
        }
    }

    /** Whether a unit has been begun in a group that is meant: one of these, or one of its own revision. */
    boolean isEngagedIn(List<ConditionalGroup> groups, Predicate<ConditionalGroup> meant) {
        return all().stream()
                .filter(now -> now.state().stage().isEngaged())
                .anyMatch(now -> Stream.concat(groups.stream(), now.blueprint().conditionalGroups().stream())
                        .anyMatch(each -> meant.test(each)
                                && each.nodes().contains(now.state().id())));
    }

    private void track(UnitState state) {
        if (state.revision() == course.head() && (state.proven() || standsBy(state))) {
            unproven.remove(state.id());
        } else {
            unproven.add(state.id());
        }
    }

    private boolean standsBy(UnitState state) {
        return !state.stage().isEngaged()
                && standby.reasonFor(requireNonNull(units.get(state.id())).unit()) != null;
    }

    /** Whether the newest revision brings nothing but to units that stand by. With no way back, all of it is new. */
    boolean standsByForAllChanges() {
        if (units.values().stream().noneMatch(now -> standsBy(now.state()))) {
            return false;
        }
        Course.Retreat way = course.retreat();
        Map<String, Unit> former = blueprint(way == null ? 0 : way.good()).units();
        Predicate<Installed> changed = now -> {
            Unit then = former.get(now.state().id());
            return then == null || Lane.of(now.unit()).runsAgainAfter(Lane.of(then));
        };
        return units.values().stream().allMatch(now -> standsBy(now.state()))
                || (units.keySet().containsAll(former.keySet())
                        && units.values().stream().anyMatch(changed)
                        && units.values().stream().filter(changed).allMatch(now -> standsBy(now.state())));
    }

    /** Notes the newest revision as good once all of it has run. Returns whether that has just happened. */
    boolean arrive() {
        boolean arrives = unproven.isEmpty() && !course.turnedBack() && course.good() != course.head();
        course = arrives ? course.arrived() : course;
        return arrives;
    }

    void aim(long revision, boolean force, List<String> absent) {
        Map<String, Unit> good = blueprint(course.good()).units();
        List<String> established = units.values().stream()
                .map(Installed::state)
                .filter(state -> !good.containsKey(state.id()))
                .filter(state -> state.proven() || course.established().contains(state.id()))
                .map(UnitState::id)
                .toList();
        steer(course.towards(revision, force, absent, established));
    }

    /** Neither a first deployment nor an undeploy has anything to go back to, and nor has a unit that is spared. */
    boolean canTurnBackFor(Installed failed) {
        Map<String, Unit> good = blueprint(course.good()).units();
        Blueprint head = blueprint(course.head());
        Predicate<Installed> forbids = now -> !rollsBack(now)
                && (now.equals(failed) || now.runsAgainAs(good.get(now.state().id())));
        return !course.turnedBack()
                && !course.deleted()
                && course.good() != course.head()
                && !good.isEmpty()
                && !head.units().isEmpty()
                && (good.containsKey(failed.state().id()) || !failed.isSpared(course, head))
                && units.values().stream().noneMatch(forbids);
    }

    /** Unlike a failure, an abort also goes back to nothing. */
    boolean canRetreat(Course.Retreat way) {
        Map<String, Unit> good = blueprint(way.good()).units();
        return !way.deleted()
                && units.values().stream()
                        .allMatch(now -> rollsBack(now)
                                || !now.runsAgainAs(good.get(now.state().id())));
    }

    private boolean rollsBack(Installed now) {
        return blueprint(course.head())
                .units()
                .getOrDefault(now.state().id(), now.unit())
                .care()
                .rollsBack();
    }

    Set<Long> revisionsInUse() {
        return snapshot(List.of(), Map.of()).revisions();
    }

    Progress snapshot(List<PeerView> peers, Map<String, String> known) {
        return new Progress(
                course,
                units.values().stream().map(Installed::state).toList(),
                List.of(),
                peers,
                known,
                rolls.snapshot());
    }

    List<Unit> drainDeletedNodes() {
        List<Unit> drained = List.copyOf(deletedNodes);
        deletedNodes.clear();
        return drained;
    }

    Progress drain(List<PeerView> peers, Map<String, String> known) {
        List<UnitState> states = new ArrayList<>();
        List<String> forgotten = new ArrayList<>();
        for (String id : unsaved) {
            Installed unit = units.get(id);
            if (unit == null) {
                forgotten.add(id);
            } else {
                states.add(unit.state());
            }
        }
        unsaved.clear();
        var progress = new Progress(
                course.equals(savedCourse) ? null : course, states, forgotten, peers, known, rolls.drain());
        savedCourse = course;
        return progress;
    }
}
