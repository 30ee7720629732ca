package dev.tutti.agent.request;

import dev.tutti.agent.journal.Journal;
import dev.tutti.agent.platform.Platform;
import dev.tutti.agent.uplink.Uplink;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.Reply;
import dev.tutti.protocol.document.Request;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;

/** Runs each request at most once, however often it arrives, and answers it. */
public final class Requests {
    private static final long CLOCK_TOLERANCE_SECONDS = 300;
    private static final int MOST_REMEMBERED = 500;

    /** Answers the requests of one kind. */
    public interface Handler {
        Reply answer(Map<String, String> arguments) throws IOException;
    }

    /**
     * An entry of the journal.
     *
     * @param forgottenUpTo requests that expire by then may have been run, and are no longer listed
     */
    public record Taken(String id, long expires, boolean finished, long forgottenUpTo) {}

    private final Platform platform;
    private final Uplink uplink;
    private final Map<String, Handler> handlers;
    private final Journal<Taken> journal;
    private final Map<String, Taken> taken = new LinkedHashMap<>();
    private long forgottenUpTo;

    public Requests(Platform platform, Uplink uplink, Map<String, Handler> handlers) throws IOException {
        this.platform = platform;
        this.uplink = uplink;
        this.handlers = handlers;
        journal = new Journal<>(platform.disk(), platform.state().resolve("requests"), Taken.class);
        journal.read().forEach(this::remember);
    }

    public void receive(Letter letter) throws IOException {
        Request request = letter.read(Request.class);
        Topic topic = letter.topic();
        Taken earlier = taken.get(topic.key());
        if (earlier == null || !earlier.finished()) {
            Reply reply = earlier == null
                    ? answer(topic.key(), request)
                    : new Reply(Reply.Result.UNKNOWN, "the agent stopped while it was running the request");
            Letter answer =
                    uplink.letter(topic.from().address(), topic.from().name(), Topic.Kind.REPLY, topic.key(), reply);
            uplink.publish(uplink.envelopes().passing(answer, request.replyKey()));
        }
    }

    private Reply answer(String id, Request request) {
        Instant now = platform.clock().instant().truncatedTo(ChronoUnit.SECONDS);
        Handler handler = handlers.get(request.kind());
        if (!request.incarnation().equals(uplink.incarnation())) {
            return new Reply(Reply.Result.REFUSED, "the request is for an earlier life of this gateway");
        } else if (now.getEpochSecond() < request.issued() - CLOCK_TOLERANCE_SECONDS) {
            return new Reply(
                    Reply.Result.HELD, "its clock says " + now + ", so it holds requests back until that is set");
        } else if (request.expires() <= Math.max(forgottenUpTo, now.getEpochSecond())) {
            return new Reply(Reply.Result.REFUSED, "the request has expired by its clock, which says " + now);
        } else if (handler == null) {
            return new Reply(Reply.Result.REFUSED, "it does not know requests of the kind '" + request.kind() + "'");
        }
        try {
            record(new Taken(id, request.expires(), false, forgottenUpTo));
            Reply reply = handler.answer(request.arguments());
            record(new Taken(id, request.expires(), true, forgottenUpTo));
            return reply;
        } catch (IOException | IllegalArgumentException e) {
            return new Reply(Reply.Result.REFUSED, String.valueOf(e.getMessage()));
        }
    }

    private void record(Taken entry) throws IOException {
        journal.append(entry);
        remember(entry);
        if (journal.isBloated()) {
            journal.compact(taken.values().stream()
                    .map(each -> new Taken(each.id(), each.expires(), each.finished(), forgottenUpTo))
                    .toList());
        }
    }

    private void remember(Taken entry) {
        taken.put(entry.id(), entry);
        forgottenUpTo = Math.max(forgottenUpTo, entry.forgottenUpTo());
        if (taken.size() > MOST_REMEMBERED) {
            Taken oldest = Collections.min(taken.values(), Comparator.comparingLong(Taken::expires));
            taken.remove(oldest.id());
            forgottenUpTo = Math.max(forgottenUpTo, oldest.expires());
        }
    }
}
