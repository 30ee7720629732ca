package dev.tutti.launcher;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The two ways in which the agent ends. Both stop the framework first. */
final class Shutdown {
    private final AtomicBoolean signalled = new AtomicBoolean();
    private final AtomicInteger exitCode = new AtomicInteger();
    private volatile @Nullable Container container;
    private volatile @Nullable Process successor;
    private volatile Runnable onRequest = () -> {};

    Shutdown() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::finish, "tutti-shutdown"));
    }

    /** Runs if it is a signal that ends the agent. */
    void onRequest(Runnable action) {
        onRequest = action;
    }

    @Nullable
    Container container() {
        return container;
    }

    /** Stops the last container. From now on the JVM stops the next one as it exits. */
    void replace(@Nullable Container next) throws LaunchException {
        Container last = container;
        if (last != null && !last.stop()) {
            throw new LaunchException("the framework did not stop in time");
        }
        container = next;
        if (signalled.get()) {
            throw new LaunchException("it has been told to stop");
        }
    }

    /** From now on a signal is for that process, and this one ends as it does. */
    void passOnTo(Process agent) {
        successor = agent;
    }

    /** Reports the problem and exits with 1, unless it is only the result of a signal. */
    void fail(String problem) {
        if (!signalled.get()) {
            System.err.println("tutti-agent: " + problem);
            exitCode.set(1);
            System.exit(1);
        }
    }

    private void finish() {
        signalled.set(true);
        Process agent = successor;
        if (agent != null && agent.toHandle().destroy()) {
            Runtime.getRuntime().halt(agent.onExit().join().exitValue());
        }
        // A signal ends the JVM without a call of exit.
        boolean called = Thread.getAllStackTraces().values().stream()
                .flatMap(Stream::of)
                .anyMatch(frame -> frame.getClassName().equals(Runtime.class.getName())
                        && frame.getMethodName().equals("exit"));
        if (!called) {
            onRequest.run();
        } else if (exitCode.getAndSet(1) == 0) {
            System.err.println("tutti-agent: a bundle has called System.exit");
        }
        Container last = container;
        if (last != null && !last.stop()) {
            System.err.println("tutti-agent: the framework did not stop in time");
            exitCode.set(1);
        }
        // Left alone, the JVM would report an orderly stop as death by the signal.
        Runtime.getRuntime().halt(exitCode.get());
    }
}
