package dev.tutti.planner.reconcile;

import dev.tutti.planner.unit.Lane;
import dev.tutti.planner.unit.Signals;
import dev.tutti.planner.unit.Unit;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The nodes that this instance does not take part in. They are stopped, dependants first, and nothing else. */
public final class Standby {
    /** Begins the reason of a node whose selector follows. */
    public static final String NO_MATCH = "it does not match ";

    /** Who says so. Where several do, the first gives the reason. */
    public enum Cause {
        SELECTOR,
        BID
    }

    private final Map<Cause, Map<String, String>> reasons = new EnumMap<>(Cause.class);

    Standby() {}

    /** Returns whether this is news. */
    boolean put(Cause cause, Map<String, String> byNode) {
        return !byNode.equals(Objects.requireNonNullElse(reasons.put(cause, Map.copyOf(byNode)), Map.of()));
    }

    /** Why a node of this id stands by for this cause; null if it does not. */
    public @Nullable String reason(Cause cause, String node) {
        return reasons.getOrDefault(cause, Map.of()).get(node);
    }

    /** Null if the unit takes part. A link stands by with either of its ends. */
    @Nullable
    String reasonFor(Unit unit) {
        return reasons.isEmpty()
                ? null
                : reasons.values().stream()
                        .flatMap(byNode -> Stream.concat(Stream.of(unit.nodeId()), unit.ends().stream())
                                .map(byNode::get))
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null);
    }

    /** The next move of a unit that stands by, and is not being stopped or deleted already. */
    static Move decide(Installed now, Unit wanted, Rules rules, String reason) {
        UnitState state = now.state();
        if (state.stage().mayBeRunning()) {
            return rules.board().local(Signals.needed(state.id())).isEmpty()
                    ? Rules.stop(now, now.isUp())
                    : new Move.Wait("its dependants here to stop");
        }
        UnitState resting = state.at(state.stage() == Stage.INITIAL ? Stage.INITIAL : Stage.ASIDE)
                .failing(null)
                .running("");
        if (state.revision() != rules.target().revision()) {
            resting = resting.following(rules.target().revision(), state.proven() && !now.runsAgainAs(wanted))
                    .having(Lane.of(wanted).stillDone(state.done(), Lane.of(now.unit())))
                    .readingOnly(wanted.followed());
        }
        return resting.equals(state) ? new Move.StandBy(reason) : new Move.Become(resting);
    }

    /** What a unit that stands by gives, in place of its own signals once it has stopped. */
    static Map<String, Signal> signalsOf(Installed now) {
        var signal = new Signal(now.state().revision(), "");
        if (!now.state().stage().isEngaged()) {
            return new LinkedHashMap<>(Map.of(Signals.standsBy(now.state().id()), signal));
        }
        Map<String, Signal> signals = now.signals();
        now.unit().awaits().forEach(awaited -> signals.put(Signals.needed(awaited), signal));
        return signals;
    }
}
