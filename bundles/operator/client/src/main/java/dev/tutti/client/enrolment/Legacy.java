package dev.tutti.client.enrolment;

import static java.util.Objects.requireNonNull;

import dev.tutti.client.session.Session;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.Revision;
import dev.tutti.protocol.trust.Directory;
import java.io.IOException;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** What people have signed that is still on the broker, which has to stay valid when they are shut out. */
final class Legacy {
    private static final List<Topic.Kind> SIGNED_FOR_GOOD =
            List.of(Topic.Kind.HEAD, Topic.Kind.CLEARANCE, Topic.Kind.RECORD, Topic.Kind.VERDICT, Topic.Kind.CATALOGUE);

    private final Session session;
    private final Map<Topic, String> digests = new HashMap<>();
    private boolean listening;

    Legacy(Session session) {
        this.session = session;
    }

    /** Call once for each person, as they leave: what they publish later must never be kept. */
    void keep(Collection<Member> leavers, Register register) throws IOException, InterruptedException {
        Set<Instance> people =
                leavers.stream().filter(Member::isPerson).map(Member::instance).collect(Collectors.toSet());
        if (!people.isEmpty()) {
            listen();
        }
        digests.keySet().stream()
                .filter(topic -> people.contains(topic.from()))
                .sorted(Comparator.comparingLong(Legacy::rankOf))
                .forEach(topic -> register.put(
                        Register.KEPT, placeOf(topic), new Register.Kept(requireNonNull(digests.get(topic)))));
    }

    private void listen() throws IOException, InterruptedException {
        for (Topic.Kind kind : listening ? List.<Topic.Kind>of() : SIGNED_FOR_GOOD) {
            session.read(kind, (topic, message) -> {
                if (rankOf(topic) >= 0) {
                    digests.put(topic, Directory.digestOf(message.payload()));
                }
            });
            session.subscribe(Topic.filterOfSent(session.self().address(), kind, "#"));
        }
        listening = true;
        session.sync();
    }

    private static long rankOf(Topic topic) {
        return !isOfRevision(topic) ? 0 : Revision.ofKey(topic.key()).rank();
    }

    /** A later head takes the place of an earlier one, so the list grows with deployments and not with time. */
    private static String placeOf(Topic topic) {
        return !isOfRevision(topic) ? topic.toString() : topic.to() + "/" + topic.kind() + "/" + topic.subject();
    }

    private static boolean isOfRevision(Topic topic) {
        return topic.kind() == Topic.Kind.HEAD
                || topic.kind() == Topic.Kind.CLEARANCE
                || topic.kind() == Topic.Kind.RECORD;
    }
}
