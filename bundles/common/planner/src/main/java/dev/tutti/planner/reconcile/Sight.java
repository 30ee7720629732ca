package dev.tutti.planner.reconcile;

import static java.util.Objects.requireNonNull;

import dev.tutti.planner.unit.Attribute;
import dev.tutti.planner.unit.Blueprint;
import dev.tutti.planner.unit.Signals;
import dev.tutti.planner.unit.Unit;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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

    /** A signal as it counts here. Among replicas, one with the preferred value comes first. */
    private @Nullable Signal signal(String key, @Nullable String preferred) {
        String peer = blueprint.sourceOf(key);
        if (peer == null) {
            return board.local(key).stream()
                    .filter(signal -> freshness == Freshness.ANY || signal.revision() == blueprint.revision())
                    .min(Comparator.comparing(signal -> !signal.value().equals(preferred)))
                    .orElse(null);
        }
        Replicas replicas = board.remote(key, peer);
        long oldest = oldest(key, peer);
        Signal liked = preferred == null ? null : replicas.newest(key, preferred);
        Signal signal = liked != null && liked.revision() >= oldest ? liked : replicas.newest(key);
        return signal != null && signal.revision() >= oldest ? signal : null;
    }

    /** One instance's signal, if it is new enough. */
    @Nullable
    Signal counted(PeerView view, String key) {
        Signal signal = view.signals().get(key);
        return signal != null && signal.revision() >= oldest(key, view.peer()) ? signal : null;
    }

    private long oldest(String key, String peer) {
        long changed = freshness.waitsForPeers() ? blueprint.lineage().changes().getOrDefault(key, 0L) : 0;
        return changed > 0 && freshness == Freshness.COMMITTED && hasTurnedBack(peer, changed) ? 0 : changed;
    }

    private boolean hasTurnedBack(String peer, long since) {
        board.watch(peer);
        return board.remote(Signals.TURNED_BACK, peer).allHaveTurnedBack(since);
    }

    /** The first of these attributes whose peer is not at work on the revision that changes it, in the user's words. */
    @Nullable
    String waitForOwners(List<Attribute> attributes) {
        for (Attribute attribute : attributes) {
            String peer = blueprint.sourceOf(attribute.signal());
            long changed = peer == null ? 0 : oldest(attribute.signal(), peer);
            if (peer != null
                    && changed > 0
                    && (hasTurnedBack(peer, changed) || !board.progressOf(peer).anyHasTakenUp(changed))) {
                return "the attribute " + blueprint.describe(attribute);
            }
        }
        return null;
    }

    boolean isUp(String unit) {
        return signal(Signals.up(unit), null) != null;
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
    String waitForValues(List<Attribute> attributes, Unit unit, UnitState state) {
        for (Attribute attribute : attributes) {
            String value = freshness.waitsForPeers() ? offered(attribute, state) : valueFor(attribute, state);
            String peer = blueprint.sourceOf(attribute.signal());
            boolean lacking = value == null;
            if (peer != null && !peer.equals(farPeerOf(unit)) && unit.gathered().contains(attribute)) {
                // The census can be a moment behind. Of a peer whose instances have all left, the list is just empty.
                lacking = board.progressOf(peer).isDeserted()
                        ? lacking && !unit.onlyGathers(attribute)
                        : lacking
                                || (freshness.waitsForPeers()
                                        && Table.EMPTY.equals(gather(attribute, peer, unit, state)));
            }
            if (lacking) {
                return "the attribute " + blueprint.describe(attribute);
            }
        }
        return null;
    }

    /** JSON of an attribute as one instance offers it, or else as any does. */
    @Nullable
    String offeredBy(String instance, Attribute attribute) {
        String peer = blueprint.sourceOf(attribute.signal());
        PeerView view =
                peer == null ? null : board.remote(attribute.signal(), peer).viewOf(instance);
        Signal signal = view == null ? null : counted(view, attribute.signal());
        signal = signal != null ? signal : signal(attribute.signal(), null);
        return signal == null ? null : signal.value();
    }

    /** Among replicas, the value that the unit already has is preferred. */
    @Nullable
    String offered(Attribute attribute, UnitState state) {
        Signal signal = signal(attribute.signal(), state.readings().get(attribute.name()));
        return signal == null ? null : signal.value();
    }

    /** What a step is given: the same as the steps before it, so that a unit is never set up with a mixture. */
    @Nullable
    String valueFor(Attribute attribute, UnitState state) {
        String value = state.readings().get(attribute.name());
        String offer = value == null || isLive(attribute) ? offered(attribute, state) : null;
        value = offer != null ? offer : value;
        return value != null ? value : board.known().get(attribute.signal());
    }

    /** Whether a feed supplies it. Each step then gets the latest value, and no unit is restarted for a newer one. */
    boolean isLive(Attribute attribute) {
        String peer = blueprint.sourceOf(attribute.signal());
        return peer == null
                ? blueprint.isFed(attribute)
                : board.remote(attribute.signal(), peer).newest(Signals.live(attribute)) != null;
    }

    /** The attributes that the unit has read, and that now have other values. An awaited owner must be up again. */
    Map<Attribute, String> changes(Unit unit, UnitState state) {
        Map<Attribute, String> changes = new LinkedHashMap<>();
        for (Attribute attribute : unit.reads()) {
            String read = state.readings().get(attribute.name());
            String offer = read == null ? null : offered(attribute, state);
            if (offer != null
                    && !offer.equals(read)
                    && (!blueprint.descriptions().containsKey(attribute)
                            || Likeness.differsFor(unit, attribute, requireNonNull(read), offer))
                    && !isLive(attribute)
                    && !isByInstance(attribute, unit)
                    && (!unit.awaits().contains(attribute.owner()) || isUp(attribute.owner()))) {
                changes.put(attribute, offer);
            }
        }
        return changes;
    }

    /** The agent at a link's far end, if the link is told of instances and they are another agent's. */
    @Nullable
    String farPeerOf(Unit unit) {
        String farEnd = unit.farEnd();
        return farEnd == null ? null : blueprint.sourceOf(Signals.up(farEnd));
    }

    private boolean isByInstance(Attribute attribute, Unit unit) {
        String peer = blueprint.sourceOf(attribute.signal());
        return peer != null && (peer.equals(farPeerOf(unit)) || unit.onlyGathers(attribute));
    }

    /** The {@link Table} that a step is given; null if the attribute is this agent's, or the link's roll has it. */
    @Nullable
    String tableFor(Attribute attribute, Unit unit, UnitState state) {
        String peer = blueprint.sourceOf(attribute.signal());
        String read = state.readings().get(Table.nameOf(attribute));
        return peer == null || peer.equals(farPeerOf(unit))
                ? null
                : read != null ? read : gather(attribute, peer, unit, state);
    }

    /** The tables that the unit has read, and that are now different. */
    Map<Attribute, String> changedTables(Unit unit, UnitState state) {
        Map<Attribute, String> changes = new LinkedHashMap<>();
        for (Attribute attribute : unit.gathered()) {
            String peer = blueprint.sourceOf(attribute.signal());
            String read = state.readings().get(Table.nameOf(attribute));
            String table = peer == null || read == null ? null : gather(attribute, peer, unit, state);
            if (table != null && !table.equals(read)) {
                changes.put(attribute, table);
            }
        }
        return changes;
    }

    /** An instance that restarts has not left, so it keeps the value that it had until it has another. */
    private String gather(Attribute attribute, String peer, Unit unit, UnitState state) {
        String read = state.readings().getOrDefault(Table.nameOf(attribute), Table.EMPTY);
        String proof = unit.awaits().contains(attribute.owner()) ? Signals.up(attribute.owner()) : attribute.signal();
        Census census = board.census(
                peer, List.of(attribute.signal(), proof, Signals.standsBy(attribute.owner()), Signals.live(attribute)));
        return census.once(List.of(attribute.signal(), proof, read), () -> {
            Map<String, String> before = Table.read(read);
            Map<String, String> rows = new LinkedHashMap<>();
            census.views().forEach((instance, view) -> {
                Signal offer =
                        view.signals().containsKey(proof) ? view.signals().get(attribute.signal()) : null;
                if (!view.standsBy(attribute.owner())) {
                    rows.computeIfAbsent(
                            instance,
                            any -> offer == null
                                            || (before.containsKey(instance)
                                                    && view.signals().containsKey(Signals.live(attribute)))
                                    ? before.get(instance)
                                    : offer.value());
                }
            });
            return rows.equals(before) ? read : Table.write(rows);
        });
    }
}
