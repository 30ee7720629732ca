package dev.tutti.client.deployment;

import static java.util.Objects.requireNonNull;

import dev.tutti.client.RefusedException;
import dev.tutti.client.session.Asking;
import dev.tutti.identity.Address;
import dev.tutti.protocol.document.Request;
import dev.tutti.tosca.model.Value;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The operations that a workflow waits for. An agent is sent a few at a time: it runs only 16 at once, and each request
 * that waits there is sent again and again.
 */
final class Calls {
    private static final int MOST_AT_AN_AGENT = 64;

    /** {@code done} is given the failure, or null. */
    record Call(String node, String operation, Map<String, Value> inputs, Consumer<@Nullable String> done) {}

    private static final class Lane {
        final Deque<Call> waiting = new ArrayDeque<>();
        int sent;
    }

    private record Sent(Call call, Lane lane) {}

    private final Nodes nodes;
    private final Map<Address, Lane> lanes = new HashMap<>();
    private final Map<Asking, Sent> underWay = new LinkedHashMap<>();

    Calls(Nodes nodes) {
        this.nodes = nodes;
    }

    void add(Call call) throws IOException, InterruptedException {
        Lane lane = lanes.computeIfAbsent(nodes.holdersOf(call.node()).get(0).agent(), any -> new Lane());
        lane.waiting.add(call);
        fill(lane);
    }

    /** Returns once one has ended, and has been told so. */
    void awaitAny() throws IOException, InterruptedException {
        nodes.requester().awaitAny(underWay.keySet());
        List<Asking> ended = underWay.keySet().stream().filter(Asking::isOver).toList();
        for (Asking over : ended) {
            Sent sent = requireNonNull(underWay.remove(over));
            sent.lane().sent--;
            sent.call().done().accept(failureOf(over));
            fill(sent.lane());
        }
    }

    private void fill(Lane lane) throws IOException, InterruptedException {
        while (lane.sent < MOST_AT_AN_AGENT && !lane.waiting.isEmpty()) {
            Call call = lane.waiting.remove();
            try {
                underWay.put(
                        nodes.begin(Request.INVOKE, call.node(), call.operation(), call.inputs()),
                        new Sent(call, lane));
                lane.sent++;
            } catch (RefusedException e) {
                call.done().accept(String.valueOf(e.getMessage()));
            }
        }
    }

    private static @Nullable String failureOf(Asking over) {
        return Invocation.of(over).stream()
                .filter(each -> each.failure() != null)
                .map(each -> "on " + each.instance() + ", " + each.failure())
                .findFirst()
                .orElse(null);
    }
}
