package dev.tutti.agent.placement;

import dev.tutti.agent.platform.Platform;
import dev.tutti.agent.uplink.Uplink;
import dev.tutti.identity.DeploymentId;
import dev.tutti.planner.bid.Agenda;
import dev.tutti.planner.bid.Lot;
import dev.tutti.planner.bid.Party;
import dev.tutti.planner.bid.Quota;
import dev.tutti.planner.bid.Stake;
import dev.tutti.planner.unit.Blueprint;
import dev.tutti.protocol.Letter;
import dev.tutti.storage.Digests;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The auctions of one deployment. What a turn has decided is on disk before it is sent, or anything runs for it. */
public final class Stalls {
    private static final long RETRY_AFTER = 2_000;

    /** By the key of their lots. */
    public record Stakes(Map<String, Stake> byLot) {}

    private final Lots lots;
    private final Platform platform;
    private final Uplink uplink;
    private final DeploymentId id;
    private final Path file;
    private final Map<String, Stall> byKey = new TreeMap<>();
    private Map<String, Stake> saved = Map.of();
    private String birth = "";
    private boolean mute;

    Stalls(Lots lots, Uplink uplink, DeploymentId id, Path file) {
        this.lots = lots;
        this.uplink = uplink;
        this.id = id;
        this.file = file;
        platform = lots.platform();
        try {
            saved = Files.exists(file) ? Json.read(Stakes.class, file).byLot() : saved;
        } catch (IOException e) {
            platform.log(e.getMessage() + "; what runs is kept until the coordinator has been heard");
        }
    }

    /** It outlasts updates but no undeploy, and tells the broker no name. */
    private static String keyOf(Lot lot, String birth) {
        return Digests.of(birth + " " + lot.name()).substring(0, 12);
    }

    /** {@code rank} is that with which its counts stand against those of other instances. */
    void revise(Blueprint target, long rank) {
        birth = target.lineage().birth();
        Map<String, Lot> counted = new TreeMap<>();
        target.lots().stream().filter(Lot::isCounted).forEach(lot -> counted.put(keyOf(lot, birth), lot));
        byKey.forEach((key, stall) -> {
            if (!counted.containsKey(key) && stall.auction().hasPublished()) {
                stall.wire().withdrawAward();
            }
        });
        byKey.keySet().retainAll(counted.keySet());
        counted.forEach((key, lot) -> {
            var quota = new Quota(
                    rank, lot.count(), 1_000 * Math.max(0, Math.min(target.retireAfter(), Integer.MAX_VALUE)));
            Stall stall = byKey.get(key);
            if (stall != null) {
                stall.revise(lot, quota);
            } else {
                open(key, lot, quota);
            }
        });
    }

    /** One that runs the nodes already, as before their group had a count, goes on until others hold them. */
    private void open(String key, Lot lot, Quota quota) {
        Stake stake = saved.get(key);
        if (stake == null) {
            boolean incumbent = lots.hasBegunOn(lot) && lots.reserve(lot) == null;
            stake = incumbent ? new Stake(Stake.Role.HOLDING, null, null) : Stake.NONE;
        }
        var stall = new Stall(lots, new Wire(uplink, id, key), lot, quota, stake);
        byKey.put(key, stall);
        if (uplink.connection() != null) {
            join(stall);
        }
    }

    private void join(Stall stall) {
        stall.auction().connected(platform.now());
        stall.wire().fetchAwards();
    }

    void connected() {
        byKey.values().forEach(stall -> stall.auction().connected(platform.now()));
    }

    void hear(Letter letter) throws IOException {
        Stall stall = byKey.get(Wire.lotOf(letter.topic()));
        if (stall != null) {
            var from = new Party(letter.topic().from().name(), letter.signer().key());
            stall.auction().hear(from, stall.wire().read(letter), platform.now());
        }
    }

    List<Lot> all() {
        return byKey.values().stream().map(Stall::lot).toList();
    }

    /** In the lot of this name in a revision, be that one's nodes the same or not. */
    Stake stakeIn(Lot lot, Blueprint revision) {
        Stall stall = byKey.get(keyOf(lot, revision.lineage().birth()));
        return stall == null ? Stake.NONE : stall.auction().stake();
    }

    /** As it is on disk, or would be found to be after a crash. */
    Stake safeStakeIn(Lot lot) {
        Stake stake = saved.get(keyOf(lot, birth));
        return stake != null
                ? stake
                : mute && lots.hasBegunOn(lot) ? new Stake(Stake.Role.HOLDING, null, null) : Stake.NONE;
    }

    /** Returns when it next has something to do. */
    long turn(long now) {
        Map<Stall, Agenda> agendas = new LinkedHashMap<>();
        Map<String, Stake> stakes = new TreeMap<>();
        byKey.forEach((key, stall) -> {
            if (mute || uplink.connection() == null || uplink.keyring().isRevoked()) {
                stall.auction().disconnected();
            }
            agendas.put(stall, stall.auction().turn(now));
            // The many that a selector leaves out write nothing.
            if (stall.matches() || saved.containsKey(key)) {
                stakes.put(key, stall.auction().stake());
            }
        });
        try {
            save(stakes);
        } catch (IOException e) {
            mute = true;
            return now + RETRY_AFTER;
        }
        if (mute) {
            mute = false;
            byKey.values().forEach(this::join);
            return now;
        }
        agendas.forEach((stall, agenda) -> {
            agenda.posts().forEach(stall.wire()::send);
            if (agenda.withdraws()) {
                stall.wire().withdrawAward();
            }
        });
        return agendas.values().stream().mapToLong(Agenda::next).min().orElse(Platform.NEVER);
    }

    private void save(Map<String, Stake> stakes) throws IOException {
        if (!stakes.equals(saved)) {
            platform.disk().replace(file, Json.write(new Stakes(stakes)));
            saved = stakes;
        }
    }

    /** The file is there for as long as the deployment may have anything to give back. */
    void leaveMark() throws IOException {
        if (Files.notExists(file)) {
            platform.disk().replace(file, Json.write(new Stakes(saved)));
        }
    }
}
