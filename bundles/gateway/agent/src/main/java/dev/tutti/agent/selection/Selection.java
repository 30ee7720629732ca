package dev.tutti.agent.selection;

import dev.tutti.agent.platform.Facts;
import dev.tutti.agent.platform.Platform;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Settings;
import dev.tutti.planner.facts.FactKind;
import dev.tutti.planner.facts.Filter;
import dev.tutti.planner.reconcile.Reconciler;
import dev.tutti.planner.reconcile.Standby;
import dev.tutti.planner.unit.Blueprint;
import dev.tutti.planner.unit.ConditionalGroup;
import dev.tutti.planner.unit.Unit;
import dev.tutti.protocol.document.Head;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Judges one deployment's selectors on this instance. A fact that changes by itself, or is not known just now, counts
 * against joining and never for leaving. One of the hardware counts for leaving only when the selector changes.
 */
public final class Selection {
    /** While it waits only for load or free space. Otherwise facts are measured rarely. */
    private static final long MEASURE_EVERY = 30_000;

    private final Platform platform;
    private final Instance self;
    private final String owner;
    private final Reconciler reconciler;
    private final Map<String, Optional<Filter>> filters = new HashMap<>();
    private Set<String> joined = Set.of();
    private List<Object> basis = List.of();
    private long measuredFor;
    private long measureAt = Platform.NEVER;

    private String declined = "";

    public Selection(Platform platform, Instance self, String owner, Reconciler reconciler) {
        this.platform = platform;
        this.self = self;
        this.owner = owner;
        this.reconciler = reconciler;
    }

    /**
     * Whether to leave a newer revision unfetched, since nothing runs here and nothing of it would.
     *
     * @param blueprint null unless its subgraph has been read
     */
    public boolean declines(Head head, @Nullable Blueprint blueprint) {
        List<String> selectors =
                blueprint != null ? blueprint.selectors() : isBelieved() ? head.selectors() : List.of();
        declined = "";
        if (!selectors.isEmpty() && head.subgraph() != null && reconciler.isDormant()) {
            measureFor(head.revision().rank());
            if (selectors.stream().noneMatch(selector -> matches(selector, false, FactKind::isChanging))) {
                declined = Standby.NO_MATCH + String.join(" or ", selectors);
            }
        }
        return !declined.isEmpty();
    }

    /** No approval covers a head's selectors, so with them an owner could ask any question about the facts. */
    private boolean isBelieved() {
        Settings settings = platform.settings().get();
        return settings.grants(self.address(), owner, Settings.Privilege.FACTS)
                || settings.termsOf(owner).delegated();
    }

    /** Why the newest revision has been declined, or nothing. */
    public String declined() {
        return declined;
    }

    /** Tells the reconciler which of the target's nodes stand by. Call it before each of its turns. */
    public void judge(Blueprint target) {
        if (target.conditionalGroups().isEmpty()
                && declined.isEmpty()
                && basis.isEmpty()
                && measureAt == Platform.NEVER) {
            return;
        }
        measureFor(target.revision());
        List<Object> current = List.of(target, platform.facts().latest(), declined);
        if (!current.equals(basis)) {
            basis = current;
            reconciler.standBy(Standby.Cause.SELECTOR, reasonsIn(target));
        }
    }

    private Map<String, String> reasonsIn(Blueprint target) {
        Map<String, String> reasons = new HashMap<>();
        Set<String> staying = new HashSet<>();
        if (!declined.isEmpty()) {
            // What it has is outdated, so it stays stopped though its own selector may match.
            target.units().keySet().forEach(id -> reasons.put(id, declined));
        } else {
            for (ConditionalGroup group : target.conditionalGroups()) {
                if (takesIn(group)) {
                    staying.add(group.name());
                } else {
                    group.nodes().forEach(id -> reasons.putIfAbsent(id, Standby.NO_MATCH + group.selector()));
                }
            }
        }
        joined = staying;
        return reasons;
    }

    /** Whether this instance takes part in a group, which may be one of a revision that it has not taken up. */
    public boolean takesIn(ConditionalGroup group) {
        return group.selector().isEmpty()
                || matches(
                        group.selector(),
                        joined.contains(group.name()) || reconciler.hasJoined(group),
                        reconciler.hasJoinedAsItIs(group) ? FactKind::isHardware : FactKind::isChanging);
    }

    /** Which units of a revision that is not taken up yet would not stand by. */
    public Predicate<Unit> takesPartIn(Blueprint next) {
        Set<String> aside = new HashSet<>();
        next.conditionalGroups().stream()
                .filter(group -> !takesIn(group))
                .forEach(group -> aside.addAll(group.nodes()));
        return unit -> !aside.contains(unit.nodeId()) && unit.ends().stream().noneMatch(aside::contains);
    }

    /** When to look again. */
    public long nextDue() {
        return measureAt;
    }

    private void measureFor(long revision) {
        if (revision > measuredFor || platform.now() >= measureAt) {
            measuredFor = Math.max(measuredFor, revision);
            measureAt = Platform.NEVER;
            basis = List.of(revision);
            filters.clear();
            platform.facts().now();
        }
    }

    /** A selector that cannot be read, which no operator's tool sends, matches nothing. */
    private boolean matches(String selector, boolean hasJoined, Predicate<String> forgiven) {
        Facts known = platform.facts();
        Map<String, String> facts = new HashMap<>(known.latest());
        facts.put(Filter.NAME, self.address().toString());
        facts.put(Filter.INSTANCE, self.name());
        facts.put(Filter.ONLINE, "true");
        Filter filter = filters.computeIfAbsent(selector, Selection::read).orElse(null);
        if (filter == null
                || !filter.holds(
                        facts, fact -> forgiven.test(fact) || known.isUntold(fact) || known.isUnread(fact), true)) {
            return false;
        } else if (hasJoined || filter.holds(facts, known::isUntold, false)) {
            return true;
        } else if (filter.holds(facts, FactKind::isChanging, true)) {
            measureAt = Math.min(measureAt, platform.now() + MEASURE_EVERY);
        }
        return false;
    }

    private static Optional<Filter> read(String selector) {
        try {
            return Optional.of(Filter.parse(selector));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }
}
