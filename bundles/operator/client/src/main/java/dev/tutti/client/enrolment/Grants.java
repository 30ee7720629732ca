package dev.tutti.client.enrolment;

import dev.tutti.client.session.Session;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Keys;
import dev.tutti.identity.Role;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Stamp;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.transport.Message;
import dev.tutti.protocol.trust.Grant;
import dev.tutti.protocol.trust.Keyring;
import dev.tutti.storage.Digests;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Brings the grants on the broker in line with the register. A grant's topic tells what is in it, by a fingerprint. */
final class Grants {
    private final Session session;
    private final Authority authority;
    private final Set<Topic> onBroker = new HashSet<>();

    Grants(Session session, Authority authority) {
        this.session = session;
        this.authority = authority;
        session.read(Topic.Kind.GRANT, (topic, message) -> onBroker.add(topic));
        session.onConnect(onBroker::clear);
        session.subscribe(Topic.filterOfSent(session.self().address(), Topic.Kind.GRANT, "#"));
    }

    /** Made of versions and never of values, which the broker could otherwise guess at. */
    static String fingerprint(Member member, List<Keys> shared, Map<String, Register.Secret> secrets) {
        List<String> parts = new ArrayList<>(List.of(member.certificate()));
        shared.forEach(keys -> parts.add(keys.publicKey()));
        secrets.forEach((name, secret) -> parts.add(name + " " + secret.version()));
        return Digests.of(String.join("\n", parts)).substring(0, 16);
    }

    /** Publishes those that are missing, and clears those that are out of date. */
    void publish() throws IOException, InterruptedException {
        Set<String> admins = new HashSet<>();
        authority.members().stream()
                .filter(member -> member.identity().has(Role.ADMIN))
                .forEach(member -> admins.add(member.instance().name()));
        Map<Topic, Topic> present = new HashMap<>();
        onBroker.stream()
                .filter(topic -> admins.contains(topic.from().name()))
                .forEach(topic -> present.put(asMine(topic), topic));
        Set<Topic> stale = forKnownMembers();
        List<Session.Outgoing> messages = new ArrayList<>();
        for (Member member : authority.members()) {
            for (Topic topic : topicsOf(member)) {
                if (!stale.remove(present.get(topic))) {
                    stale.remove(topic);
                    messages.add(() -> {
                        Message grant = grant(authority, session.keyring(), member, topic);
                        // The admin's own is needed at once, to open the register.
                        session.keyring().hear(grant);
                        return grant;
                    });
                    onBroker.add(topic);
                }
            }
        }
        stale.forEach(topic -> messages.add(() -> Message.clearing(topic.toString())));
        onBroker.removeAll(stale);
        session.publish(messages);
    }

    private List<Topic> topicsOf(Member member) {
        Instance instance = member.instance();
        String key = fingerprint(member, authority.sharedKeysOf(member), new Vault(authority).everOf(instance));
        if (key.equals(member.enrolledAs())) {
            return List.of();
        }
        var direct = topicFor(member, session.self(), key);
        var inLobby =
                new Topic(instance.address().lobby(), member.identity().key(), session.self(), Topic.Kind.GRANT, key);
        return member.hasBeenRenewed() ? List.of(direct, inLobby) : List.of(direct);
    }

    static Topic topicFor(Member member, Instance admin, String key) {
        return new Topic(member.instance().address(), member.instance().name(), admin, Topic.Kind.GRANT, key);
    }

    static Message grant(Authority authority, Keyring keyring, Member member, Topic topic) {
        var grant = new Grant(
                authority.register().clock(),
                member.chain(),
                member.lobbyChain(),
                authority.sharedKeysOf(member),
                new Vault(authority).of(member.instance()),
                lastChanges(authority.register(), member.instance()));
        return keyring.retained(new Letter(topic, Stamp.NONE, grant), member.ownKey());
    }

    private static Map<String, Long> lastChanges(Register register, Instance instance) {
        Map<String, Long> changes = new HashMap<>();
        String agent = instance.address().name();
        for (String holder : List.of(agent, agent + "/" + instance.name())) {
            register.all(Register.SECRETS, holder + " ")
                    .forEach((name, secret) -> changes.merge(name, secret.version(), Math::max));
        }
        return changes;
    }

    /** Those of members that only another copy of the register knows are not this one's to clear. */
    private Set<Topic> forKnownMembers() {
        Set<String> known = new HashSet<>();
        for (Member member : authority.register().all(Register.MEMBERS, "").values()) {
            known.add(member.instance().address() + " " + member.instance().name());
            known.add(member.instance().address().lobby() + " "
                    + member.identity().key());
        }
        return onBroker.stream()
                .filter(topic -> known.contains(topic.to() + " " + topic.toInstance()))
                .collect(Collectors.toCollection(HashSet::new));
    }

    private Topic asMine(Topic topic) {
        return new Topic(topic.to(), topic.toInstance(), session.self(), topic.kind(), topic.key());
    }
}
