package dev.tutti.planner.reconcile;

import dev.tutti.planner.unit.Lineage;
import dev.tutti.planner.unit.Signals;
import dev.tutti.planner.unit.Unit;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What holds up the removal of a unit that is no longer wanted. */
final class Departures {
    /**
     * A reason to wait.
     *
     * @param lingering whether it ends only when a moved node's successor has started, which may need new nodes here
     */
    record Obstacle(String reason, boolean lingering) {}

    private final Rules rules;
    private final Board board;
    private final Set<String> wantedNames = new HashSet<>();

    Departures(Rules rules) {
        this.rules = rules;
        this.board = rules.board();
        rules.target().units().values().forEach(unit -> wantedNames.add(Lineage.firstName(unit.nodeId())));
    }

    @Nullable
    Obstacle obstacleFor(Installed now) {
        Unit unit = now.unit();
        String hold = Signals.hold(unit.id());
        Map<String, Collection<Signal>> holds = new LinkedHashMap<>(Map.of("here", board.local(hold)));
        if (!rules.course().turnedBack()) {
            if (rules.missingExecutor() != null) {
                return new Obstacle(Rules.executorFor(rules.missingExecutor()), false);
            }
            for (String end : unit.ends()) {
                String successor = rules.target().lineage().successors().get(end);
                if (successor != null && !board.givenAnywhere(Signals.up(successor))) {
                    return new Obstacle(Lineage.firstName(successor) + " to start on its new agent", true);
                }
            }
            for (String peer : now.blueprint().dependantsOf(unit.id())) {
                List<PeerView> views = presentViews(peer);
                long removal = rules.target().lineage().removals().getOrDefault(peer, 0L);
                boolean unheard = removal > 0
                        && views.isEmpty()
                        && !rules.course().absent().contains(peer);
                if (unheard || views.stream().anyMatch(view -> view.revision() < removal)) {
                    return new Obstacle("its dependants on " + peer + " to be removed", false);
                }
                board.watch(hold);
                holds.put(
                        "on " + peer,
                        views.stream()
                                .map(view -> view.signals().get(hold))
                                .filter(Objects::nonNull)
                                .toList());
            }
        }
        // A replacement waits for this unit to go, and a successor may wait for the replacement.
        boolean replaced = !unit.isLink() && wantedNames.contains(Lineage.firstName(unit.id()));
        Obstacle obstacle = null;
        for (Map.Entry<String, Collection<Signal>> held : holds.entrySet()) {
            for (Signal signal : held.getValue()) {
                String reason = "its dependants " + held.getKey() + " to be removed";
                if (!signal.value().equals(Signal.LINGERING)) {
                    return new Obstacle(reason, false);
                } else if (!replaced) {
                    obstacle = new Obstacle(reason, true);
                }
            }
        }
        return obstacle;
    }

    private List<PeerView> presentViews(String peer) {
        List<String> absent = rules.course().absent();
        return board.viewsOf(peer).stream()
                .filter(view -> !absent.contains(peer) && !absent.contains(view.instance()))
                .toList();
    }
}
