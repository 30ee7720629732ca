package dev.tutti.client.session;

import dev.tutti.protocol.Letter;
import dev.tutti.protocol.transport.Message;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** Does the mathematics of many envelopes on all cores. It takes milliseconds for each, which a large fleet adds up. */
public final class Batches {
    private static final int CROWD = 64;
    private static final AtomicBoolean QUICKENED = new AtomicBoolean();

    private record Waiting(Message message, Session.LetterReader reader) {}

    private final Session session;
    private final List<Waiting> waiting = new ArrayList<>();

    Batches(Session session) {
        this.session = session;
    }

    void add(Message message, Session.LetterReader reader) {
        waiting.add(new Waiting(message, reader));
    }

    /** Hands over those that have been added, in their order. */
    void deliver() {
        if (waiting.isEmpty()) {
            return;
        }
        List<Waiting> batch = List.copyOf(waiting);
        waiting.clear();
        Map<Message, Letter> letters =
                open(session, batch.stream().map(Waiting::message).toList());
        for (Waiting each : batch) {
            try {
                Letter letter = letters.get(each.message());
                if (letter != null) {
                    each.reader().read(letter);
                }
            } catch (IOException | RuntimeException e) {
                session.drop(each.message(), e);
            }
        }
    }

    /** Says that so many signatures are being checked. For a crowd, a quicker way is worth loading. */
    public static void expect(int signatures) {
        if (signatures >= CROWD && !QUICKENED.getAndSet(true)) {
            // It takes a while to load, in which the JDK's own does the work.
            var loader = new Thread(() -> QuickVerifier.install(), "quick verifier");
            loader.setDaemon(true);
            loader.start();
        }
    }

    /** Leaves out those that are not sound. */
    static Map<Message, Letter> open(Session session, Collection<Message> messages) {
        expect(messages.size());
        Map<Message, Letter> letters = Collections.synchronizedMap(new IdentityHashMap<>());
        of(messages).forEach(message -> {
            try {
                letters.put(message, session.keyring().open(message));
            } catch (IOException | RuntimeException e) {
                session.drop(message, e);
            }
        });
        return letters;
    }

    static <T> Stream<T> of(Collection<T> work) {
        return work.size() < CROWD ? work.stream() : List.copyOf(work).parallelStream();
    }
}
