package dev.tutti.planner.reconcile;

import dev.tutti.planner.unit.AgentPattern;
import dev.tutti.planner.unit.Blueprint;
import dev.tutti.planner.unit.Lineage;
import dev.tutti.planner.unit.Signals;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Puts on the board what this agent's units signal and what its peers say, and knows what of that to journal. */
final class Herald {
    private final Installation installation;
    private final Board board;
    private final Map<String, PeerView> heard = new LinkedHashMap<>();

    Herald(Installation installation, Board board, Progress journal) {
        this.installation = installation;
        this.board = board;
        board.known().putAll(journal.known());
        journal.peers().forEach(view -> board.hear(view, any -> false));
    }

    void postConstants(Blueprint target) {
        Map<String, Signal> constants = new LinkedHashMap<>();
        target.constants().forEach((signal, json) -> constants.put(signal, new Signal(target.revision(), json)));
        board.post("constants", constants);
    }

    /** A unit that is on its way out holds those that it waited for, so that they go after it. */
    void post(Installed now, Rules rules, Departures.@Nullable Obstacle obstacle) {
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

    void hear(PeerView view, Supplier<Set<Long>> inUse) {
        Set<Long> revisions = new TreeSet<>();
        Predicate<String> isItsOwn = signal -> {
            if (revisions.isEmpty()) {
                revisions.addAll(inUse.get());
            }
            return revisions.stream()
                    .map(each -> installation.blueprint(each).sourceOf(signal))
                    .anyMatch(source -> source != null && AgentPattern.covers(source, view.peer()));
        };
        if (board.hear(view, isItsOwn)) {
            heard.put(view.instance(), view);
        }
    }

    List<PeerView> drainHeard() {
        List<PeerView> drained = List.copyOf(heard.values());
        heard.clear();
        return drained;
    }

    /** The last known values of the signals that these revisions read. */
    Map<String, String> knownTo(Set<Long> revisions) {
        Map<String, String> known = new LinkedHashMap<>();
        for (long revision : revisions) {
            installation.blueprint(revision).units().values().stream()
                    .flatMap(unit -> unit.steps().stream())
                    .flatMap(step -> step.reads().values().stream())
                    .forEach(read -> known.computeIfAbsent(read.signal(), board.known()::get));
        }
        return known;
    }
}
