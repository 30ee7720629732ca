package dev.tutti.client.session;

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
    private long version;

    /** {@code enrolled} names those that may never have been online. */
    public Roster(Session session, List<Instance> enrolled) {
        this.session = session;
        enrolled.forEach(instance -> at(instance.address()).put(instance.name(), null));
        session.read(Topic.Kind.PRESENCE, this::read);
        session.subscribe(Topic.filter(session.self().address(), Instance.ALL, Topic.Kind.PRESENCE, "#"));
    }

    private void read(Topic topic, Message message) throws IOException {
        Instance from = topic.from();
        Seen before = seen(from);
        String envelope = Digests.of(message.payload());
        if (before == null || !before.envelope().equals(envelope)) {
            Letter letter = session.keyring().open(message);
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
        for (Address agent : agents) {
            if (called.addAll(instancesOf(agent).stream().filter(this::isOnline).toList())) {
                Letter beacon = session.letter(
                        agent, Instance.ALL, Topic.Kind.BEACON, Presence.KEY, new Beacon(session.newName(), false));
                session.tell(session.keyring().passing(beacon, session.keyOf(agent)));
            }
        }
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

    private @Nullable Seen seen(Instance instance) {
        SortedMap<String, @Nullable Seen> known = instances.get(instance.address());
        return known == null ? null : known.get(instance.name());
    }

    private SortedMap<String, @Nullable Seen> at(Address address) {
        return instances.computeIfAbsent(address, any -> new TreeMap<>());
    }
}
