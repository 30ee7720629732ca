package dev.tutti.launcher;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.tutti.launcher.descriptor.DescriptorLoader;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/**
 * Runs the bundles of a runtime as one agent. It exits with 0 only when a signal asked it to, so that a service
 * manager restarts it in every other case. A bundle that cannot go on stops the framework; it does not exit the JVM.
 */
public final class Launcher {
    private static final String LAUNCH_MECHANISM = "jdk.lang.Process.launchMechanism";
    private static final int FIRST_JAVA_TO_DEPRECATE_VFORK = 25;

    private Launcher() {}

    public static void main(String[] arguments) throws InterruptedException {
        if (arguments.length != 2) {
            System.err.println("usage: Launcher RUNTIME_DIR AGENT_DIR");
            System.exit(2);
        }
        // The default goes through a helper program, which costs each operation one more exec.
        if (Runtime.version().feature() < FIRST_JAVA_TO_DEPRECATE_VFORK) {
            System.getProperties().putIfAbsent(LAUNCH_MECHANISM, "VFORK");
        }
        WarmUp.begin();
        Thread.currentThread().setContextClassLoader(new DescriptorLoader());
        Shutdown shutdown = new Shutdown();
        Supervisor supervisor = Supervisor.ofThisProcess();
        supervisor.shareFate();
        try {
            run(Path.of(arguments[0]), Path.of(arguments[1]), supervisor, shutdown);
            shutdown.fail("the framework has stopped");
        } catch (LaunchException e) {
            shutdown.fail(e.problem());
        } catch (IOException | RuntimeException e) {
            shutdown.fail("cannot start: " + e);
        }
    }

    private static void run(Path runtime, Path agent, Supervisor supervisor, Shutdown shutdown)
            throws LaunchException, IOException, InterruptedException {
        if (!Files.isDirectory(agent)) {
            throw new LaunchException("the agent's folder " + agent + " does not exist");
        }
        Path home = agent.toRealPath();
        Path state = Files.createDirectories(
                home.resolve("state"),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        Site site = Site.of(runtime, home, supervisor);
        // The kernel drops the lock when the process ends, however it ends.
        try (FileChannel lock = FileChannel.open(state.resolve("launcher.lock"), CREATE, WRITE)) {
            if (lock.tryLock() == null) {
                throw new LaunchException("another agent is already running in " + home);
            }
            var falseStarts = new FalseStarts(state.resolve("starts"));
            // The factory runtime's script counts these.
            var ofTheSlot = new FalseStarts(site.slots().folder().resolve("starts"));
            ofTheSlot.forgetOnceStable();
            Runnable forgive = () -> List.of(falseStarts, ofTheSlot).forEach(FalseStarts::forget);
            shutdown.onRequest(forgive);
            if (!new Lives(site, shutdown, Complaints.overhearing(), falseStarts).run()) {
                return;
            }
            shutdown.replace(null);
            forgive.run();
        }
        supervisor.startAgain(site, shutdown);
    }
}
