package dev.tutti.installer.internal;

import dev.tutti.agent.control.Control;
import dev.tutti.api.operation.OperationContext;
import dev.tutti.api.operation.OperationFailedException;
import dev.tutti.launcher.host.Headers;
import dev.tutti.launcher.host.Host;
import dev.tutti.launcher.host.Selection;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.wiring.BundleWiring;

/** Takes the agent from one selection of bundles to the next, or leaves it as it was. */
record Changeover(Host host, Control control, Bench bench, Roll roll, OperationContext operation) {
    private static final String TRANSPORT = "dev.tutti.protocol.transport.Transport";

    /** Either may be absent. */
    private record Swap(
            String name, @Nullable Bundle old, @Nullable Path jar) {}

    /** Keeps a core that is on trial, now that it has come as far as running an operation. */
    void endTrial() throws OperationFailedException, IOException, InterruptedException {
        if (host.isOnTrial()) {
            new Pause(control, operation).awaitConnection();
            host.keep(host.selection());
        }
    }

    /** Only the bundles of these names are looked at. */
    void to(Selection next, Set<String> names) throws OperationFailedException, IOException, InterruptedException {
        Map<String, Bundle> atWork = roll.atWork();
        List<Swap> swaps = names.stream()
                .map(name -> new Swap(name, atWork.get(name), host.jarOf(name, next)))
                .filter(swap -> !Roll.isFrom(swap.old(), swap.jar()))
                .toList();
        for (Swap swap : swaps) {
            if (needsRefresh(swap)) {
                refresh(next, swap);
            }
        }
        swapHot(next, swaps);
    }

    private boolean needsRefresh(Swap swap) throws IOException {
        return host.isCore(swap.name())
                || !usersOf(swap.old()).isEmpty()
                || (swap.old() != null
                        && swap.jar() != null
                        && Headers.of(swap.jar()).singleton());
    }

    /** The bundles at work that are wired to this one, and so would go on using its classes. */
    private List<String> usersOf(@Nullable Bundle bundle) {
        BundleWiring wiring = bundle == null ? null : bundle.adapt(BundleWiring.class);
        return wiring == null
                ? List.of()
                : wiring.getProvidedWires(null).stream()
                        .map(wire -> wire.getRequirer().getBundle())
                        .filter(user -> !user.equals(bundle) && roll.atWork().containsValue(user))
                        .map(Bundle::getSymbolicName)
                        .distinct()
                        .toList();
    }

    private void swapHot(Selection next, List<Swap> swaps)
            throws OperationFailedException, IOException, InterruptedException {
        Map<String, Bundle> fresh = new HashMap<>();
        List<Bundle> old =
                swaps.stream().flatMap(swap -> Stream.ofNullable(swap.old())).toList();
        try {
            for (Swap swap : swaps) {
                if (swap.jar() != null) {
                    fresh.put(swap.name(), bench.start(swap.jar()));
                }
            }
            if (Stream.concat(fresh.values().stream(), old.stream()).anyMatch(Changeover::isTransport)) {
                dialAnew(fresh.values(), old);
            }
            host.keep(next);
        } catch (OperationFailedException | IOException | InterruptedException e) {
            old.forEach(bundle -> control.offer(bundle.getBundleId()));
            fresh.values().forEach(bench::retire);
            throw e;
        }
        fresh.values().forEach(bundle -> control.offer(bundle.getBundleId()));
        for (Swap swap : swaps) {
            roll.put(swap.name(), fresh.get(swap.name()));
            if (swap.old() != null) {
                bench.retire(swap.old());
            }
        }
    }

    private static boolean isTransport(Bundle bundle) {
        return Inspector.servicesOf(bundle).stream()
                .anyMatch(service -> Inspector.typesOf(service).contains(TRANSPORT));
    }

    /** A transport that cannot connect, or none at all, would cut the gateway off from whoever could mend it. */
    private void dialAnew(Collection<Bundle> fresh, List<Bundle> old)
            throws OperationFailedException, IOException, InterruptedException {
        new Pause(control, operation).awaitConnection();
        fresh.forEach(bundle -> control.offer(bundle.getBundleId()));
        old.forEach(bundle -> control.withhold(bundle.getBundleId()));
        if (!control.awaitConnection(Host.TRIAL)) {
            throw new OperationFailedException(
                    "the change of transport is refused: the agent had not reached the broker after "
                            + Host.TRIAL.toSeconds() + " seconds");
        }
    }

    /** Never returns: the installer stops, and this operation runs again under the new core, or under the old one. */
    private void refresh(Selection next, Swap swap) throws OperationFailedException, IOException, InterruptedException {
        String failure = host.takeFailureOf(next);
        if (failure != null) {
            throw new OperationFailedException(
                    "the change to " + swap.name() + " is refused, and the agent has gone back: " + failure);
        } else if (swap.jar() == null) {
            throw new OperationFailedException(swap.name() + " is still needed by "
                    + String.join(", ", usersOf(swap.old())) + "; remove that first");
        } else if (!Headers.of(swap.jar()).singleton()) {
            bench.checkResolves(swap.jar());
        }
        new Pause(control, operation)
                .take(
                        "other bundles depend on " + swap.name()
                                + ", so the agent lets its operations finish, and restarts those",
                        () -> host.tryOut(next));
    }
}
