package dev.tutti.terminal;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Ends a wait for the agent at Ctrl-C or at a time limit. It interrupts nothing but such a wait. */
final class Patience {
    interface Wait {
        void run() throws IOException, InterruptedException;
    }

    private volatile CompletableFuture<Void> current = new CompletableFuture<>();

    /** Any thread may call. */
    void cancel() {
        current.cancel(false);
    }

    /** Throws {@link CancellationException} after {@link #cancel}. */
    @SuppressWarnings("FutureReturnValueIgnored") // The future is only an alarm.
    void await(@Nullable Duration limit, Wait wait) throws IOException, TimeoutException {
        Thread waiter = Thread.currentThread();
        var alarm = new CompletableFuture<Void>();
        CompletableFuture<?> rung = alarm.handle((none, cause) -> {
            waiter.interrupt();
            return cause;
        });
        current = alarm;
        if (limit != null) {
            alarm.orTimeout(limit.toNanos(), NANOSECONDS);
        }
        try {
            wait.run();
        } catch (IOException | InterruptedException e) {
            if (alarm.isCancelled()) {
                throw new CancellationException();
            } else if (alarm.isDone()) {
                throw new TimeoutException();
            }
            throw e instanceof IOException failure ? failure : new IOException(e);
        } finally {
            // Whoever rings it, the interrupt has come by now, and cannot hit what follows.
            alarm.complete(null);
            rung.join();
            Thread.interrupted();
        }
    }
}
