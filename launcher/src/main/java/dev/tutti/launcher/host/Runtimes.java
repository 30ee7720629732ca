package dev.tutti.launcher.host;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** The runtime at work, and the slots for others. One thread at a time may change them. */
@ProviderType
public interface Runtimes {
    /** Stands for the runtime that the gateway came with, where a slot is named. */
    String FACTORY = "factory";

    /** That of the runtime at work. */
    String slot();

    String version();

    /**
     * Fills a slot with links to a runtime's files, unless it is full already.
     *
     * @param dates of some of the files, in seconds: the class-data archive counts only with those that it has recorded
     */
    void stage(String slot, Path files, Map<String, Long> dates) throws IOException;

    /**
     * Notes a slot on disk, and begins to replace what differs in it: bundles, or the process. Unless {@link #keep} is
     * then called in time, the agent is replaced by one that runs as this one does.
     */
    void tryOut(String slot) throws IOException;

    boolean isOnTrial();

    /**
     * Makes the runtime at work the one that every later start uses, and ends a trial. It is on disk when this returns.
     *
     * @return whether this process was started for the trial alone, and is now to {@link #makeWay}
     */
    boolean keep() throws IOException;

    /** Whether this is the factory runtime in the place of one that kept ending, which a service manager could start. */
    boolean isStandingIn() throws IOException;

    /** Begins to end this process, so that an ordinary one takes its place. */
    void makeWay();

    /** Why this slot has just failed its trial, or null if it has not. Each failure is told once. */
    @Nullable
    String takeFailureOf(String slot) throws IOException;

    /** Empties the slots that nothing runs from, or is to. */
    void sweep() throws IOException;
}
