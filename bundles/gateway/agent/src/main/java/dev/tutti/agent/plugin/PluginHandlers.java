package dev.tutti.agent.plugin;

import dev.tutti.agent.operation.Operations;
import dev.tutti.agent.request.Requests;
import dev.tutti.api.request.RequestHandler;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.document.Reply;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs other bundles' request handlers beside the agent's thread. One that throws or hangs fails its request. */
public final class PluginHandlers implements Requests.Handlers, AutoCloseable {
    private static final int MOST_AT_ONCE = 16;

    private final Switchboard switchboard;
    private final Consumer<Runnable> agentThread;
    private final ExecutorService threads = Executors.newCachedThreadPool(Operations.daemons("tutti-request"));
    private final Semaphore room = new Semaphore(MOST_AT_ONCE);

    public PluginHandlers(Switchboard switchboard, Consumer<Runnable> agentThread) {
        this.switchboard = switchboard;
        this.agentThread = agentThread;
    }

    @Override
    public Requests.@Nullable Handler of(String kind) {
        if (!switchboard.has(RequestHandler.class, List.of(kind))) {
            return null;
        }
        return (from, arguments, reply) -> {
            if (!room.tryAcquire()) {
                throw new IOException("it is busy with " + MOST_AT_ONCE + " other requests");
            }
            threads.execute(() -> {
                Reply answer = answer(kind, from, arguments);
                room.release();
                agentThread.accept(() -> reply.accept(answer));
            });
        };
    }

    private Reply answer(String kind, Instance from, Map<String, String> arguments) {
        try (Switchboard.Lease<RequestHandler> handler = switchboard.take(RequestHandler.class, List.of(kind))) {
            if (handler == null) {
                return new Reply(Reply.Result.REFUSED, "its handler has just been removed");
            }
            return Reply.done(Map.copyOf(handler.service().answer(from.toString(), arguments)));
        } catch (IOException e) {
            return new Reply(Reply.Result.REFUSED, String.valueOf(e.getMessage()));
        } catch (Exception | Error e) {
            return new Reply(Reply.Result.FAILED, e.toString());
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
