package dev.tutti.agent.uplink;

import static java.util.Objects.requireNonNull;

import dev.tutti.agent.platform.Platform;
import dev.tutti.identity.Address;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Settings;
import dev.tutti.planner.facts.FactKind;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.Beacon;
import dev.tutti.protocol.document.Factsheet;
import dev.tutti.protocol.document.Presence;
import dev.tutti.protocol.transport.Message;
import dev.tutti.protocol.trust.Directories;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells the instance's facts to its own operators, and to those of the organisations that are granted them: when they
 * ask, and else only when something has changed markedly.
 */
public final class Factsheets {
    /** Measuring is silent, and drift is told no more often than this. */
    private static final long LOOK_EVERY = Duration.ofMinutes(5).toMillis();

    /** Within so long, a second question gets the same answer, and changes are told together. */
    private static final long MOMENT = 1_000;

    private static final long TOLERABLE_SKEW = Duration.ofMinutes(1).toMillis();
    private static final double MARKED_SHARE = 0.1;

    /** The other organisations for which the broker may hold a sheet, which has to go with their grant. */
    public record Shared(List<String> organisations) {}

    private record Told(Map<String, String> facts, String key, long at, Message message) {}

    private final Uplink uplink;
    private final Platform platform;
    private final Attendance attendance;
    private final String own;
    private final Map<String, Told> told = new HashMap<>();
    /** By organisation, its operators' date less the platform's count of time. */
    private final Map<String, Long> epochs = new HashMap<>();

    private final Set<String> withdrawn = new HashSet<>();
    private @Nullable List<String> shared;
    private Map<String, String> seen = Map.of();
    private Map<String, String> steady = Map.of();
    private Directories directories = Directories.NONE;
    private long lookAt;

    public Factsheets(Uplink uplink, Platform platform, Attendance attendance) {
        this.attendance = attendance;
        this.uplink = uplink;
        this.platform = platform;
        own = uplink.self().address().organisation();
        lookAt = platform.now() + MOMENT;
    }

    public void connected() {
        told.clear();
        withdrawn.clear();
        lookSoon();
    }

    /** The labels or the grants may have changed. */
    public void lookSoon() {
        lookAt = Math.min(lookAt, platform.now() + MOMENT);
    }

    public void hear(String organisation, Beacon beacon) {
        if (!isGranted(organisation) || beacon.date() == 0) {
            return;
        }
        // What was last told by the own clock is told again if that turns out to be wrong.
        boolean firstDate = epochs.put(organisation, beacon.date() - platform.now()) == null;
        boolean misdated =
                firstDate && Math.abs(beacon.date() - platform.clock().millis()) > TOLERABLE_SKEW;
        Told last = told.get(organisation);
        boolean fresh = last != null
                && platform.now() < last.at() + MOMENT
                && last.facts().equals(platform.facts().latest());
        if (beacon.asksFacts() && fresh && !firstDate) {
            uplink.publish(requireNonNull(last).message());
        } else if (beacon.asksFacts() || misdated) {
            tell(organisation, platform.facts().now());
        }
    }

    /** Returns when it next has something to do. */
    public long turn() {
        if (!steady.equals(platform.facts().steady())
                || !directories.equals(uplink.keyring().directories())) {
            lookSoon();
        }
        if (platform.now() >= lookAt) {
            seen = platform.facts().now();
            steady = platform.facts().steady();
            directories = uplink.keyring().directories();
            lookAt = seen.isEmpty() ? Platform.NEVER : platform.now() + LOOK_EVERY;
            for (String organisation : uplink.keyring().fleet().organisations().keySet()) {
                if (!isGranted(organisation)) {
                    withdraw(organisation);
                } else if (isOutdated(organisation)) {
                    tell(organisation, seen);
                }
            }
        }
        return lookAt;
    }

    private boolean isGranted(String organisation) {
        return platform.settings().get().grants(uplink.self().address(), organisation, Settings.Privilege.FACTS);
    }

    private boolean isOutdated(String organisation) {
        Told last = told.get(organisation);
        if (last == null
                || !last.key().equals(keyOf(organisation))
                || !last.facts().keySet().equals(seen.keySet())) {
            return true;
        }
        return seen.keySet().stream()
                .anyMatch(fact -> FactKind.isChanging(fact)
                        ? platform.now() >= last.at() + LOOK_EVERY && hasMoved(fact, last.facts())
                        : !Objects.equals(seen.get(fact), last.facts().get(fact)));
    }

    /** Load by as much as there are cores, and free space by a share of all there is. */
    private boolean hasMoved(String fact, Map<String, String> before) {
        double marked = fact.equals("load")
                ? number(seen, "cores")
                : MARKED_SHARE
                        * number(seen, fact.equals("memory.free") ? "memory.total" : fact.replace(".free", ".size"));
        return Math.abs(number(seen, fact) - number(before, fact)) > marked;
    }

    private static double number(Map<String, String> facts, String name) {
        return Double.parseDouble(facts.getOrDefault(name, "0"));
    }

    private void tell(String organisation, Map<String, String> facts) {
        String key = keyOf(organisation);
        if (key == null || facts.isEmpty() || uplink.connection() == null) {
            return;
        }
        Long epoch = epochs.getOrDefault(organisation, epochs.get(own));
        var sheet = new Factsheet(
                facts,
                epoch == null ? platform.clock().millis() : epoch + platform.now(),
                epoch == null,
                organisation.equals(own) ? attendance.trouble() : "");
        try {
            if (!organisation.equals(own) && !shared().contains(organisation)) {
                keep(Stream.concat(shared().stream(), Stream.of(organisation)).toList());
            }
            Letter letter = uplink.letter(
                    Address.operatorsOf(organisation), Instance.ALL, Topic.Kind.FACTS, Presence.KEY, sheet);
            Message message = uplink.retained(letter);
            withdrawn.remove(organisation);
            told.put(organisation, new Told(facts, key, platform.now(), message));
            uplink.publish(message);
        } catch (IOException | IllegalArgumentException e) {
            platform.log("cannot tell " + organisation + " its facts: " + e.getMessage());
        }
    }

    /** The note stays, so that this is said again on each connection, in case the last one ended too soon. */
    private void withdraw(String organisation) {
        if (uplink.connection() != null && shared().contains(organisation) && withdrawn.add(organisation)) {
            told.remove(organisation);
            var topic = new Topic(
                    Address.operatorsOf(organisation), Instance.ALL, uplink.self(), Topic.Kind.FACTS, Presence.KEY);
            uplink.publish(Message.clearing(topic.toString()));
        }
    }

    private List<String> shared() {
        try {
            shared = shared != null
                    ? shared
                    : Files.exists(file()) ? Json.read(Shared.class, file()).organisations() : List.of();
        } catch (IOException damaged) {
            shared = List.copyOf(uplink.keyring().fleet().organisations().keySet());
        }
        return shared;
    }

    private void keep(List<String> organisations) throws IOException {
        platform.disk().replace(file(), Json.write(new Shared(organisations)));
        shared = organisations;
    }

    private Path file() {
        return platform.state().resolve("facts-shared.json");
    }

    private @Nullable String keyOf(String organisation) {
        return uplink.keyring().keyOf(Address.operatorsOf(organisation));
    }
}
