package dev.tutti.agent.request;

import static java.util.Objects.requireNonNull;

import dev.tutti.agent.audit.Notebook;
import dev.tutti.agent.audit.Noted;
import dev.tutti.agent.audit.Trail;
import dev.tutti.agent.consent.Access;
import dev.tutti.agent.journal.Journal;
import dev.tutti.agent.platform.Platform;
import dev.tutti.agent.uplink.Uplink;
import dev.tutti.identity.Identity;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.Reply;
import dev.tutti.protocol.document.Request;
import dev.tutti.protocol.transport.Message;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs each request at most once, however often it arrives, and answers it. */
public final class Requests {
    private static final long CLOCK_TOLERANCE_SECONDS = 300;
    /** A later expiry would, once it is forgotten, shut out every request until then. */
    private static final long LONGEST_VALID_SECONDS = 1800;

    private static final int MOST_REMEMBERED = 500;

    /** Enough for those who ask again after a lost connection. */
    private static final int ANSWERS_KEPT = 16;

    private static final int LARGEST_KEPT = 128 << 10;

    /** Answers the requests of one kind. */
    public interface Handler {
        /** Unless it throws, it calls {@code reply} once: now or later, on the agent's thread. */
        void answer(Instance from, Map<String, String> arguments, Consumer<Reply> reply) throws IOException;
    }

    /** Finds the handler for a kind of request. */
    public interface Handlers {
        @Nullable
        Handler of(String kind);
    }

    /**
     * An entry of the journal.
     *
     * @param forgottenUpTo requests that expire by then may have been run, and are no longer listed
     * @param events those for the audit trail that have come with it
     */
    public record Taken(String id, long expires, boolean finished, long forgottenUpTo, List<Noted> events) {}

    private final Platform platform;
    private final Uplink uplink;
    private final Access access;
    private final Handlers handlers;
    private final Minutes minutes;
    private final Notebook notebook;
    private final Journal<Taken> journal;
    private final Map<String, Taken> taken = new LinkedHashMap<>();
    private final Set<String> underWay = new HashSet<>();
    private final Map<String, Message> answers = new LinkedHashMap<>();
    private long forgottenUpTo;

    public Requests(Platform platform, Uplink uplink, Access access, Trail trail, Handlers handlers)
            throws IOException {
        this.access = access;
        this.platform = platform;
        this.uplink = uplink;
        this.handlers = handlers;
        journal = new Journal<>(platform.disk(), platform.state().resolve("requests"), Taken.class);
        minutes = new Minutes(platform, access, trail);
        notebook = new Notebook(trail, uplink.self().address().organisation());
        for (Taken entry : journal.read()) {
            remember(entry);
            notebook.take(entry.events());
        }
    }

    /** Whoever has had no answer may ask again, and is told what became of the first time. */
    public void receive(Letter letter) throws IOException {
        Request request = letter.read(Request.class);
        Topic topic = letter.topic();
        Taken earlier = taken.get(topic.key());
        if (answers.containsKey(topic.key())) {
            uplink.publish(answers.get(topic.key()));
        } else if (underWay.contains(topic.key())) {
            send(topic, request, new Reply(Reply.Result.RUNNING, ""));
        } else if (earlier != null) {
            String note = earlier.finished()
                    ? "the request ran, but its answer has been lost"
                    : "the agent stopped while it was running the request";
            send(topic, request, new Reply(Reply.Result.UNKNOWN, note));
        } else {
            Handler handler = handlers.of(request.kind());
            Reply objection = objectionTo(letter.signer(), request, handler);
            if (objection != null) {
                minutes.turnedAway(letter, request, objection);
                send(topic, request, objection);
            } else {
                run(letter, request, requireNonNull(handler));
            }
        }
    }

    private @Nullable Reply objectionTo(Identity asker, Request request, @Nullable Handler handler) {
        Instant now = platform.clock().instant().truncatedTo(ChronoUnit.SECONDS);
        if (!request.incarnation().equals(uplink.incarnation())) {
            return new Reply(Reply.Result.REFUSED, "the request is for an earlier life of this gateway");
        } else if (now.getEpochSecond() < request.issued() - CLOCK_TOLERANCE_SECONDS) {
            return new Reply(
                    Reply.Result.HELD, "its clock says " + now + ", so it holds requests back until that is set");
        } else if (request.expires() <= Math.max(forgottenUpTo, now.getEpochSecond())) {
            return new Reply(Reply.Result.REFUSED, "the request has expired by its clock, which says " + now);
        } else if (request.expires() > now.getEpochSecond() + LONGEST_VALID_SECONDS) {
            return new Reply(Reply.Result.REFUSED, "the request would be valid for more than half an hour");
        }
        String denial = access.objectionTo(asker, request);
        if (denial.isEmpty() && handler == null) {
            denial = "it does not know requests of the kind '" + request.kind() + "'";
        }
        return denial.isEmpty() ? null : new Reply(Reply.Result.REFUSED, denial);
    }

    private void run(Letter letter, Request request, Handler handler) {
        Topic topic = letter.topic();
        Consumer<Reply> finish = reply -> finish(letter, request, access.replyFor(letter.signer(), request, reply));
        try {
            note(letter, request, null);
            underWay.add(topic.key());
            handler.answer(topic.from(), request.arguments(), finish);
        } catch (IOException | IllegalArgumentException e) {
            finish.accept(new Reply(Reply.Result.REFUSED, String.valueOf(e.getMessage())));
        }
    }

    /** One that only reads is not worth a write, and those who may only read must not crowd out the others. */
    private void note(Letter letter, Request request, @Nullable Reply end) throws IOException {
        if (Access.onlyReads(request)) {
            return;
        }
        minutes.of(letter, request, end).ifPresent(notebook::add);
        try {
            notebook.save(events ->
                    record(new Taken(letter.topic().key(), request.expires(), end != null, forgottenUpTo, events)));
        } finally {
            // Or they would pile up while the disk is full.
            notebook.discardNews();
        }
        if (journal.isBloated()) {
            compact();
        }
    }

    private void finish(Letter letter, Request request, Reply reply) {
        Topic topic = letter.topic();
        underWay.remove(topic.key());
        try {
            note(letter, request, reply);
        } catch (IOException e) {
            platform.log("cannot note the end of a request: " + e.getMessage());
        }
        Message answer;
        try {
            answer = send(topic, request, reply);
        } catch (IllegalArgumentException unusableReplyKey) {
            return;
        }
        if (answer.payload().length <= LARGEST_KEPT) {
            answers.put(topic.key(), answer);
            if (answers.size() > ANSWERS_KEPT) {
                answers.remove(answers.keySet().iterator().next());
            }
        }
    }

    private Message send(Topic topic, Request request, Reply reply) {
        Letter letter =
                uplink.letter(topic.from().address(), topic.from().name(), Topic.Kind.REPLY, topic.key(), reply);
        Message answer = uplink.keyring().passing(letter, request.replyKey());
        uplink.publish(answer);
        return answer;
    }

    private void record(Taken entry) throws IOException {
        journal.append(entry);
        remember(entry);
    }

    private void compact() throws IOException {
        List<Taken> entries = new ArrayList<>();
        for (Taken each : taken.values()) {
            entries.add(new Taken(
                    each.id(),
                    each.expires(),
                    each.finished(),
                    forgottenUpTo,
                    entries.isEmpty() ? notebook.unsigned() : List.of()));
        }
        journal.compact(entries);
    }

    private void remember(Taken entry) {
        taken.put(entry.id(), new Taken(entry.id(), entry.expires(), entry.finished(), 0, List.of()));
        forgottenUpTo = Math.max(forgottenUpTo, entry.forgottenUpTo());
        if (taken.size() > MOST_REMEMBERED) {
            Taken oldest = Collections.min(taken.values(), Comparator.comparingLong(Taken::expires));
            taken.remove(oldest.id());
            forgottenUpTo = Math.max(forgottenUpTo, oldest.expires());
        }
    }
}
