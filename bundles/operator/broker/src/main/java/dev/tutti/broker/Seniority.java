package dev.tutti.broker;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tutti.protocol.transport.Connection;
import dev.tutti.protocol.transport.Message;
import dev.tutti.protocol.transport.Transport;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Since when a node of a pair has been running. Both compare the same two numbers, so they agree on which is the
 * senior even if a clock is wrong.
 */
record Seniority(int node, long since) {
    private static final int PATIENCE_SECONDS = 20;

    static String topicOf(int node) {
        return "pair/since/" + node;
    }

    /** Asks a node. Throws if it is down, out of reach, or not open yet. */
    @SuppressWarnings("FutureReturnValueIgnored") // A failure ends the connection.
    static Seniority of(int node, Transport transport, Transport.Dial dial) throws IOException, InterruptedException {
        var answer = new CompletableFuture<Message>();
        try (Connection connection = transport.connect(dial, new Transport.Listener() {
            @Override
            public void received(Message message) {
                answer.complete(message);
            }

            @Override
            public void lost(String reason) {
                answer.completeExceptionally(new IOException(reason));
            }
        })) {
            connection.subscribe(List.of(topicOf(node)));
            byte[] since = answer.get(PATIENCE_SECONDS, TimeUnit.SECONDS).payload();
            return new Seniority(node, Long.parseLong(new String(since, US_ASCII)));
        } catch (ExecutionException e) {
            throw new IOException(e.getCause());
        } catch (TimeoutException | NumberFormatException e) {
            throw new IOException("it does not answer as node " + node, e);
        }
    }

    Message message() {
        return new Message(topicOf(node), Long.toString(since).getBytes(US_ASCII), true);
    }

    boolean isAbove(Seniority other) {
        return since != other.since ? since < other.since : node < other.node;
    }
}
