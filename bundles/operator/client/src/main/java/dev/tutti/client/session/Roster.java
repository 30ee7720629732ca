package dev.tutti.client.session;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tutti.client.RefusedException;
import dev.tutti.client.enrolment.Authority;
import dev.tutti.identity.Address;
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
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The instances of the operator's organisation, and which of them are online. */
public final class Roster {
    private record Seen(Stamp stamp, Presence presence, String envelope) {}

    private final Session session;
    private final Map<Address, String> keys = new HashMap<>();
    private final Map<Address, SortedMap<String, @Nullable Seen>> instances = new HashMap<>();
    private final Set<Instance> called = new HashSet<>();
    private final Set<Instance> silent = new HashSet<>();
    private long version;

    /** {@code enrolled} names those that may never have been online. */
    public Roster(Session session, List<Authority.Enrolled> enrolled) {
        this.session = session;
        for (Authority.Enrolled agent : enrolled) {
            Address address = Address.parse(agent.address());
            keys.put(address, agent.addressKey());
            agent.instances().forEach(name -> at(address).put(name, null));
        }
        session.read(Topic.Kind.PRESENCE, this::read);
        session.subscribe(Topic.filter(session.self().address(), Instance.ALL, Topic.Kind.PRESENCE, "#"));
    }

    private void read(Topic topic, Message message) throws IOException {
        Instance from = topic.from();
        Seen before = seen(from);
        String envelope = Digests.of(message.payload());
        if (before == null || !before.envelope().equals(envelope)) {
            Letter letter = session.envelopes().open(message);
            if (before != null && letter.stamp().isOlderThan(before.stamp())) {
                return;
            }
            Presence presence = letter.read(Presence.class);
            at(from.address()).put(from.name(), new Seen(letter.stamp(), presence, envelope));
            keys.putIfAbsent(from.address(), presence.addressKey());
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
        return instances.keySet().stream()
                .sorted(Comparator.comparing(Address::toString))
                .toList();
    }

    public List<Instance> instancesOf(Address agent) {
        return instances.getOrDefault(agent, new TreeMap<>()).keySet().stream()
                .map(name -> new Instance(agent, name))
                .toList();
    }

    /** Seals messages to an agent. */
    public String keyOf(Address agent) throws RefusedException {
        String key = keys.get(agent);
        if (key == null) {
            throw new RefusedException("there is no agent " + agent + "; the agents are: "
                    + agents().stream().map(Address::toString).collect(joining(", ")));
        }
        return key;
    }

    public @Nullable Presence presenceOf(Instance instance) {
        Seen seen = seen(instance);
        return seen == null ? null : seen.presence();
    }

    String incarnationOf(Instance instance) {
        return requireNonNull(seen(instance)).stamp().incarnation();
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
                session.tell(session.envelopes().passing(beacon, keyOf(agent)));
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
