package dev.tutti.client.session;

import dev.tutti.identity.Instance;
import dev.tutti.protocol.document.Reply;
import dev.tutti.protocol.transport.Message;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One request to some instances, from when it is sent until each has answered or been given up on. */
public final class Asking {
    private static final long SILENCE = Duration.ofMinutes(1).toMillis();
    private static final Reply OFFLINE = new Reply(Reply.Result.REFUSED, "it is offline");
    private static final Reply SILENT =
            new Reply(Reply.Result.UNKNOWN, "it has not answered for a minute; it may or may not have run the request");

    private record Pending(Message request, long heardAt) {}

    private final Map<Instance, Reply> replies = new LinkedHashMap<>();
    private final Map<Instance, Pending> pending = new LinkedHashMap<>();

    Asking() {}

    public boolean isOver() {
        return pending.isEmpty();
    }

    /** One that has stayed silent ends as {@link Reply.Result#UNKNOWN}. */
    public Map<Instance, Reply> replies() {
        return replies;
    }

    /** With no request, the instance is offline. */
    void add(Instance instance, @Nullable Message request, long now) {
        replies.put(instance, request == null ? OFFLINE : SILENT);
        if (request != null) {
            pending.put(instance, new Pending(request, now));
        }
    }

    void hear(Instance instance, Reply reply, long now) {
        if (reply.result() == Reply.Result.RUNNING) {
            pending.computeIfPresent(instance, (any, asked) -> new Pending(asked.request(), now));
        } else if (pending.remove(instance) != null) {
            replies.put(instance, reply);
        }
    }

    /** The requests to send now. */
    List<Message> unanswered(long now) {
        pending.values().removeIf(each -> now - each.heardAt() >= SILENCE);
        return pending.values().stream().map(Pending::request).toList();
    }

    String awaited() {
        return pending.keySet().stream().map(Instance::toString).findFirst().orElse("");
    }
}
