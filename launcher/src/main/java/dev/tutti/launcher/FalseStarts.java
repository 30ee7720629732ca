package dev.tutti.launcher;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Counts the starts in a row that have ended within a minute, and not on request. A plugin that ends the JVM as it
 * starts would otherwise keep the agent from whoever could remove it.
 */
record FalseStarts(Path file) {
    private static final int MOST = 8;
    private static final Duration STABLE = Duration.ofMinutes(1);

    /** Counts this start, and returns whether there have been too many before it. It is not synced. */
    boolean tooMany() {
        boolean tooMany = file.toFile().length() >= MOST;
        try {
            Files.writeString(file, ".", CREATE, APPEND);
        } catch (IOException fullDisk) {
            System.err.println("tutti-agent: cannot count its starts: " + fullDisk.getMessage());
        }
        forgetOnceStable();
        return tooMany;
    }

    void forgetOnceStable() {
        if (Files.exists(file)) {
            CompletableFuture.delayedExecutor(STABLE.toSeconds(), TimeUnit.SECONDS, Runnable::run)
                    .execute(this::forget);
        }
    }

    void forget() {
        file.toFile().delete();
    }
}
