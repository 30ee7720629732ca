package dev.tutti.launcher.host;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;
import org.osgi.framework.Bundle;

/** The launcher, as a service. It knows which bundles the agent is to run, and is registered anew for each swap. */
@ProviderType
public interface Host {
    /** How long a new transport or core has to reach the broker. */
    Duration TRIAL = Duration.ofSeconds(Long.getLong("tutti.trial.seconds", 90));

    /** Blocks until the launcher has started all that it will, and returns why it has left out others, by name. */
    Map<String, String> awaitLaunch();

    /** Whether the launcher has installed this bundle, or has found it at work and let it stay. */
    boolean hasLaunched(Bundle bundle);

    /** The selection that is on trial, or else the one that is kept. */
    Selection selection() throws IOException;

    /** Where the jars of claims go. {@link #keep} removes those that no claim names. */
    Path store();

    /** The jar that is to be run under a symbolic name, or null if there is none. A claim yields to a higher version. */
    @Nullable
    Path jarOf(String name, Selection selection);

    /** Whether the runtime has this bundle, and cannot do without it for a moment. */
    boolean isCore(String name);

    /** Makes a selection the one that every later start uses, and ends a trial. It is on disk when this returns. */
    void keep(Selection selection) throws IOException;

    /**
     * Notes a selection on disk, and begins to swap the bundles that it changes, with those that are wired to them.
     * Unless {@link #keep} is then called in time, the framework is replaced by one that runs the kept selection.
     */
    void tryOut(Selection selection) throws IOException;

    boolean isOnTrial();

    Runtimes runtimes();

    /** Why this selection has just failed its trial, or null if it has not. Each failure is told once. */
    @Nullable
    String takeFailureOf(Selection selection) throws IOException;
}
