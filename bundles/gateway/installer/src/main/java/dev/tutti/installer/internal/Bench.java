package dev.tutti.installer.internal;

import dev.tutti.agent.control.Control;
import dev.tutti.api.operation.OperationFailedException;
import dev.tutti.launcher.host.Guard;
import dev.tutti.launcher.host.Reasons;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceRegistration;
import org.osgi.framework.hooks.resolver.ResolverHookFactory;
import org.osgi.framework.wiring.FrameworkWiring;
import org.osgi.service.component.runtime.ServiceComponentRuntime;

/** Brings a bundle up beside those at work, where nothing is given to it until it has been found sound. */
final class Bench {
    private final BundleContext context;
    private final Control control;
    private final Inspector inspector;
    private final Set<Long> retired = ConcurrentHashMap.newKeySet();

    Bench(BundleContext context, Control control, ServiceComponentRuntime components) {
        this.context = context;
        this.control = control;
        inspector = new Inspector(context, components);
    }

    /** Returns it active, and withheld. If it throws, nothing is left of it. */
    Bundle start(Path jar) throws OperationFailedException, IOException, InterruptedException {
        return tried(jar, bundle -> () -> {
            bundle.start(Bundle.START_TRANSIENT);
            return inspector.faultOf(bundle);
        });
    }

    /** What is wrong with one that the launcher has started, or null. */
    @Nullable
    String faultOf(Bundle bundle) throws InterruptedException {
        return Guard.failureOf(Guard.PLUGIN, () -> inspector.faultOf(bundle));
    }

    /** Throws unless all that the bundle requires is here. None of its code runs. */
    void checkResolves(Path jar) throws OperationFailedException, IOException, InterruptedException {
        FrameworkWiring wiring = context.getBundle(Constants.SYSTEM_BUNDLE_ID).adapt(FrameworkWiring.class);
        retire(tried(jar, bundle -> () -> {
            if (!wiring.resolveBundles(List.of(bundle))) {
                // Only a start says why.
                bundle.start(Bundle.START_TRANSIENT);
            }
            return null;
        }));
    }

    private Bundle tried(Path jar, Function<Bundle, Callable<@Nullable String>> test)
            throws OperationFailedException, IOException, InterruptedException {
        Bundle bundle;
        // Felix makes a copy, so the jar may go while operations still run on this bundle.
        try (InputStream content = Files.newInputStream(jar)) {
            bundle = context.installBundle("tutti:" + UUID.randomUUID() + "/" + jar.getFileName(), content);
        } catch (BundleException e) {
            throw new OperationFailedException("the bundle cannot be installed: " + Reasons.of(e));
        }
        control.withhold(bundle.getBundleId());
        ServiceRegistration<?> isolation =
                context.registerService(ResolverHookFactory.class, new Isolation(retired), null);
        try {
            String failure = Guard.failureOf(Guard.PLUGIN, test.apply(bundle));
            if (failure != null) {
                throw new OperationFailedException(
                        bundle.getSymbolicName() + " " + bundle.getVersion() + " is refused: " + failure);
            }
            return bundle;
        } catch (OperationFailedException | InterruptedException e) {
            retire(bundle);
            throw e;
        } finally {
            isolation.unregister();
        }
    }

    /** Gives it no new work, and removes it once it has finished the work that it has. */
    @SuppressWarnings("FutureReturnValueIgnored") // The guard reports a failure.
    void retire(Bundle bundle) {
        long id = bundle.getBundleId();
        retired.add(id);
        control.withhold(id);
        control.whenIdle(id)
                .thenRun(() -> Guard.discard(bundle, () -> {
                    retired.remove(id);
                    control.offer(id);
                }));
    }
}
