package dev.tutti.agent;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/** The one thread that owns the agent. All that has come in is taken before a turn, so one sync serves it all. */
final class AgentThread {
    /** Beyond this the broker is held back, rather than the heap filled. */
    private static final int MOST_UNREAD_MESSAGES = 16;

    private static final int BYTES_PER_PLACE = 256 << 10;
    private static final int MOST_PER_TURN = 64;
    private static final int ANSWER_SECONDS = 15;

    private final BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();
    private final Semaphore room = new Semaphore(MOST_UNREAD_MESSAGES);
    private final long origin = System.nanoTime();
    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile boolean stopping;

    long millis() {
        return (System.nanoTime() - origin) / 1_000_000;
    }

    void post(Runnable task) {
        tasks.add(task);
    }

    /** For other threads. It waits only so long, so that an agent that is stuck takes no others with it. */
    <T> T ask(Callable<T> question) throws IOException, InterruptedException {
        var task = new FutureTask<>(question);
        post(task);
        try {
            return task.get(ANSWER_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw new IOException(String.valueOf(e.getCause()), e);
        } catch (TimeoutException e) {
            task.cancel(false);
            throw new IOException("the agent has been busy for " + ANSWER_SECONDS + " seconds; try again", e);
        }
    }

    /** A large message takes the room of several. */
    void postWhenThereIsRoom(int bytes, Runnable task) throws InterruptedException {
        int places = Math.min(MOST_UNREAD_MESSAGES, 1 + bytes / BYTES_PER_PLACE);
        room.acquire(places);
        post(() -> {
            room.release(places);
            task.run();
        });
    }

    /** {@code broken} is told of a fault in the agent itself, after which its state cannot be trusted. */
    void start(Agent agent, Consumer<Throwable> broken) {
        // Reading a subgraph needs more stack than the gateway's other threads are given.
        var thread = new Thread(null, () -> run(agent), "tutti-agent", 1 << 20);
        thread.setUncaughtExceptionHandler((any, fault) -> broken.accept(fault));
        thread.start();
    }

    private void run(Agent agent) {
        List<Runnable> batch = new ArrayList<>();
        var heap = new Heap();
        try {
            for (long due = 0; !stopping; due = Math.min(agent.turn(), heap.trim(millis()))) {
                Runnable first = tasks.poll(due - millis(), TimeUnit.MILLISECONDS);
                if (first != null) {
                    batch.add(first);
                    tasks.drainTo(batch, MOST_PER_TURN);
                    batch.forEach(Runnable::run);
                    batch.clear();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            ended.countDown();
        }
    }

    /** Returns once the results that have come in so far are on disk. */
    void stop() throws InterruptedException {
        post(() -> stopping = true);
        ended.await();
    }
}
