package dev.tutti.installer.internal;

import dev.tutti.agent.control.Control;
import dev.tutti.api.operation.Executor;
import dev.tutti.api.operation.Implementation;
import dev.tutti.api.operation.OperationContext;
import dev.tutti.api.operation.OperationFailedException;
import dev.tutti.launcher.host.Headers;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceReference;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.runtime.ServiceComponentRuntime;

/** Runs a bundle that is itself an operation's implementation. It stays a while, for the node's next operation. */
@Component
public final class BundleOperations implements Executor {
    private static final Duration LINGER = Duration.ofMinutes(1);

    private final BundleContext context;
    private final Bench bench;

    /** By jar. An agent never changes what is at one such path. */
    private final Map<Path, Guest> guests = new HashMap<>();

    private static final class Guest {
        @Nullable
        Bundle bundle;

        int users;
        long visits;
    }

    @Activate
    public BundleOperations(
            BundleContext context, @Reference Control control, @Reference ServiceComponentRuntime components) {
        this.context = context;
        bench = new Bench(context, control, components);
    }

    @Override
    public Set<String> artifactTypes() {
        return Set.of("tutti.artifacts.Bundle");
    }

    static Headers headersOf(Path jar) throws OperationFailedException {
        try {
            Headers headers = Headers.of(jar);
            if (headers.fragment()) {
                throw new IOException("it is a fragment, and only whole bundles can be installed");
            }
            return headers;
        } catch (IOException e) {
            throw new OperationFailedException(jar.getFileName() + " is refused: " + e.getMessage());
        }
    }

    @Override
    public Map<String, String> execute(OperationContext operation)
            throws OperationFailedException, IOException, InterruptedException {
        Path jar = operation.artifact();
        Guest guest = enter(jar);
        try {
            for (ServiceReference<?> service : Inspector.servicesOf(started(guest, operation))) {
                if (context.getService(service) instanceof Implementation implementation) {
                    return implementation.execute(operation);
                }
            }
            throw new OperationFailedException(
                    operation.artifactName() + " registers no service " + Implementation.class.getName());
        } finally {
            leave(jar, guest);
        }
    }

    private Bundle started(Guest guest, OperationContext operation)
            throws OperationFailedException, IOException, InterruptedException {
        synchronized (guest) {
            // The launcher removes guests when it swaps other bundles.
            if (guest.bundle == null || guest.bundle.getState() == Bundle.UNINSTALLED) {
                headersOf(operation.artifact());
                guest.bundle = bench.start(operation.artifact());
            }
            return guest.bundle;
        }
    }

    private synchronized Guest enter(Path jar) {
        Guest guest = guests.computeIfAbsent(jar, any -> new Guest());
        guest.users++;
        guest.visits++;
        return guest;
    }

    private synchronized void leave(Path jar, Guest guest) {
        long visits = guest.visits;
        if (--guest.users == 0) {
            CompletableFuture.delayedExecutor(LINGER.toSeconds(), TimeUnit.SECONDS, Runnable::run)
                    .execute(() -> dismiss(jar, guest, visits));
        }
    }

    private synchronized void dismiss(Path jar, Guest guest, long visits) {
        if (guest.visits == visits && guests.remove(jar, guest) && guest.bundle != null) {
            bench.retire(guest.bundle);
        }
    }

    /** The launcher removes the bundles. */
    @Deactivate
    synchronized void deactivate() {
        guests.clear();
    }
}
