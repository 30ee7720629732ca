package dev.tutti.agent.operation;

import static java.util.Objects.requireNonNull;

import dev.tutti.api.operation.Executor;
import dev.tutti.api.operation.OperationContext;
import dev.tutti.api.operation.OperationFailedException;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Which executor each thread is in, so that it can be called out of one whose bundle is being swapped. */
final class Shifts {
    private final Map<Thread, Executor> atWork = new HashMap<>();
    private final Set<Thread> calledOut = new HashSet<>();

    /** Returns the outputs, or null if the thread has been called out before it had any. */
    @Nullable
    Map<String, String> work(Executor executor, OperationContext operation)
            throws OperationFailedException, IOException, InterruptedException {
        begin(executor);
        try {
            return requireNonNull(executor.execute(operation), "the executor has returned null");
        } catch (OperationFailedException | IOException | InterruptedException | RuntimeException e) {
            if (!end() || operation.isCancelled()) {
                throw e;
            }
            return null;
        } finally {
            end();
        }
    }

    private synchronized void begin(Executor executor) {
        atWork.put(Thread.currentThread(), executor);
    }

    /** Returns whether it was called out, and takes back that interrupt. */
    private synchronized boolean end() {
        atWork.remove(Thread.currentThread());
        notifyAll();
        boolean called = calledOut.remove(Thread.currentThread());
        if (called) {
            Thread.interrupted();
        }
        return called;
    }

    /** Waits for them to leave, since they may need the bundle's classes for that. */
    @SuppressWarnings("ReferenceEquality") // A plugin's equals is its own code.
    synchronized void callOutOf(Executor executor, Duration patience) throws InterruptedException {
        atWork.forEach((thread, in) -> {
            if (in == executor && calledOut.add(thread)) {
                thread.interrupt();
            }
        });
        long until = System.nanoTime() + patience.toNanos();
        while (atWork.values().stream().anyMatch(in -> in == executor) && until - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, until - System.nanoTime());
        }
    }
}
