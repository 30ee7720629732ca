package dev.tutti.agent.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.agent.audit.Trail;
import dev.tutti.agent.consent.Access;
import dev.tutti.agent.platform.Platform;
import dev.tutti.identity.Identity;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.document.Event;
import dev.tutti.protocol.document.Reply;
import dev.tutti.protocol.document.Request;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Puts requests into the words of the audit trail. Their arguments stay out, since one may be a secret. */
final class Minutes {
    /** The calls with which a shell only waits for more of a command's output, or hangs up. */
    private static final Set<String> IDLE_CALLS = Set.of("MORE", "CLOSE");

    private static final int REFUSALS_AN_HOUR = 16;
    private static final long HOUR = 3_600_000;

    /** As much of a shell's call as is no secret. */
    public record ShellCall(String action) {}

    private final Platform platform;
    private final Access access;
    private final Trail trail;
    private long hour;
    private int refusals;

    Minutes(Platform platform, Access access, Trail trail) {
        this.platform = platform;
        this.access = access;
        this.trail = trail;
    }

    /** Its beginning, or with a reply its end. Nothing for one that does nothing. */
    Optional<Event> of(Letter letter, Request request, @Nullable Reply reply) {

        String call = shellCallIn(request);
        if (Access.onlyReads(request) || IDLE_CALLS.contains(call)) {
            return Optional.empty();
        }
        Identity asker = letter.signer();
        Event event = Event.of(platform.clock().instant(), "request", request.kind())
                .with(Event.OPERATION, Request.operationIn(request.arguments()))
                .with(Event.OPERATION, call.toLowerCase(Locale.ROOT).replace("_last", ""))
                .with(Event.BY, asker.who())
                .with(Event.APPROVERS, access.approversOf(asker))
                .with(Event.RUN, letter.topic().key())
                .with(Event.RESULT, reply == null ? "" : reply.result().name().toLowerCase(Locale.ROOT));
        try {
            return Optional.of(event.in(request.deployment(asker.organisation()), 0));
        } catch (IllegalArgumentException namesNone) {
            return Optional.of(event);
        }
    }

    /** Those who may do nothing here must not wear out the flash, nor push others' events out of the store. */
    void turnedAway(Letter letter, Request request, Reply reply) {
        refusals = platform.now() / HOUR == hour ? refusals : 0;
        hour = platform.now() / HOUR;
        if (reply.result() == Reply.Result.REFUSED && access.isOwn(letter.signer()) && refusals < REFUSALS_AN_HOUR) {
            refusals++;
            of(letter, request, reply).ifPresent(trail::mention);
        }
    }

    private static String shellCallIn(Request request) {
        String json = request.kind().equals("shell") ? request.arguments().get("shell") : null;
        try {
            return json == null
                    ? ""
                    : String.valueOf(Json.readReceived(ShellCall.class, json.getBytes(UTF_8))
                            .action());
        } catch (IOException unreadable) {
            return "";
        }
    }
}
