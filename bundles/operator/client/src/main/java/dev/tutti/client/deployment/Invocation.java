package dev.tutti.client.deployment;

import dev.tutti.client.session.Asking;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.document.Reply;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One operation or notification of a node, as one instance took it.
 *
 * @param failure null if it has succeeded
 * @param log the last lines of one that has failed
 */
public record Invocation(Instance instance, @Nullable String failure, String log, Map<String, String> outputs) {
    static List<Invocation> of(Asking over) {
        return over.replies().entrySet().stream()
                .map(each -> of(each.getKey(), each.getValue()))
                .toList();
    }

    private static Invocation of(Instance instance, Reply reply) {
        return reply.result() == Reply.Result.DONE
                ? new Invocation(instance, null, "", reply.parts())
                : new Invocation(instance, reply.note(), reply.parts().getOrDefault("log", ""), Map.of());
    }
}
