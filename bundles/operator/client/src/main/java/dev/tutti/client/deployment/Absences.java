package dev.tutti.client.deployment;

import dev.tutti.client.session.Roster;
import dev.tutti.identity.Address;
import dev.tutti.identity.Instance;
import dev.tutti.planner.unit.Signals;
import dev.tutti.protocol.Stamp;
import dev.tutti.protocol.document.Report;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the instances that silence has retired. An operator is not there to hear heartbeats, and so takes the word of
 * peers. For an agent that has none, it notes when it first saw each instance offline.
 */
public final class Absences {
    /** Seconds that an agent may need to reconnect once the broker is back. */
    private static final long RECONNECTING = 35;

    /** The will of one connection, and when it was first seen. */
    public record Sighting(Stamp will, long epochSecond) {}

    /** By instance. */
    public record Sightings(Map<String, Sighting> offline) {}

    private final Roster roster;
    private final Disk disk;
    private final Path file;
    private @Nullable Sightings sightings;

    Absences(Roster roster, Disk disk, Path folder) {
        this.roster = roster;
        this.disk = disk;
        file = folder.resolve("offline.json");
    }

    Set<Instance> among(Map<Instance, Account> accounts, Instant now) {
        Map<Address, Long> patience = new HashMap<>();
        Map<String, String> testimony = new HashMap<>();
        accounts.forEach((instance, account) -> {
            patience.merge(instance.address(), patienceOf(account), Math::max);
            if (roster.isOnline(instance)) {
                account.absences()
                        .forEach((absent, how) ->
                                testimony.merge(absent, how, (one, other) -> one.equals(Report.SILENT) ? one : other));
            }
        });
        Set<Instance> candidates = new HashSet<>(accounts.keySet());
        patience.keySet().forEach(agent -> candidates.addAll(roster.instancesOf(agent)));
        Set<Instance> gone = new HashSet<>();
        Map<String, Sighting> offline = new TreeMap<>();
        for (Instance instance : candidates) {
            Account own = accounts.get(instance);
            long seconds = own != null ? patienceOf(own) : patience.getOrDefault(instance.address(), 0L);
            Stamp will = seconds == 0 ? null : roster.willOf(instance);
            String said = seconds == 0 ? "" : testimony.getOrDefault(instance.toString(), "");
            boolean overdue = false;
            if (will != null) {
                Sighting first = sightings().offline().get(instance.toString());
                first = first != null && first.will().equals(will) ? first : new Sighting(will, now.getEpochSecond());
                offline.put(instance.toString(), first);
                overdue = !said.isEmpty() || now.getEpochSecond() - first.epochSecond() >= seconds + RECONNECTING;
            }
            if (overdue || said.equals(Report.SILENT)) {
                gone.add(instance);
            }
        }
        keep(new Sightings(offline));
        return gone;
    }

    private static long patienceOf(Account account) {
        return Report.secondsIn(account.note(Signals.RETIRE_AFTER));
    }

    private Sightings sightings() {
        if (sightings == null) {
            try {
                sightings = Json.read(Sightings.class, file);
            } catch (IOException missingOrDamaged) {
                sightings = new Sightings(Map.of());
            }
        }
        return sightings;
    }

    private void keep(Sightings next) {
        if (!next.equals(sightings())) {
            sightings = next;
            try {
                Files.createDirectories(file.resolveSibling(""));
                disk.replace(file, Json.write(next));
            } catch (IOException e) {
                // The instances are then counted for longer, which is no reason to withhold a status.
            }
        }
    }
}
