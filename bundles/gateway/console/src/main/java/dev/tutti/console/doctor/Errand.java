package dev.tutti.console.doctor;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Work on a thread of its own, since a name lookup or a dead link cannot be interrupted. */
record Errand<T>(FutureTask<T> task) {
    /** For one step on the network, and for one tool. */
    static final Duration PATIENCE = Duration.ofSeconds(10);

    static <T> Errand<T> start(Callable<T> work) {
        var task = new FutureTask<>(work);
        var thread = new Thread(task, "tutti-doctor");
        thread.setDaemon(true);
        thread.start();
        return new Errand<>(task);
    }

    static <T> T briefly(Callable<T> work) throws IOException, InterruptedException {
        return start(work).result(PATIENCE);
    }

    T result(Duration patience) throws IOException, InterruptedException {
        try {
            return task.get(patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException(String.valueOf(e.getCause()), e);
        } catch (TimeoutException e) {
            task.cancel(true);
            throw new IOException("no answer within " + patience.toSeconds() + " s", e);
        }
    }
}
