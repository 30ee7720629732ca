package dev.tutti.client.enrolment;

import static java.util.stream.Collectors.joining;

import dev.tutti.client.Locks;
import dev.tutti.client.RefusedException;
import dev.tutti.client.session.Roster;
import dev.tutti.client.session.Session;
import dev.tutti.identity.Address;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Role;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.transport.Message;
import dev.tutti.protocol.trust.Directories;
import dev.tutti.protocol.trust.Directory;
import dev.tutti.protocol.trust.SignedDirectory;
import dev.tutti.storage.Digests;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** An admin's authority, in step with the broker and the other admins. One at a time on a machine has it open. */
public final class Administration implements Closeable {
    /** Agents give a wiped broker its directories within so many milliseconds of connecting. */
    private static final long RELAYED_WITHIN = 4_500;

    private static final long QUIET_FOR = 1_000;
    private static final int MOST_PAUSES = 30;

    private final Session session;
    private final Roster roster;
    private final Recovery recovery;
    private final Closeable lock;
    private final Authority authority;
    private final Grants grants;
    private final Legacy legacy;
    private final Set<Topic> shardsOnBroker = new HashSet<>();
    private final List<SignedDirectory> decrees = new ArrayList<>();

    public Administration(Session session, Roster roster, Path folder) throws IOException {
        if (!Authority.isIn(folder)) {
            throw new RefusedException(
                    "only an admin of " + session.self().address().organisation() + " can do that");
        }
        this.session = session;
        lock = Locks.on(folder);
        authority = Authority.open(folder);
        this.roster = roster;
        recovery = new Recovery(authority);
        grants = new Grants(session, authority);
        legacy = new Legacy(session);
        session.read(Topic.Kind.REGISTER, this::read);
        session.onConnect(shardsOnBroker::clear);
        session.subscribe(Topic.filter(admins(), Instance.ALL, admins().operators(), Topic.Kind.REGISTER, "#"));
    }

    private void read(Topic topic, Message message) throws IOException {
        Letter letter = session.keyring().open(message);
        if (letter.signer().has(Role.ADMIN)) {
            authority.register().merge(letter.read(Register.Entries.class));
            shardsOnBroker.add(topic);
        }
    }

    public Authority authority() {
        return authority;
    }

    Session session() {
        return session;
    }

    /** Reads what the broker has. Directories and presence there may show what a restored register lacks. */
    public Administration sync() throws IOException, InterruptedException {
        session.sync();

        checkRegister();
        recovery.recall(session.keyring().directories());
        recovery.meet(roster.shown(), session.keyring().directories());
        return this;
    }

    /** Call after {@link #sync}. Publishes, with new keys for those that are lost, and meets the gateways that then show. */
    public void catchUp(boolean restored) throws IOException, InterruptedException {
        if (restored && shardsOnBroker.isEmpty()) {
            session.await("the agents", RELAYED_WITHIN, () -> false);
            sync();
        }
        boolean deaf = session.keyring().isBehind();
        recovery.replaceLostKeys(session.keyring().directories());
        publish();
        if (deaf) {
            long heard = -1;
            for (int pauses = 0; pauses < MOST_PAUSES && heard != roster.version(); pauses++) {
                heard = roster.version();
                session.await("the agents", QUIET_FOR, () -> false);
            }
            sync().publish();
        }
    }

    /** With no register, it would take every member for a stranger, and clear their grants. */
    public void checkRegister() throws RefusedException {
        if (authority.epochsOf(admins()).isEmpty()) {
            throw new RefusedException("the register of " + admins().organisation()
                    + " is not here yet; have another admin run" + " `tutti org publish`, and try again");
        }
    }

    /** Shuts members out. What people among them have signed so far stays valid. */
    void dismiss(Collection<Member> leavers, String how) throws IOException, InterruptedException {
        keepWorkOf(leavers);
        leavers.forEach(member -> authority.dismiss(member.identity().key(), how));
    }

    void keepWorkOf(Collection<Member> members) throws IOException, InterruptedException {
        legacy.keep(members, authority.register());
    }

    void newEpoch(Address address) {
        Directory.Epoch published = session.keyring().directories().epochOf(address);
        authority.newEpoch(address, published == null ? 0 : published.number());
    }

    /** Call after {@link #sync}. Puts the policies with this digest in force, or with nothing none. */
    public void pinPolicies(String digest) throws IOException, InterruptedException {
        Directories known = session.keyring().directories();
        Directory.Pin last = known.policiesOf(admins().organisation());
        // By the clock too, so that one from a restored backup follows those that it has not heard of.
        long version = Math.max(
                last == null ? 0 : last.version() + 1, session.line().date().toEpochMilli());
        session.keyring()
                .learn(new Gazette(authority.register(), authority.issuer())
                        .edition(known, new Directory.Pin(version, digest)));
        publish();
    }

    /** Has one more directory published, after this issuer's own. */
    void decree(SignedDirectory directory) {
        decrees.add(directory);
    }

    /** Keeps the changes on this machine. The fleet hears of them from the next command that reaches the broker. */
    public void keep() throws IOException {
        recovery.recall(session.keyring().directories());
        save();
        session.keyring().learn(authority.directory(session.keyring().directories()));
    }

    /** Call after {@link #sync}. Keys go out before the directory that has everyone use them. */
    public void publish() throws IOException, InterruptedException {
        long now = session.line().date().getEpochSecond();
        dismiss(
                authority.members().stream()
                        .filter(member ->
                                member.identity().isLent() && member.identity().expires() < now)
                        .toList(),
                Gazette.LAPSED);
        save();
        grants.publish();
        keep();
        for (SignedDirectory decree : decrees) {
            session.keyring().learn(decree);
        }
        List<Session.Outgoing> messages = new ArrayList<>();
        session.keyring().unpublished().forEach(directory -> messages.add(() -> directory));
        messages.addAll(shards());
        session.publish(messages);
        session.logbook().send();
    }

    private void save() throws IOException {
        session.logbook().write(new Acts(authority.register(), session.logbook()).drain());
        authority.save();
    }

    /** A shard's topic has its digest, so one that any admin has published as it is now is not sent again. */
    private List<Session.Outgoing> shards() throws RefusedException {
        String key = session.keyOf(admins());
        List<Session.Outgoing> messages = new ArrayList<>();
        Set<Topic> stale = new HashSet<>(shardsOnBroker);
        authority.register().shards().forEach((number, shard) -> {
            String versions = shard.entries().entrySet().stream()
                    .map(entry -> entry.getKey() + entry.getValue().version())
                    .collect(joining("\n", key, ""));
            String name = number + "/" + Digests.of(versions).substring(0, 16);
            if (!stale.removeIf(topic -> topic.key().equals(name) && !isShutOut(topic.from()))) {
                Letter letter = session.letter(admins(), Instance.ALL, Topic.Kind.REGISTER, name, shard);
                messages.add(() -> session.keyring().retained(letter, key));
                shardsOnBroker.add(letter.topic());
            }
        });
        stale.forEach(topic -> messages.add(() -> Message.clearing(topic.toString())));
        shardsOnBroker.removeAll(stale);
        return messages;
    }

    private boolean isShutOut(Instance admin) {
        return authority.members().stream()
                .noneMatch(member -> member.instance().equals(admin));
    }

    private Address admins() {
        return session.self().address().admins();
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }
}
