package dev.tutti.installer.internal;

import static java.util.Objects.requireNonNull;

import dev.tutti.agent.control.Control;
import dev.tutti.api.operation.Executor;
import dev.tutti.api.operation.OperationContext;
import dev.tutti.api.operation.OperationFailedException;
import dev.tutti.launcher.host.Claim;
import dev.tutti.launcher.host.Headers;
import dev.tutti.launcher.host.Host;
import dev.tutti.launcher.host.Selection;
import dev.tutti.storage.Digests;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.runtime.ServiceComponentRuntime;

/** The operations of {@code tutti.nodes.Plugin}, whose nodes each have a claim on one bundle; and upgrades. */
@Component(immediate = true)
public final class Installer implements Executor {

    private static final Set<String> OUTSIDE_THE_FRAMEWORK = Set.of("dev.tutti.launcher", "org.apache.felix.framework");

    private final Path home;
    private final Host host;
    private final Control control;
    private final Bench bench;
    private final Roll roll;
    private final FutureTask<@Nullable Void> muster;
    private final Thread thread;
    private final ReentrantLock oneAtATime = new ReentrantLock(true);

    @Activate
    public Installer(
            BundleContext context,
            @Reference Host host,
            @Reference Control control,
            @Reference ServiceComponentRuntime components) {
        home = Path.of(context.getProperty("tutti.agent.home"));
        this.host = host;
        this.control = control;
        bench = new Bench(context, control, components);
        roll = new Roll(context, host, control);
        roll.announce();
        muster = new FutureTask<>(() -> {
            new Muster(host, control, bench, roll).take();
            return null;
        });
        thread = new Thread(this::lookOver, "tutti-muster");
        thread.setDaemon(true);
        thread.start();
    }

    private void lookOver() {
        muster.run();
        if (!muster.isCancelled()) {
            new Understudy(host.runtimes(), control, Host.TRIAL.multipliedBy(2)).run();
        }
    }

    @Deactivate
    void deactivate() {
        muster.cancel(true);
        thread.interrupt();
    }

    private void awaitMuster() throws InterruptedException {
        try {
            muster.get();
        } catch (ExecutionException e) {
            System.err.println("tutti-agent: cannot check its plugins: " + e.getCause());
        } catch (CancellationException e) {
            throw new InterruptedException("the agent is stopping");
        }
    }

    @Override
    public Set<String> artifactTypes() {
        return Set.of("tutti.artifacts.Installer", Upgrade.ARTIFACT);
    }

    @Override
    public Map<String, String> execute(OperationContext operation)
            throws OperationFailedException, IOException, InterruptedException {
        awaitMuster();
        var upgrade = new Upgrade(host.runtimes(), control, operation);
        upgrade.awaitTurn();
        oneAtATime.lockInterruptibly();
        try {
            var changeover = new Changeover(host, control, bench, roll, operation);
            changeover.endTrial();
            if (upgrade.isAskedFor()) {
                upgrade.run();
                return Map.of();
            }
            long begun = System.nanoTime();
            String owner = home.relativize(
                            Path.of(requireNonNull(operation.environment().get("TUTTI_DATA"))))
                    .toString();
            Selection before = host.selection();
            Selection next = switch (operation.artifactName()) {
                case "install" -> before.with(claim(operation, owner));
                case "remove" -> before.without(owner);
                default ->
                    throw new OperationFailedException(
                            "a plugin can 'install' and 'remove', but not '" + operation.artifactName() + "'");
            };
            Set<String> names = Stream.concat(before.claims().stream(), next.claims().stream())
                    .filter(claim -> claim.owner().equals(owner))
                    .map(Claim::name)
                    .collect(Collectors.toCollection(TreeSet::new));
            for (Claim claim : next.claims()) {
                // It may come to win when another is withdrawn, which must not fail then.
                if (claim.owner().equals(owner)
                        && !next.winners().containsValue(claim)
                        && !Headers.of(host.store().resolve(claim.jar())).singleton()) {
                    bench.checkResolves(host.store().resolve(claim.jar()));
                }
            }
            changeover.to(next, names);
            names.forEach(roll::forgetTrouble);
            roll.announce();
            for (String name : names) {
                Bundle bundle = roll.atWork().get(name);
                Notes.add(
                        operation,
                        name + (bundle == null ? " is removed" : " " + bundle.getVersion() + " is at work") + ", after "
                                + (System.nanoTime() - begun) / 1_000_000 + " ms");
            }
            return Map.of();
        } finally {
            oneAtATime.unlock();
        }
    }

    private Claim claim(OperationContext operation, String owner) throws OperationFailedException, IOException {
        Path jar = Path.of(String.valueOf(operation.inputs().get("bundle")));
        Headers headers = BundleOperations.headersOf(jar);
        if (OUTSIDE_THE_FRAMEWORK.contains(headers.name())) {
            throw new OperationFailedException(
                    headers.name() + " runs the bundles, and can only be replaced with the runtime");
        }
        String digest = Digests.of(jar);
        Path stored = host.store().resolve(digest + ".jar");
        if (!Files.exists(stored) || !Digests.of(stored).equals(digest)) {
            Path draft = Files.createDirectories(host.store()).resolve("draft.jar");
            Disk.REAL.publish(Files.copy(jar, draft, StandardCopyOption.REPLACE_EXISTING), stored);
        }
        return new Claim(headers.name(), headers.version(), digest + ".jar", owner);
    }
}
