package dev.tutti.launcher;

import static java.util.Objects.requireNonNull;

import dev.tutti.launcher.host.Guard;
import dev.tutti.launcher.host.Host;
import dev.tutti.launcher.host.Selection;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;

/** One line-up of bundles, from its launch to the next or to the end, and the host that they see. */
final class Life implements Host {
    /** The core reads every deployment as it starts, which on a small gateway takes what it takes. */
    private static final Duration UNHURRIED = Duration.ofDays(1);

    private final Shipped shipped;
    private final Store store;
    private final Container container;
    private final Tenure tenure;
    private final Trial trial = new Trial();
    private final CompletableFuture<Void> handedOver = new CompletableFuture<>();
    private final CompletableFuture<Map<String, String>> launched = new CompletableFuture<>();
    private final Map<String, String> leftOut = new HashMap<>();

    Life(Site site, Layout runtime, Tenure.Terms terms, Store store, Container container)
            throws LaunchException, IOException {
        shipped = Shipped.in(runtime.root());
        tenure = new Tenure(site, runtime, terms, trial, () -> handedOver.complete(null));
        this.store = store;
        this.container = container;
    }

    /** The core must start. On a trial the plugins must too; otherwise one that does not is left out. */
    void begin(Selection selection) throws LaunchException, InterruptedException {
        try {
            container.open(this);
            Map<String, Path> jars = shipped.lineUp(selection, store.folder());
            Map<String, Bundle> bundles = new LinkedHashMap<>();
            for (String name : shipped.core().keySet()) {
                bundles.put(name, container.install(name, requireNonNull(jars.get(name))));
            }
            List<String> plugins =
                    jars.keySet().stream().filter(name -> !isCore(name)).toList();
            for (String name : plugins) {
                container.resolve();
                attempt(name, () -> bundles.put(name, container.install(name, requireNonNull(jars.get(name)))));
            }
            for (String name : shipped.core().keySet()) {
                container.start(requireNonNull(bundles.get(name)), isStrict() ? TRIAL : UNHURRIED);
            }
            if (selection.winners().keySet().stream().anyMatch(this::isCore) && !container.hasAgent()) {
                throw new LaunchException("the agent does not start with it");
            }
            for (String name : plugins) {
                startPlugin(name, bundles.get(name), !Objects.equals(jars.get(name), shipped.jarOf(name)));
            }
        } finally {
            launched.complete(Map.copyOf(leftOut));
        }
    }

    private void startPlugin(String name, @Nullable Bundle bundle, boolean claimed)
            throws LaunchException, InterruptedException {
        if (bundle != null && attempt(name, () -> container.start(bundle, Guard.PLUGIN))) {
            return;
        } else if (bundle != null) {
            Guard.discard(bundle, () -> {});
        }
        Path own = shipped.plugins().get(name);
        if (claimed && own != null) {
            attempt(name, () -> container.start(container.install(name, own), Guard.PLUGIN));
        }
    }

    private interface Step {
        void run() throws LaunchException, InterruptedException;
    }

    private boolean attempt(String plugin, Step step) throws LaunchException, InterruptedException {
        try {
            step.run();
            return true;
        } catch (LaunchException e) {
            // A core that breaks a plugin is no better than one that does not start.
            if (isStrict()) {
                throw e;
            }
            leaveOut(plugin, e.problem());
            return false;
        }
    }

    private boolean isStrict() {
        return isOnTrial() || tenure.isOnTrial();
    }

    void leaveOut(String name, String why) {
        System.err.println("tutti-agent: going on without " + name + ": " + why);
        leftOut.putIfAbsent(name, why);
    }

    @Override
    public Map<String, String> awaitLaunch() {
        return launched.join();
    }

    @Override
    public boolean hasLaunched(Bundle bundle) {
        return container.hasLaunched(bundle);
    }

    /** Throws unless the agent keeps what is on trial. */
    void awaitProof() throws LaunchException {
        trial.await(container.stopping());
    }

    /** Returns whether it ends so that another may begin. */
    boolean awaitEnd() {
        CompletableFuture.anyOf(handedOver, container.stopping()).join();
        return handedOver.isDone();
    }

    @Override
    public synchronized Selection selection() throws IOException {
        return store.read(isOnTrial() ? Store.TRYING : Store.KEPT);
    }

    @Override
    public Path store() {
        return store.folder();
    }

    @Override
    public @Nullable Path jarOf(String name, Selection selection) {
        return shipped.jarOf(name, selection, store.folder());
    }

    @Override
    public boolean isCore(String name) {
        return shipped.core().containsKey(name);
    }

    @Override
    public synchronized void keep(Selection selection) throws IOException {
        if (isOnTrial()) {
            trial.pass(() -> store.rename(Store.TRYING, Store.KEPT));
        }
        if (!selection.equals(selection())) {
            store.write(Store.KEPT, selection);
        }
        if (store.has(Store.KEPT)) {
            store.keepOnlyJarsOf(selection);
        }
    }

    @Override
    public synchronized void tryOut(Selection selection) throws IOException {
        store.write(Store.NEXT, selection);
        handedOver.complete(null);
    }

    @Override
    public Tenure runtimes() {
        return tenure;
    }

    @Override
    public boolean isOnTrial() {
        return store.has(Store.TRYING);
    }

    @Override
    public synchronized @Nullable String takeFailureOf(Selection selection) throws IOException {
        return store.takeFailureOf(selection);
    }
}
