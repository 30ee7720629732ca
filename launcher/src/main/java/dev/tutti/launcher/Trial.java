package dev.tutti.launcher;

import dev.tutti.launcher.host.Host;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The time that new bundles or a new runtime have to prove themselves. It is passed or given up, never both. */
final class Trial {
    interface Commit {
        void run() throws IOException;
    }

    private final CompletableFuture<Void> passed = new CompletableFuture<>();
    private boolean givenUp;

    synchronized void pass(Commit commit) throws IOException {
        if (givenUp) {
            throw new IOException("the trial has just run out of time");
        }
        commit.run();
        passed.complete(null);
    }

    boolean isPassed() {
        return passed.isDone();
    }

    /** Throws unless it is passed in time, and before the framework stops. */
    void await(CompletableFuture<Void> stopping) throws LaunchException {
        long seconds = Host.TRIAL.toSeconds();
        CompletableFuture.anyOf(passed, stopping)
                .completeOnTimeout(null, seconds, TimeUnit.SECONDS)
                .join();
        synchronized (this) {
            givenUp = !passed.isDone();
            if (givenUp) {
                throw new LaunchException(
                        stopping.isDone()
                                ? "the agent stopped by itself"
                                : "the agent had not reached the broker after " + seconds + " seconds");
            }
        }
    }
}
