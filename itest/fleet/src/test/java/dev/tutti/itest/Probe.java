package dev.tutti.itest;

import static java.nio.file.StandardOpenOption.APPEND;

import dev.tutti.api.operation.Executor;
import dev.tutti.api.operation.OperationContext;
import dev.tutti.api.operation.OperationFailedException;
import dev.tutti.protocol.transport.Connection;
import dev.tutti.protocol.transport.Transport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;

/** The code of the tests' bundles. It writes down what happens to it, and does what its manifest asks. */
public final class Probe implements BundleActivator, Executor {
    private volatile boolean stopped;
    private Bundle bundle;

    @Override
    public void start(BundleContext context) throws IOException, InterruptedException {
        bundle = context.getBundle();
        switch (String.valueOf(bundle.getHeaders().get("Probe-Start"))) {
            case "throws" -> throw new IllegalStateException("no sensor");
            case "hangs" -> Thread.sleep(Long.MAX_VALUE);
            case "halts" -> Runtime.getRuntime().halt(9);
            case "obeys" -> obey(context);
            case "deaf" -> context.registerService(Transport.class, new Deaf(), null);
            default -> context.registerService(Executor.class, this, null);
        }
        note("starts");
    }

    private void obey(BundleContext context) {
        if (Files.exists(stage().resolve("halt"))) {
            Runtime.getRuntime().halt(9);
        }
        context.registerService(Executor.class, this, null);
    }

    @Override
    public void stop(BundleContext context) throws IOException {
        stopped = true;
        note("stops");
    }

    @Override
    public Set<String> artifactTypes() {
        return Set.of(bundle.getSymbolicName() + ".Artifact");
    }

    @Override
    public Map<String, String> execute(OperationContext operation)
            throws OperationFailedException, IOException, InterruptedException {
        String step = operation.environment().get("TUTTI_NODE") + "." + operation.operation();
        note("runs " + step);
        Thread.sleep(Long.parseLong(operation.environment().getOrDefault("millis", "0")));
        while (Files.exists(stage().resolve(step + ".hang"))) {
            Thread.sleep(20);
        }
        if (stopped) {
            note("fails " + step);
            throw new OperationFailedException("the bundle was stopped under it");
        }
        return Map.of(
                "version",
                bundle.getVersion().toString(),
                "classes",
                FrameworkUtil.getBundle(Probe.class).getVersion().toString(),
                "pid",
                Long.toString(ProcessHandle.current().pid()),
                "context",
                operation.artifacts().keySet() + " " + operation.isCancelled() + " "
                        + operation.timeLeft().plusSeconds(30).toMinutes());
    }

    private Path stage() {
        return Path.of(bundle.getHeaders().get("Probe-Stage"));
    }

    private void note(String what) throws IOException {
        // It outlives its test.
        if (Files.exists(stage())) {
            Files.writeString(
                    stage().resolve("events"),
                    bundle.getSymbolicName() + " " + bundle.getVersion().getMajor() + " " + what + "\n",
                    APPEND);
        }
    }

    static final class Deaf implements Transport {
        @Override
        public Connection connect(Dial dial, Listener listener) throws IOException {
            throw new IOException("it cannot hear");
        }
    }

    /** A component that can be made until its stage has a file called broken. */
    public static final class Fickle {
        void activate(BundleContext context) {
            if (Files.exists(Path.of(context.getBundle().getHeaders().get("Probe-Stage"), "broken"))) {
                throw new IllegalStateException("no modem");
            }
        }
    }

    /** A component that cannot be made. */
    public static final class Broken implements Runnable {
        public Broken() {
            throw new IllegalStateException("no serial port");
        }

        @Override
        public void run() {}
    }
}
