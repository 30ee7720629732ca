package dev.tutti.launcher;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.tutti.launcher.host.Guard;
import dev.tutti.launcher.host.Host;
import dev.tutti.launcher.host.Reasons;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.felix.framework.FrameworkFactory;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleEvent;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkEvent;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceRegistration;
import org.osgi.framework.SynchronousBundleListener;
import org.osgi.framework.launch.Framework;
import org.osgi.framework.wiring.FrameworkWiring;

/** Felix, from its start to its stop. It may serve several lives. */
final class Container {
    /** Longer than it takes to end an operation that ignores SIGTERM. */
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(30);

    private static final String BY_REFERENCE = "reference:";
    private static final String AGENT = "dev.tutti.agent.control.Control";

    private final Framework framework;
    private final CompletableFuture<Void> stopping = new CompletableFuture<>();
    private volatile Map<String, Bundle> stayed = Map.of();
    private @Nullable ServiceRegistration<Host> registration;

    Container(Path home, Path cache) {
        Map<String, String> settings = new HashMap<>();
        settings.put("tutti.agent.home", home.toString());
        settings.put(Constants.FRAMEWORK_STORAGE, cache.toString());
        // Nothing is kept from the last run, so neither a power cut nor a new runtime can spoil the start.
        settings.put(Constants.FRAMEWORK_STORAGE_CLEAN, Constants.FRAMEWORK_STORAGE_CLEAN_ONFIRSTINIT);
        // A plugin starts beside the one that it replaces, which may have the same version.
        settings.put(Constants.FRAMEWORK_BSNVERSION, Constants.FRAMEWORK_BSNVERSION_MULTIPLE);
        settings.put(Constants.FRAMEWORK_SYSTEMPACKAGES_EXTRA, Host.class.getPackageName() + ";version=0.1.0");
        settings.put("felix.cache.locking", "false");
        // Felix's handlers reach into the JDK by reflection, and no bundle needs them.
        settings.put("felix.service.urlhandlers", "false");
        // A pool of threads would outlast the one resolution that most agents ever make.
        settings.put("felix.resolver.parallelism", "1");
        framework = new FrameworkFactory().newFramework(settings);
    }

    /** Begins a life. */
    void open(Host host) throws LaunchException {
        try {
            if (registration == null) {
                start();
            }
            registration = context().registerService(Host.class, host, null);
        } catch (BundleException | IllegalStateException e) {
            throw new LaunchException("the framework cannot start: " + Reasons.of(e));
        }
    }

    private void start() throws BundleException {
        framework.start();
        context().addBundleListener((SynchronousBundleListener) event -> {
            if (event.getType() == BundleEvent.STOPPING && event.getBundle().equals(framework)) {
                stopping.complete(null);
            }
        });
    }

    /** Ends a life, and leaves only the bundles that can stay at work in the next. Returns why it cannot, or null. */
    @Nullable
    String clearFor(Map<String, Path> jars, Set<String> core) throws InterruptedException {
        return Guard.failureOf(STOP_TIMEOUT.multipliedBy(2), () -> {
            requireNonNull(registration).unregister();
            new Clearance(context(), jars, core).run();
            stayed = Stream.of(context().getBundles())
                    .filter(bundle -> !bundle.equals(framework))
                    .collect(toMap(Bundle::getSymbolicName, bundle -> bundle));
            return stopping.isDone() ? "the framework is stopping" : null;
        });
    }

    static String locationOf(Path jar) {
        return BY_REFERENCE + jar.toUri();
    }

    boolean hasLaunched(Bundle bundle) {
        return bundle.getLocation().startsWith(BY_REFERENCE) || stayed.containsValue(bundle);
    }

    /** Returns the one that has stayed under this name, if any. */
    Bundle install(String name, Path jar) throws LaunchException {
        try {
            Bundle old = stayed.get(name);
            return old != null ? old : context().installBundle(locationOf(jar));
        } catch (BundleException | IllegalStateException e) {
            throw new LaunchException("the bundle " + name + " cannot be installed: " + Reasons.of(e));
        }
    }

    /** Wires those that can be wired now, so that no bundle which is installed later can come between them. */
    void resolve() {
        framework.adapt(FrameworkWiring.class).resolveBundles(null);
    }

    void start(Bundle bundle, Duration patience) throws LaunchException, InterruptedException {
        String failure = Guard.failureOf(patience, () -> {
            bundle.start(Bundle.START_TRANSIENT);
            return null;
        });
        if (failure != null) {
            throw new LaunchException("the bundle " + bundle.getSymbolicName() + " cannot start: " + failure);
        }
    }

    boolean hasAgent() {
        try {
            return !stopping.isDone() && context().getAllServiceReferences(AGENT, null) != null;
        } catch (InvalidSyntaxException | IllegalStateException e) {
            return false;
        }
    }

    private BundleContext context() {
        BundleContext context = framework.getBundleContext();
        if (context == null) {
            throw new IllegalStateException("the framework has stopped");
        }
        return context;
    }

    /** Completes when the framework begins to stop, whoever has asked for that. */
    CompletableFuture<Void> stopping() {
        return stopping;
    }

    /** Returns whether the framework stopped in time. */
    boolean stop() {
        try {
            framework.stop();
            return framework.waitForStop(STOP_TIMEOUT.toMillis()).getType() != FrameworkEvent.WAIT_TIMEDOUT;
        } catch (BundleException | InterruptedException e) {
            return false;
        }
    }
}
