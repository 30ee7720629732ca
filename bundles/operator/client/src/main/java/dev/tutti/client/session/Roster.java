package dev.tutti.client.session;

import static java.util.Objects.requireNonNull;

import dev.tutti.client.RefusedException;
import dev.tutti.identity.Address;
import dev.tutti.identity.Identity;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Stamp;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.Beacon;
import dev.tutti.protocol.document.Presence;
import dev.tutti.protocol.transport.Message;
import dev.tutti.storage.Digests;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The instances of the operator's organisation, and which of them are online. */
public final class Roster {
    private record Seen(Stamp stamp, Presence presence, Identity signer, List<String> chain, String envelope) {}

    /** A gateway, as its signed presence shows it. */
    public record Shown(Identity identity, List<String> chain, Presence presence) {}

    /** What it takes to ask an instance for something. */
    record Contact(String incarnation, String key) {}

    private final Session session;
    private final Map<Instance, Contact> guests = new HashMap<>();
    private final Map<Address, SortedMap<String, @Nullable Seen>> instances = new HashMap<>();
    private final Set<Instance> called = new HashSet<>();
    private final Set<Instance> silent = new HashSet<>();
    private final List<Message> unopened = new ArrayList<>();
    private long version;

    /** {@code enrolled} names those that may never have been online. */
    public Roster(Session session, List<Instance> enrolled) {
        this.session = session;
        enrolled.forEach(instance -> at(instance.address()).put(instance.name(), null));
        session.read(Topic.Kind.PRESENCE, (topic, message) -> unopened.add(message));
        session.afterReading(this::catchUp);
        session.subscribe(Topic.filter(session.self().address(), Instance.ALL, Topic.Kind.PRESENCE, "#"));
    }

    /** Opens together those that have come together. An answer to a roll call is the same envelope again. */
    private void catchUp() {
        List<Message> batch = List.copyOf(unopened);
        unopened.clear();
        Map<Message, Letter> letters =
                Batches.open(session, batch.stream().filter(this::isNews).toList());
        for (Message message : batch) {
            try {
                read(message, letters.get(message));
            } catch (IOException | RuntimeException e) {
                session.drop(message, e);
            }
        }
    }

    private boolean isNews(Message message) {
        Seen before = seen(Topic.parse(message.topic()).from());
        return before == null || !before.envelope().equals(Digests.of(message.payload()));
    }

    private void read(Message message, @Nullable Letter opened) throws IOException {
        Instance from = Topic.parse(message.topic()).from();
        Seen before = seen(from);
        if (isNews(message)) {
            String envelope = Digests.of(message.payload());
            Letter letter = opened != null ? opened : session.keyring().open(message);
            if (before != null && letter.stamp().isOlderThan(before.stamp())) {
                return;
            }
            Presence presence = letter.read(Presence.class);
            at(from.address())
                    .put(from.name(), new Seen(letter.stamp(), presence, letter.signer(), letter.chain(), envelope));
        }
        called.remove(from);
        silent.remove(from);
        version++;
    }

    /** Changes whenever anything here does. */
    public long version() {
        return version;
    }

    public List<Address> agents() {
        return session.keyring().directories().agentsOf(session.self().address().organisation());
    }

    /** Another organisation's instance has no presence here, and is known by its reports. */
    public void meet(Instance instance, Stamp stamp, String key) {
        if (!key.isEmpty() && !isOwn(instance.address())) {
            guests.put(instance, new Contact(stamp.incarnation(), key));
        }
    }

    public boolean isOwn(Address agent) {
        return agent.operators().equals(session.self().address());
    }

    /** The caller and the gateways, as far as their certificates end before then. */
    public List<Identity> expiringBefore(Instant then) {
        return Stream.concat(
                        Stream.of(session.keyring().identity()),
                        instances.values().stream()
                                .flatMap(each -> each.values().stream())
                                .filter(Objects::nonNull)
                                .map(Seen::signer))
                .filter(identity -> !identity.isLent() && identity.expires() < then.getEpochSecond())
                .sorted(Comparator.comparingLong(Identity::expires))
                .toList();
    }

    public List<Shown> shown() {
        return instances.values().stream()
                .flatMap(each -> each.values().stream())
                .filter(Objects::nonNull)
                .map(seen -> new Shown(seen.signer(), seen.chain(), seen.presence()))
                .toList();
    }

    public List<Instance> instancesOf(Address agent) {
        return instances.getOrDefault(agent, new TreeMap<>()).keySet().stream()
                .map(name -> new Instance(agent, name))
                .toList();
    }

    /** Whether it has been retired or revoked since its presence was read. */
    public boolean hasLeft(Instance instance) {
        Seen seen = seen(instance);
        return seen != null && session.keyring().directories().shutsOut(seen.signer());
    }

    public @Nullable Presence presenceOf(Instance instance) {
        Seen seen = seen(instance);
        return seen == null ? null : seen.presence();
    }

    /** Seals messages to an instance alone, online or not. Null if it has never been heard, or has been shut out. */
    public @Nullable String keyOf(Instance instance) {
        Seen seen = seen(instance);
        Contact guest = guests.get(instance);
        return hasLeft(instance)
                ? null
                : seen != null ? seen.presence().instanceKey() : guest == null ? null : guest.key();
    }

    /** Null if it is offline. Whether another organisation's is cannot be told. */
    @Nullable
    Contact contactOf(Instance instance) {
        Seen seen = seen(instance);
        return seen != null && isOnline(instance)
                ? new Contact(seen.stamp().incarnation(), seen.presence().instanceKey())
                : guests.get(instance);
    }

    /** That of the connection whose end the broker has told of; null unless the instance has been offline since. */
    public @Nullable Stamp willOf(Instance instance) {
        Seen seen = seen(instance);
        return seen == null || seen.presence().online() ? null : seen.stamp();
    }

    public boolean isOnline(Instance instance) {
        Presence presence = presenceOf(instance);
        return presence != null && presence.online() && !silent.contains(instance);
    }

    /**
     * Asks those that the broker has down as online to say so again, and takes the rest for offline until they do. A
     * broker that has crashed never published the wills of those that went away meanwhile.
     */
    public void callRoll(Collection<Address> agents, Duration patience) throws IOException, InterruptedException {
        callRoll(agents, patience, false);
    }

    void callRoll(Collection<Address> agents, Duration patience, boolean asksFacts)
            throws IOException, InterruptedException {
        beckon(
                agents.stream()
                        .filter(agent -> called.addAll(instancesOf(agent).stream()
                                .filter(this::isOnline)
                                .toList()))
                        .toList(),
                asksFacts);
        // As long as answers keep coming, a large fleet is given more time.
        for (int waiting = called.size(); waiting > 0; waiting = called.size()) {
            int before = waiting;
            if (!session.await("the agents", patience.toMillis(), () -> called.size() < before)) {
                break;
            }
        }
        if (session.isSynced() && silent.addAll(called)) {
            version++;
        }
        called.clear();
    }

    void beckon(List<Address> agents, boolean asksFacts) throws RefusedException {
        Map<Address, String> keys = new HashMap<>();
        for (Address agent : agents) {
            keys.put(agent, session.keyOf(agent));
        }
        String run = agents.isEmpty() ? "" : session.newName();
        Batches.of(agents)
                .map(agent -> {
                    var beacon = new Beacon(run, false, session.line().date().toEpochMilli(), asksFacts);
                    Letter letter = session.letter(agent, Instance.ALL, Topic.Kind.BEACON, Presence.KEY, beacon);
                    return session.keyring().passing(letter, requireNonNull(keys.get(agent)));
                })
                .toList()
                .forEach(session::tell);
    }

    private @Nullable Seen seen(Instance instance) {
        SortedMap<String, @Nullable Seen> known = instances.get(instance.address());
        return known == null ? null : known.get(instance.name());
    }

    private SortedMap<String, @Nullable Seen> at(Address address) {
        return instances.computeIfAbsent(address, any -> new TreeMap<>());
    }
}
