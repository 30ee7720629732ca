package dev.tutti.agent.placement;

import dev.tutti.agent.platform.Platform;
import dev.tutti.agent.uplink.Uplink;
import dev.tutti.identity.DeploymentId;
import dev.tutti.planner.bid.Award;
import dev.tutti.planner.bid.Lot;
import dev.tutti.planner.bid.Needs;
import dev.tutti.planner.bid.Party;
import dev.tutti.planner.bid.Quote;
import dev.tutti.planner.bid.Reservations.Share;
import dev.tutti.planner.bid.Showing;
import dev.tutti.planner.bid.Stake;
import dev.tutti.planner.reconcile.Course;
import dev.tutti.planner.reconcile.Reconciler;
import dev.tutti.planner.reconcile.Standby;
import dev.tutti.planner.unit.Blueprint;
import dev.tutti.planner.unit.ConditionalGroup;
import dev.tutti.planner.unit.Lineage;
import dev.tutti.protocol.Letter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which of one deployment's lots run on this instance, and keeps their capacity reserved. */
public final class Lots {
    /** In the deployment's folder. */
    public static final String FILE = "stakes.json";

    /** Capacity that comes free wakes nobody. */
    public static final long LOOK_AGAIN_AFTER = 5_000;

    private final Platform platform;
    private final Uplink uplink;
    private final Reconciler reconciler;
    private final Path file;
    private final Capacity capacity;
    private final Sounding sounding;
    private final Stalls stalls;
    private final Lodging lodging = new Lodging(this);
    private Blueprint target = new Blueprint(0, Lineage.of("", Map.of()));
    private long rank;
    private boolean prepares;

    public Lots(Platform platform, Uplink uplink, DeploymentId id, Path folder, Reconciler reconciler) {
        this.platform = platform;
        this.uplink = uplink;
        this.reconciler = reconciler;
        file = folder.resolve(FILE);
        capacity = new Capacity(platform, id.toString());
        sounding = new Sounding(platform, uplink, id, reconciler);
        stalls = new Stalls(this, uplink, id, file);
    }

    public void connected() {
        stalls.connected();
    }

    public void hear(Letter letter) throws IOException {
        if (letter.topic().from().address().equals(uplink.self().address())) {
            stalls.hear(letter);
        } else {
            sounding.hear(letter);
        }
    }

    /**
     * Reserves what would run here of a revision that has not been taken up. That lasts for as long as this is asked
     * before each turn. Returns the refusal, or null.
     */
    public @Nullable Quote prepare(Blueprint next, Predicate<ConditionalGroup> matches) {
        prepares = true;
        return reserve(next.lots().stream()
                .filter(lot -> !lot.isCounted() || stalls.stakeIn(lot, next).needsCapacity())
                .filter(lot -> lot.groups().stream().allMatch(matches))
                .toList());
    }

    /**
     * Call after the selectors are judged, and before the reconciler advances. Returns when it has more to do.
     *
     * @param standing the rank with which the revision's counts stand against those of others
     */
    public long turn(Blueprint wanted, long standing, long now) {
        if (wanted.revision() != target.revision() || standing != rank) {
            target = wanted;
            rank = standing;
            lodging.revise(target.lots());
            stalls.revise(target, rank);
        }
        long due = Math.min(lodging.turn(now), stalls.turn(now));
        Map<String, String> reasons = new HashMap<>();
        stakes().forEach((lot, stake) -> {
            String reason = showing(lot, stake).reason();
            if (!stake.holds()) {
                lot.nodes().forEach(node -> reasons.put(node, reason));
            }
        });
        reconciler.standBy(Standby.Cause.BID, reasons);
        try {
            giveBack();
        } catch (IOException e) {
            due = Math.min(due, now + LOOK_AGAIN_AFTER);
        }
        prepares = false;
        return Math.min(due, sounding.turn(now));
    }

    /** Those that it goes by. */
    public Map<Lot, Stake> stakes() {
        Map<Lot, Stake> stakes = new LinkedHashMap<>();
        lodging.all().forEach(lot -> stakes.put(lot, lodging.stakeIn(lot)));
        stalls.all().forEach(lot -> stakes.put(lot, stalls.safeStakeIn(lot)));
        return stakes;
    }

    /** Whether it may be about to win a seat, also one that the coordinator has yet to announce. */
    public boolean isBidding() {
        return stalls.all().stream().anyMatch(lot -> {
            Stake stake = stalls.safeStakeIn(lot);
            Showing.Part part = showing(lot, stake).part();
            Award award = stake.award();
            return part == Showing.Part.BIDS
                    || (part == Showing.Part.SPARE
                            && award != null
                            && award.quota().count() < lot.count());
        });
    }

    public Showing showing(Lot lot, Stake stake) {
        return Showing.of(lot, target.lineage().birth(), stake, matches(lot), self());
    }

    /** While an update is under way, the revision before may still run, or be gone back to. */
    private void giveBack() throws IOException {
        Course course = reconciler.course();
        Share needed = shareOf(inUse().toList());
        if (!needed.equals(capacity.share())) {
            Share stopping = shareOf(stalls.all().stream()
                    .filter(lot -> !stalls.stakeIn(lot, target).needsCapacity() && isRunning(lot))
                    .toList());
            boolean atRest = course.good() == course.target()
                    || (course.good() == 0 && !target.units().isEmpty());
            stalls.leaveMark();
            capacity.set(atRest && !prepares ? needed.plus(stopping) : needed.atLeast(capacity.share()));
        }
        if (target.lots().isEmpty() && capacity.share().equals(Share.NONE) && Files.exists(file)) {
            platform.disk().delete(file);
        }
    }

    private Stream<Lot> inUse() {
        return Stream.concat(
                lodging.all().stream().filter(lot -> lodging.stakeIn(lot).holds()),
                stalls.all().stream().filter(lot -> stalls.stakeIn(lot, target).needsCapacity()));
    }

    private static Share shareOf(List<Lot> lots) {
        return lots.stream()
                .map(lot -> new Share(lot.needs().amounts(), lot.isCounted() ? 1 : 0))
                .reduce(Share.NONE, Share::plus);
    }

    /** Beside those that are in use. Returns the refusal, or null. */
    @Nullable
    Quote reserve(Lot lot) {
        return reserve(Stream.concat(inUse(), Stream.of(lot)).distinct().toList());
    }

    private @Nullable Quote reserve(List<Lot> together) {
        try {
            if (!together.isEmpty()) {
                stalls.leaveMark();
                Needs needs = together.stream().map(Lot::needs).reduce(Needs.NONE, Needs::plus);
                return capacity.reserve(needs, shareOf(together).placements());
            }
            return null;
        } catch (IOException e) {
            return new Quote(0, "too little disk", "it cannot write down a reservation");
        }
    }

    boolean matches(Lot lot) {
        return lot.nodes().stream().anyMatch(node -> reconciler.standby().reason(Standby.Cause.SELECTOR, node) == null);
    }

    /** One that differs by instance, and without which its nodes would wait here for good. */
    @Nullable
    String inputLackedBy(Lot lot) {
        return target.openInputs().isEmpty()
                ? null
                : target.units().values().stream()
                        .filter(unit -> lot.nodes().contains(unit.nodeId()))
                        .flatMap(unit -> unit.openInputs().stream())
                        .filter(target.openInputs()::contains)
                        .findFirst()
                        .orElse(null);
    }

    /** Also if it is an earlier revision's nodes of its group that run. */
    boolean isRunning(Lot lot) {
        return lot.isCounted() ? reconciler.hasJoined(lot.groups().get(0)) : hasBegunOn(lot);
    }

    boolean hasBegunOn(Lot lot) {
        return reconciler.hasJoined(new ConditionalGroup("", "", 0, lot.nodes()));
    }

    @Nullable
    Long roundTripTo(String peer) {
        return sounding.roundTripTo(peer);
    }

    Party self() {
        return new Party(uplink.self().name(), uplink.keyring().identity().key());
    }

    Capacity capacity() {
        return capacity;
    }

    Platform platform() {
        return platform;
    }
}
