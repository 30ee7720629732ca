package dev.tutti.planner.reconcile;

import dev.tutti.planner.unit.Attribute;
import dev.tutti.planner.unit.Blueprint;
import dev.tutti.planner.unit.Signals;
import dev.tutti.planner.unit.Unit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The board as one blueprint's unit sees it.
 *
 * @param freshness how new a signal must be to count
 */
record Sight(Board board, Blueprint blueprint, Freshness freshness) {
    enum Freshness {
        /** For keeping a proven unit running: anything will do, and no peer is waited for. */
        ANY,
        /** For turning back: units here must follow the same blueprint, and no peer is waited for. */
        LOCAL,
        /** For going forward: a peer's unit must also be at or past the revision in which it last changed. */
        CURRENT,
        /** The same for a unit that is already down for the change, which must not stay down if a peer gives it up. */
        COMMITTED;

        boolean waitsForPeers() {
            return this == CURRENT || this == COMMITTED;
        }
    }

    private List<Signal> signals(String key) {
        String peer = blueprint.sourceOf(key);
        long oldest = peer == null ? 0 : oldest(key, peer);
        return peer == null
                ? board.local(key).stream()
                        .filter(signal -> freshness == Freshness.ANY || signal.revision() == blueprint.revision())
                        .toList()
                : board.remote(key, peer).stream()
                        .filter(signal -> signal.revision() >= oldest)
                        .toList();
    }

    private long oldest(String key, String peer) {
        long changed = freshness.waitsForPeers() ? blueprint.lineage().changes().getOrDefault(key, 0L) : 0;
        return changed > 0 && freshness == Freshness.COMMITTED && hasTurnedBack(peer, changed) ? 0 : changed;
    }

    private boolean hasTurnedBack(String peer, long since) {
        List<Signal> turned = board.remote(Signals.TURNED_BACK, peer);
        return !turned.isEmpty()
                && turned.size() == board.viewsOf(peer).size()
                && turned.stream().allMatch(signal -> signal.revision() >= since);
    }

    /** The first of these attributes whose peer is not at work on the revision that changes it, in the user's words. */
    @Nullable
    String waitForOwners(List<Attribute> attributes) {
        for (Attribute attribute : attributes) {
            String peer = blueprint.sourceOf(attribute.signal());
            long changed = peer == null ? 0 : oldest(attribute.signal(), peer);
            if (peer != null
                    && changed > 0
                    && (hasTurnedBack(peer, changed)
                            || board.viewsOf(peer).stream().allMatch(view -> view.revision() < changed))) {
                return "the attribute " + blueprint.describe(attribute);
            }
        }
        return null;
    }

    boolean isUp(String unit) {
        return !signals(Signals.up(unit)).isEmpty();
    }

    /** The first of these units that has to be waited for, in the user's words. */
    @Nullable
    String waitForUnits(List<String> units, Predicate<String> exists) {
        for (String unit : units) {
            boolean counts = freshness.waitsForPeers() || exists.test(unit);
            if (!isUp(unit) && counts) {
                boolean behind = new Sight(board, blueprint, Freshness.ANY).isUp(unit);
                return blueprint.describe(unit) + (behind ? " to be updated" : " to start");
            }
        }
        return null;
    }

    /** The first of these attributes that has to be waited for, in the user's words. */
    @Nullable
    String waitForValues(List<Attribute> attributes, UnitState state) {
        for (Attribute attribute : attributes) {
            String value = freshness.waitsForPeers() ? offered(attribute, state) : valueFor(attribute, state);
            if (value == null) {
                return "the attribute " + blueprint.describe(attribute);
            }
        }
        return null;
    }

    /** JSON of an attribute, from each instance that has it. */
    List<String> offers(Attribute attribute) {
        return signals(attribute.signal()).stream().map(Signal::value).toList();
    }

    /** JSON of an attribute, by the instance that offers it. This one is called nothing. */
    Map<String, String> offersByInstance(Attribute attribute) {
        String peer = blueprint.sourceOf(attribute.signal());
        Map<String, String> offers = new TreeMap<>();
        // Asked for a peer's too, since that is what has the reader woken by a change.
        List<String> all = offers(attribute);
        if (peer == null && !all.isEmpty()) {
            offers.put("", all.get(0));
        }
        for (PeerView view : peer == null ? List.<PeerView>of() : board.viewsOf(peer)) {
            Signal signal = view.signals().get(attribute.signal());
            if (signal != null) {
                offers.put(view.instance(), signal.value());
            }
        }
        return offers;
    }

    /** Among replicas, the value that the unit already has is preferred. */
    @Nullable
    String offered(Attribute attribute, UnitState state) {
        List<String> offers = offers(attribute);
        String read = state.readings().get(attribute.name());
        return offers.isEmpty() ? null : read != null && offers.contains(read) ? read : offers.get(0);
    }

    /** What a step is given: the same as the steps before it, so that a unit is never set up with a mixture. */
    @Nullable
    String valueFor(Attribute attribute, UnitState state) {
        String value = state.readings().get(attribute.name());
        value = value != null ? value : offered(attribute, state);
        return value != null ? value : board.known().get(attribute.signal());
    }

    /** The attributes that the unit has read, and that now have other values. An awaited owner must be up again. */
    Map<Attribute, String> changes(Unit unit, UnitState state) {
        Map<Attribute, String> changes = new LinkedHashMap<>();
        for (Attribute attribute : unit.reads()) {
            String read = state.readings().get(attribute.name());
            String offer = read == null ? null : offered(attribute, state);
            if (offer != null
                    && !offer.equals(read)
                    && (!unit.awaits().contains(attribute.owner()) || isUp(attribute.owner()))) {
                changes.put(attribute, offer);
            }
        }
        return changes;
    }
}
