package dev.tutti.planner.reconcile;

import dev.tutti.planner.unit.Blueprint;
import dev.tutti.planner.unit.Lineage;
import dev.tutti.planner.unit.Signals;
import dev.tutti.planner.unit.Unit;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What holds up the removal of a unit that is no longer wanted. */
final class Departures {
    /**
     * A reason to wait.
     *
     * @param lingering whether it ends only once something has started, which may need new nodes here
     */
    record Obstacle(String reason, boolean lingering) {
        /** The unit stays, and waits for nothing. */
        static final Obstacle FOR_GOOD = new Obstacle("", true);
    }

    static final String FOR_SUCCESSOR = " to start on its new agent";

    private final Rules rules;
    private final Board board;
    private final Blueprint head;
    private final Set<String> absent;
    private final Map<String, Unit> wantedNodes = new HashMap<>();

    Departures(Rules rules, Blueprint head) {
        this.head = head;
        this.rules = rules;
        this.board = rules.board();
        absent = new HashSet<>(rules.course().absent());
        rules.target().units().values().stream()
                .filter(unit -> !unit.isLink())
                .forEach(node -> wantedNodes.put(Lineage.firstName(node.id()), node));
    }

    static String forDependants(String where) {
        return "its dependants " + where + " to be removed";
    }

    @Nullable
    Obstacle obstacleFor(Installed now) {
        Unit unit = now.unit();
        String hold = Signals.hold(unit.id());
        Map<String, Collection<Signal>> holds = new LinkedHashMap<>(Map.of("here", board.local(hold)));
        Unit replacement = unit.isLink() ? null : wantedNodes.get(Lineage.firstName(unit.id()));
        if (rules.course().turnedBack() && now.isSpared(rules.course(), head)) {
            return Obstacle.FOR_GOOD;
        } else if (!rules.course().turnedBack()) {
            Obstacle unready = whatIsToFollow(now, replacement);
            if (unready != null) {
                return unready;
            }
            for (String peer : now.blueprint().dependantsOf(unit.id())) {
                if (absent.contains(peer)) {
                    continue;
                }
                Replicas replicas = board.progressOf(peer);
                PeerView hindmost = replicas.hindmost(absent);
                long removal = rules.target().lineage().removals().getOrDefault(peer, 0L);
                if (hindmost == null ? removal > 0 && !replicas.isDeserted() : hindmost.revision() < removal) {
                    return new Obstacle(forDependants("on " + peer), false);
                }
                holds.put(
                        "on " + peer,
                        Stream.ofNullable(board.remote(hold, peer).least(hold, absent))
                                .toList());
            }
        }
        // A replacement waits for this unit to go, and a successor may wait for the replacement.

        Obstacle obstacle = null;
        for (Map.Entry<String, Collection<Signal>> held : holds.entrySet()) {
            for (Signal signal : held.getValue()) {
                String reason = forDependants(held.getKey());
                if (!signal.value().equals(Signal.LINGERING)) {
                    return new Obstacle(reason, false);
                } else if (replacement == null) {
                    obstacle = rules.course().turnedBack() ? Obstacle.FOR_GOOD : new Obstacle(reason, true);
                }
            }
        }
        return obstacle;
    }

    /** Nothing is removed while what takes its place could not start. */
    private @Nullable Obstacle whatIsToFollow(Installed now, @Nullable Unit replacement) {
        Lineage lineage = rules.target().lineage();
        if (rules.missingExecutor() != null && (replacement == null || !replacement.isPlugin())) {
            return new Obstacle(Rules.executorFor(rules.missingExecutor()), false);
        }
        for (String end : now.unit().ends()) {
            String successor = lineage.successors().get(end);
            if (successor != null
                    && !board.givenAnywhere(
                            Signals.up(successor), lineage.changes().getOrDefault(Signals.up(successor), 0L))) {
                return new Obstacle(Lineage.firstName(successor) + FOR_SUCCESSOR, true);
            }
        }
        // If it needs something that is leaving too, that waits for it, and it cannot wait in turn.
        List<String> needs = now.unit().awaits();
        if (replacement != null
                && now.state().stage().mayBeRunning()
                && new HashSet<>(replacement.awaits()).containsAll(needs)) {
            String reason = new Sight(board, rules.target(), Sight.Freshness.CURRENT).waitForUnits(needs, any -> true);
            return reason == null ? null : new Obstacle(reason, true);
        }
        return null;
    }
}
