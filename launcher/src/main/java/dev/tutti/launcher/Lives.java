package dev.tutti.launcher;

import dev.tutti.launcher.host.Selection;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Runs one life after another in this JVM: a new one for each trial of a core bundle, and for going back from it. */
record Lives(Shipped shipped, Path home, Shutdown shutdown, Complaints complaints) {
    /** Returns when the framework has stopped with no successor. */
    void run() throws LaunchException, IOException, InterruptedException {
        var store = new Store(home.resolve("state/bundles"));
        if (store.has(Store.TRYING)) {
            store.fail("the agent's process ended during the trial");
        }
        Life life;

        do {
            life = store.has(Store.NEXT) ? tried(store) : null;
            life = life != null ? life : kept(store);
        } while (life.awaitEnd());
    }

    /** Null if the next selection does not work. */
    private @Nullable Life tried(Store store) throws LaunchException, IOException, InterruptedException {
        Selection selection = store.read(Store.NEXT);
        Life life = next(store);
        store.rename(Store.NEXT, Store.TRYING);
        complaints.listen();
        try {
            // A core that breaks a plugin is no better than one that does not start.
            life.begin(selection, true);
            life.awaitProof();
            return life;
        } catch (LaunchException e) {
            String reason = e.problem() + complaints.heard();
            System.err.println("tutti-agent: going back to the bundles that worked: " + e.problem());
            // Only once the framework is gone, or its installer could take the failure for its own.
            shutdown.replace(null);
            store.fail(reason);
            return null;
        }
    }

    private Life kept(Store store) throws LaunchException, InterruptedException {
        Selection selection = Selection.NONE;
        try {
            selection = store.read(Store.KEPT);
        } catch (IOException e) {
            System.err.println("tutti-agent: starting with no installed plugins: " + e.getMessage());
        }
        var plugins = new Selection(selection.claims().stream()
                .filter(claim -> !shipped.core().containsKey(claim.name()))
                .toList());
        try {
            return begun(store, selection);
        } catch (LaunchException e) {
            if (plugins.equals(selection)) {
                throw e;
            }
            System.err.println("tutti-agent: going back to the runtime's own core: " + e.problem());
            return begun(store, plugins);
        }
    }

    private Life begun(Store store, Selection selection) throws LaunchException, InterruptedException {
        Life life = next(store);
        life.begin(selection, false);
        return life;
    }

    private Life next(Store store) throws LaunchException {
        var container = new Container(home, home.resolve("state/felix"));
        shutdown.replace(container);
        return new Life(shipped, store, container);
    }
}
