package dev.tutti.client.enrolment;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.identity.Keys;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * All that an organisation's admins know. Each fact has an entry of its own, none is ever removed, and the later of two
 * wins. So two admins' copies merge in any order, and no revocation is lost to a renewal.
 */
final class Register {
    static final Kind<Member> MEMBERS = new Kind<>("member ", Member.class);
    static final Kind<Departure> DEPARTURES = new Kind<>("departure ", Departure.class);
    static final Kind<Epoch> EPOCHS = new Kind<>("epoch ", Epoch.class);
    static final Kind<Secret> SECRETS = new Kind<>("secret ", Secret.class);
    static final Kind<Kept> KEPT = new Kind<>("kept ", Kept.class);
    static final Kind<Allowance> BOOTSTRAPS = new Kind<>("bootstrap ", Allowance.class);
    static final Kind<Mention> USES = new Kind<>("use ", Mention.class);
    static final Kind<Mention> CLAIMS = new Kind<>("claim ", Mention.class);
    static final Kind<Mention> DECLINED = new Kind<>("declined ", Mention.class);

    private static final int SHARDS = 32;

    record Kind<T extends Record>(String prefix, Class<T> type) {}

    /** A signing key is no longer a member's, by its id. */
    public record Departure(String how) {}

    /** The key that an address shares, by the address's name, a space and the key's id. */
    public record Epoch(int number, Keys keys) {}

    /**
     * By its holder, a space and its name.
     *
     * @param base64 null once it has been removed
     */
    public record Secret(long version, @Nullable String base64) {}

    /** See {@link Directory#kept}. */
    public record Kept(String digest) {}

    /** A bootstrap identity, by its key's id, and how many gateways it may enrol. It is no member: nothing renews it. */
    public record Allowance(Member holder, int uses) {}

    /**
     * What has become of an application, by its key's id. Uses are entries and no counter, so that they merge.
     *
     * @param bootstrap the id of the key that it has applied with
     * @param instance the name that it has asked for or been given, in full; or nothing
     */
    public record Mention(String bootstrap, String instance) {}

    /** One fact, as JSON. */
    public record Entry(long version, String json) {
        private static final Comparator<Entry> ORDER =
                Comparator.comparingLong(Entry::version).thenComparing(Entry::json);
    }

    /** An entry that has been put here, rather than merged. */
    record Change(Kind<?> kind, String name, Record value, boolean isNew) {}

    /** The whole, or a shard of it. */
    public record Entries(Map<String, Entry> entries) {}

    private final TreeMap<String, Entry> entries = new TreeMap<>();
    private final Map<String, Record> parsed = new HashMap<>();
    private final List<Change> changes = new ArrayList<>();
    private long clock;

    /** Is higher after every change, here or in a copy that has been merged. */
    long clock() {
        return clock;
    }

    long nextVersion() {
        return Math.max(clock + 1, System.currentTimeMillis());
    }

    void merge(Entries other) {
        other.entries().forEach((name, entry) -> {
            if (!entry.equals(entries.put(name, max(entries.get(name), entry)))) {
                parsed.remove(name);
            }
            clock = Math.max(clock, entry.version());
        });
    }

    private static Entry max(@Nullable Entry known, Entry other) {
        return known != null && Entry.ORDER.compare(known, other) >= 0 ? known : other;
    }

    /** Makes changes that others have decided on, and that so are no acts of this admin's. */
    void catchingUp(Runnable change) {
        int before = changes.size();
        change.run();
        changes.subList(before, changes.size()).clear();
    }

    /** Those since the last call. */
    List<Change> drainChanges() {
        List<Change> drained = List.copyOf(changes);
        changes.clear();
        return drained;
    }

    <T extends Record> void put(Kind<T> kind, String name, T value) {
        changes.add(new Change(kind, name, value, !has(kind, name)));
        merge(new Entries(
                Map.of(kind.prefix() + name, new Entry(nextVersion(), new String(Json.write(value), UTF_8)))));
    }

    /** For what is known at second hand: it gives way to any entry that this copy has not seen. */
    <T extends Record> void amend(Kind<T> kind, String name, T value) {
        Entry known = entries.get(kind.prefix() + name);
        var next = new Entry(known == null ? 1 : known.version() + 1, new String(Json.write(value), UTF_8));
        merge(new Entries(Map.of(kind.prefix() + name, next)));
    }

    boolean has(Kind<?> kind, String name) {
        return entries.containsKey(kind.prefix() + name);
    }

    /** Those whose names begin with something, by the rest of their names. */
    <T extends Record> SortedMap<String, T> all(Kind<T> kind, String beginning) {
        String prefix = kind.prefix() + beginning;
        SortedMap<String, T> found = new TreeMap<>();
        entries.subMap(prefix, prefix + Character.MAX_VALUE)
                .forEach((name, entry) -> found.put(
                        name.substring(prefix.length()),
                        kind.type().cast(parsed.computeIfAbsent(name, any -> parse(kind, entry)))));
        return found;
    }

    private static Record parse(Kind<?> kind, Entry entry) {
        try {
            return Json.read(kind.type(), entry.json().getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Entries whole() {
        return new Entries(entries);
    }

    /** Pieces that fit a message each, by number. An entry always falls into the same one. */
    Map<Integer, Entries> shards() {
        Map<Integer, Entries> shards = new TreeMap<>();
        entries.forEach((name, entry) -> shards.computeIfAbsent(
                        Math.floorMod(name.hashCode(), SHARDS), any -> new Entries(new TreeMap<>()))
                .entries()
                .put(name, entry));
        return shards;
    }
}
