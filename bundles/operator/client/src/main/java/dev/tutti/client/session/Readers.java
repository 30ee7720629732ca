package dev.tutti.client.session;

import dev.tutti.identity.DeploymentId;
import dev.tutti.protocol.Topic;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Who takes which messages. A message costs nothing for the readers of other deployments and jobs. */
final class Readers {
    /** With no subject, all of the kind. */
    private record Interest(Topic.Kind kind, @Nullable String subject) {}

    private final Map<Interest, List<Session.Reader>> byInterest = new HashMap<>();

    /** Returns what stops the reader again. */
    Runnable add(Topic.Kind kind, @Nullable DeploymentId id, Session.Reader reader) {
        String subject = id == null ? null : id.toString();
        List<Session.Reader> alike = byInterest.computeIfAbsent(new Interest(kind, subject), any -> new ArrayList<>());
        alike.add(reader);
        return () -> alike.remove(reader);
    }

    List<Session.Reader> of(Topic topic) {
        List<Session.Reader> all =
                new ArrayList<>(byInterest.getOrDefault(new Interest(topic.kind(), null), List.of()));
        all.addAll(byInterest.getOrDefault(new Interest(topic.kind(), topic.subject()), List.of()));
        return all;
    }
}
