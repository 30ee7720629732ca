package dev.tutti.client.enrolment;

import dev.tutti.client.session.Session;
import dev.tutti.identity.Identity;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.bootstrap.Application;
import dev.tutti.protocol.transport.Message;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The applications that the broker has for an organisation. It needs no lock, so it can be watched for a long time. */
public final class Applications {
    /** Room for the envelope and its certificates. */
    private static final int LARGEST = 2 * Application.MAX_BYTES;

    /** A sound application, and the bootstrap identity that has sent it. */
    record Filed(Application application, Identity bootstrap) {}

    private final Session session;
    private final Map<Topic, Message> messages = new LinkedHashMap<>();

    /** Subscribes. They are all here once the session is in sync. */
    public Applications(Session session) {
        this.session = session;
        session.read(Topic.Kind.APPLICATION, (topic, message) -> {
            if (message.payload().length <= LARGEST) {
                messages.put(topic, message);
            }
        });
        session.subscribe(Topic.filter(session.self().address(), Instance.ALL, Topic.Kind.APPLICATION, "#"));
    }

    /** Waits until one has come since the last call, and a moment longer for others. */
    public void awaitMore(Duration gathering) throws IOException, InterruptedException {
        session.await("more applications", Session.FOREVER, () -> !messages.isEmpty());
        session.await("more applications", gathering.toMillis(), () -> false);
        messages.clear();
    }

    Set<Topic> topics() {
        return Set.copyOf(messages.keySet());
    }

    List<Filed> sound() {
        List<Filed> sound = new ArrayList<>();
        for (Message message : messages.values()) {
            try {
                Letter letter = session.keyring().open(message);
                sound.add(new Filed(Application.in(letter), letter.signer()));
            } catch (IOException unsound) {
                // Whoever has an image can write here. A gateway puts its own application back.
            }
        }
        return sound;
    }
}
