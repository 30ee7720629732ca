package dev.tutti.agent.job;

import static java.util.Objects.requireNonNull;

import dev.tutti.agent.uplink.Uplink;
import dev.tutti.identity.Address;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.transport.Message;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Sends with receipts, so that a slow link holds a job's output back rather than the heap filling with it. */
@SuppressWarnings("FutureReturnValueIgnored") // The receipt only wakes the agent.
record Post(Uplink uplink, Executor agentThread) {
    static boolean isAccepted(CompletableFuture<Void> receipt) {
        return receipt.isDone() && !receipt.isCompletedExceptionally();
    }

    boolean isOpen() {
        return uplink.connection() != null && !uplink.keyring().isRevoked();
    }

    Topic topic(Address reader, String key) {
        return new Topic(reader, Instance.ALL, uplink.self(), Topic.Kind.OUTCOME, key);
    }

    Letter letter(Topic topic, Record document) {
        return uplink.letter(topic.to(), topic.toInstance(), topic.kind(), topic.key(), document);
    }

    /** One that cannot be sealed counts as sent: its reader has chosen the key, and must not hold up the other. */
    CompletableFuture<Void> send(Letter letter, boolean retained) {
        String key = uplink.keyring().keyOf(letter.topic().to());
        try {
            return key == null
                    ? CompletableFuture.completedFuture(null)
                    : send(new Message(
                            letter.topic().toString(), uplink.keyring().seal(letter, key), retained));
        } catch (IllegalArgumentException unusableKey) {
            return CompletableFuture.completedFuture(null);
        }
    }

    private CompletableFuture<Void> send(Message message) {
        CompletableFuture<Void> receipt = requireNonNull(uplink.connection()).publish(message);
        receipt.thenRun(() -> agentThread.execute(() -> {}));
        return receipt;
    }
}
