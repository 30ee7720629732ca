package dev.tutti.launcher;

import dev.tutti.launcher.host.Claim;
import dev.tutti.launcher.host.Selection;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs one life after another in this JVM: a new one for each trial of a core bundle, and for going back from it. */
record Lives(Shipped shipped, Path home, Shutdown shutdown, Complaints complaints, FalseStarts falseStarts) {
    /** Returns when the framework has stopped with no successor. */
    void run() throws LaunchException, IOException, InterruptedException {
        var store = new Store(home.resolve("state/bundles"));
        if (store.has(Store.TRYING)) {
            store.fail("the agent's process ended during the trial");
        }
        boolean crashing = store.has(Store.KEPT) && falseStarts.tooMany();
        Life life;
        do {
            life = store.has(Store.NEXT) ? tried(store) : null;
            life = life != null ? life : kept(store, crashing);
            crashing = false;
        } while (life.awaitEnd());
    }

    /** Null if the next selection does not work. */
    private @Nullable Life tried(Store store) throws LaunchException, IOException, InterruptedException {
        Selection selection = store.read(Store.NEXT);
        Life life = next(store);
        store.rename(Store.NEXT, Store.TRYING);
        complaints.listen();
        try {
            life.begin(selection);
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

    /** Tries the kept selection, then its plugins alone, and then the runtime alone. */
    private Life kept(Store store, boolean crashing) throws LaunchException, InterruptedException {
        Selection kept = Selection.NONE;
        try {
            kept = store.read(Store.KEPT);
        } catch (IOException e) {
            System.err.println("tutti-agent: starting with no installed plugins: " + e.getMessage());
        }
        var plugins = new Selection(kept.claims().stream()
                .filter(claim -> !shipped.core().containsKey(claim.name()))
                .toList());
        Iterator<Selection> choices = (crashing ? Stream.of(Selection.NONE) : Stream.of(kept, plugins, Selection.NONE))
                .distinct()
                .iterator();
        String why = "the agent kept ending within a minute of its start";
        while (true) {
            Selection choice = choices.next();
            Life life = next(store);
            for (Claim claim : kept.claims()) {
                if (!choice.claims().contains(claim)) {
                    life.leaveOut(claim.name(), why);
                }
            }
            try {
                life.begin(choice);
                return life;
            } catch (LaunchException e) {
                if (!choices.hasNext()) {
                    throw e;
                }
                why = e.problem();
            }
        }
    }

    private Life next(Store store) throws LaunchException {
        var container = new Container(home, home.resolve("state/felix"));
        shutdown.replace(container);
        return new Life(shipped, store, container);
    }
}
