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
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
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
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The instances of the operator's organisation, and which of them are online. An agent's presences are opened when it is first asked about. */
public final class Roster {
    private record Seen(Stamp stamp, Presence presence, Identity signer, List<String> chain, Message envelope) {}

    /** A gateway, as its signed presence shows it. */
    public record Shown(Identity identity, List<String> chain, Presence presence) {}

    /** What it takes to ask an instance for something. */
    record Contact(String incarnation, String key) {}

    /** Tells which of some instances have answered in another way than with their presence. */
    interface Shortcut {
        Set<Instance> answeredAmong(Set<Instance> asked) throws IOException, InterruptedException;
    }

    private final Session session;
    private final Map<Instance, Contact> guests = new HashMap<>();
    private final Map<Address, SortedMap<String, @Nullable Seen>> instances = new HashMap<>();
    private final Set<Instance> called = new HashSet<>();
    private final Set<Instance> silent = new HashSet<>();
    private final Unopened unopened = new Unopened();
    private final Map<Address, Long> versions = new HashMap<>();
    private Set<Instance> passedOver = Set.of();
    private boolean postponed;
    private long version;

    /** {@code enrolled} names those that may never have been online. */
    public Roster(Session session, List<Instance> enrolled) {
        this.session = session;
        enrolled.forEach(instance -> at(instance.address()).put(instance.name(), null));
        session.read(Topic.Kind.PRESENCE, (topic, message) -> unopened.add(topic.from(), message));
        session.afterReading(this::catchUp);
        session.subscribe(Topic.filter(session.self().address(), Instance.ALL, Topic.Kind.PRESENCE, "#"));
    }

    private void catchUp() {
        if (!postponed && unopened.isAnyDue()) {
            readAll(unopened.takeDue());
        }
    }

    /** For one who is about to ask about many agents: together, their presences are opened on all cores. */
    public void open(Collection<Address> agents) {
        agents.forEach(unopened::want);
        catchUp();
    }

    /** The same for all agents, also those that are enrolled later. */
    public void openAll() {
        unopened.wantAll();
        catchUp();
    }

    private static Instance senderOf(Message message) {
        return Topic.parse(message.topic()).from();
    }

    /** Opens together those that have come together. An answer to a roll call is the same envelope again. */
    private void readAll(List<Message> messages) {
        List<Message> batch = messages.stream()
                .filter(each -> !passedOver.contains(senderOf(each)))
                .toList();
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
        Seen before = lastRead(senderOf(message));
        return before == null || !Arrays.equals(before.envelope().payload(), message.payload());
    }

    private void read(Message message, @Nullable Letter opened) throws IOException {
        Instance from = senderOf(message);
        Seen before = lastRead(from);
        if (isNews(message)) {
            Letter letter = opened != null ? opened : session.keyring().open(message);
            if (before != null && letter.stamp().isOlderThan(before.stamp())) {
                return;
            }
            Presence presence = letter.read(Presence.class);
            at(from.address())
                    .put(from.name(), new Seen(letter.stamp(), presence, letter.signer(), letter.chain(), message));
        }
        called.remove(from);
        silent.remove(from);
        noteChange(from);
    }

    private void noteChange(Instance instance) {
        versions.merge(instance.address(), 1L, Long::sum);
        version++;
    }

    /** Changes whenever anything does that has been asked about. */
    public long version() {
        return version;
    }

    /** Changes whenever anything about these agents does. */
    public long versionOf(Collection<Address> agents) {
        open(agents);
        return agents.stream()
                .mapToLong(agent -> versions.getOrDefault(agent, 0L))
                .sum();
    }

    public List<Address> agents() {
        return session.keyring().directories().agentsOf(session.self().address().organisation());
    }

    /** Whether it is among the {@link #agents}. */
    public boolean isEnrolled(Address agent) {
        return agent.isAgent() && isOwn(agent) && session.keyring().keyOf(agent) != null;
    }

    /** Another organisation's instance has no presence here, and is known by its reports. */
    public void meet(Instance instance, Stamp stamp, String key) {
        unopened.want(instance.address());
        if (!key.isEmpty() && !isOwn(instance.address())) {
            guests.put(instance, new Contact(stamp.incarnation(), key));
        }
    }

    public boolean isOwn(Address agent) {
        return agent.operators().equals(session.self().address());
    }

    /** The caller and the gateways of these agents, as far as their certificates end before then. */
    public List<Identity> expiringBefore(Instant then, Collection<Address> agents) {
        open(agents);
        return Stream.concat(
                        Stream.of(session.keyring().identity()),
                        agents.stream()
                                .flatMap(agent -> opened(agent).values().stream())
                                .filter(Objects::nonNull)
                                .map(Seen::signer))
                .filter(identity -> !identity.isLent() && identity.expires() < then.getEpochSecond())
                .sorted(Comparator.comparingLong(Identity::expires))
                .toList();
    }

    public List<Shown> shown() {
        openAll();
        return instances.values().stream()
                .flatMap(each -> each.values().stream())
                .filter(Objects::nonNull)
                .map(seen -> new Shown(seen.signer(), seen.chain(), seen.presence()))
                .toList();
    }

    public List<Instance> instancesOf(Address agent) {
        return opened(agent).keySet().stream()
                .map(name -> new Instance(agent, name))
                .toList();
    }

    public int countOf(Address agent) {
        return opened(agent).size();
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
        open(agents);
        beckon(
                agents.stream()
                        .filter(agent -> called.addAll(instancesOf(agent).stream()
                                .filter(this::isOnline)
                                .toList()))
                        .toList(),
                asksFacts);
        awaitCalled(patience);
    }

    /** Opens nothing until {@link #callRollUnopened}. Call it before the session first waits. */
    void postpone() {
        postponed = true;
        unopened.wantAll();
    }

    /** Asks for facts, and never opens the presence of those that take the shortcut: they stay unknown here. */
    void callRollUnopened(Shortcut shortcut, Duration patience) throws IOException, InterruptedException {
        List<Message> kept = unopened.takeDue();
        Set<Address> agents = Set.copyOf(agents());
        Set<Instance> asked = kept.stream()
                .map(Roster::senderOf)
                .filter(each -> agents.contains(each.address()))
                .collect(Collectors.toSet());
        beckon(asked.stream().map(Instance::address).distinct().toList(), true);
        passedOver = shortcut.answeredAmong(asked);
        readAll(kept);
        asked.stream().filter(this::isOnline).forEach(called::add);
        postponed = false;
        catchUp();
        awaitCalled(patience);
    }

    private void awaitCalled(Duration patience) throws IOException, InterruptedException {
        // As long as answers keep coming, a large fleet is given more time.
        for (int waiting = called.size(); waiting > 0; waiting = called.size()) {
            int before = waiting;
            if (!session.await("the agents", patience.toMillis(), () -> called.size() < before)) {
                break;
            }
        }
        if (session.isSynced()) {
            called.stream().filter(silent::add).forEach(this::noteChange);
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

    private SortedMap<String, @Nullable Seen> opened(Address agent) {
        unopened.want(agent);
        catchUp();
        return at(agent);
    }

    private @Nullable Seen seen(Instance instance) {
        return opened(instance.address()).get(instance.name());
    }

    private @Nullable Seen lastRead(Instance instance) {
        return at(instance.address()).get(instance.name());
    }

    private SortedMap<String, @Nullable Seen> at(Address address) {
        return instances.computeIfAbsent(address, any -> new TreeMap<>());
    }
}
