package dev.tutti.launcher.host;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleException;

/** Runs a bundle's own code, such as its start, on a thread that can be given up on. */
public final class Guard {
    /** How long a plugin has to start. */
    public static final Duration PLUGIN = Host.TRIAL.dividedBy(3);

    private Guard() {}

    /** Returns what the work returns: why it has failed, or null. If it throws or hangs, that is why. */
    public static @Nullable String failureOf(Duration patience, Callable<@Nullable String> work)
            throws InterruptedException {
        FutureTask<@Nullable String> task = new FutureTask<>(work);
        detach(task);
        try {
            return task.get(patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            return Reasons.of(e);
        } catch (TimeoutException e) {
            return "it had not started after " + patience.toSeconds() + " seconds";
        } finally {
            task.cancel(true);
        }
    }

    /** Stops and removes a bundle, without waiting for that. */
    public static void discard(Bundle bundle, Runnable afterwards) {
        detach(() -> {
            try {
                if (bundle.getState() != Bundle.UNINSTALLED) {
                    bundle.uninstall();
                }
                afterwards.run();
            } catch (BundleException | IllegalStateException e) {
                System.err.println("tutti-agent: cannot remove " + bundle + ": " + Reasons.of(e));
            }
        });
    }

    private static void detach(Runnable work) {
        var thread = new Thread(work, "tutti-bundle");
        thread.setDaemon(true);
        thread.start();
    }
}
