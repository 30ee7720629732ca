package dev.tutti.launcher;

import dev.tutti.launcher.Tenure.Terms;
import dev.tutti.launcher.host.Claim;
import dev.tutti.launcher.host.Selection;
import java.io.IOException;
import java.util.Iterator;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs one life after another in this JVM: a new one for each trial of a core bundle or of another runtime's bundles,
 * and for going back from it. A trial keeps the bundles that it can; going back trusts none, and takes a new framework.
 */
record Lives(Site site, Shutdown shutdown, Complaints complaints, FalseStarts falseStarts) {
    /** Returns once this JVM has no further life to run: whether another process is to go on. */
    boolean run() throws LaunchException, IOException, InterruptedException {
        Store store = store();
        if (store.has(Store.TRYING)) {
            store.fail("the agent's process ended during the trial");
        }
        Layout runtime = site.booted();
        if (site.slotOf(runtime).equals(site.slots().namedBy(Slots.TRYING))) {
            return proven(runtime, Terms.APART, keptSelection()).awaitEnd();
        }
        boolean crashing = store.has(Store.KEPT) && falseStarts.tooMany();
        Life life = store.has(Store.NEXT) ? triedBundles(runtime) : null;
        while ((life != null ? life : kept(runtime, crashing)).awaitEnd()) {
            crashing = false;
            String slot = site.slots().namedBy(Slots.NEXT);
            if (slot == null && store.has(Store.NEXT)) {
                life = triedBundles(runtime);
            } else if (slot != null && site.runtimeIn(slot).startsLike(site.booted())) {
                life = triedInPlace(site.runtimeIn(slot));
                runtime = life != null ? site.runtimeIn(slot) : runtime;
            } else {
                return true;
            }
        }
        return false;
    }

    /** Null if the next selection does not work. */
    private @Nullable Life triedBundles(Layout runtime) throws LaunchException, IOException, InterruptedException {
        Selection selection = store().read(Store.NEXT);
        makeRoom(runtime, selection);
        store().rename(Store.NEXT, Store.TRYING);
        try {
            return proven(runtime, Terms.SETTLED, selection);
        } catch (LaunchException e) {
            store().fail(givenUp("bundles", e));
            return null;
        }
    }

    /** Null if that runtime's bundles do not work. */
    private @Nullable Life triedInPlace(Layout runtime) throws LaunchException, IOException, InterruptedException {
        Selection selection = keptSelection();
        makeRoom(runtime, selection);
        site.slots().rename(Slots.NEXT, Slots.TRYING);
        try {
            return proven(runtime, Terms.IN_PLACE, selection);
        } catch (LaunchException e) {
            site.slots().fail(givenUp("runtime", e));
            return null;
        }
    }

    /** It comes before the trial, so that an old bundle which does not stop is not held against the new ones. */
    private void makeRoom(Layout runtime, Selection selection) throws LaunchException, InterruptedException {
        Container container = shutdown.container();
        if (container == null) {
            return;
        }
        String failure;
        try {
            Shipped shipped = Shipped.in(runtime.root());
            failure = container.clearFor(
                    shipped.lineUp(selection, store().folder()), shipped.core().keySet());
        } catch (LaunchException | IOException e) {
            failure = e.getMessage();
        }
        if (failure != null) {
            System.err.println("tutti-agent: restarting all its bundles: " + failure);
            shutdown.replace(null);
        }
    }

    private Life proven(Layout runtime, Terms terms, Selection selection)
            throws LaunchException, IOException, InterruptedException {
        complaints.listen();
        try {
            Life life = next(runtime, terms);
            life.begin(selection);
            life.awaitProof();
            return life;
        } catch (LaunchException e) {
            throw new LaunchException(e.problem() + complaints.heard());
        }
    }

    /** Returns why, once the framework is gone. Its installer could otherwise take the failure for its own. */
    private String givenUp(String what, LaunchException failure) throws LaunchException {
        System.err.println("tutti-agent: going back to the " + what + " that worked: "
                + failure.problem().lines().findFirst().orElse(""));
        shutdown.replace(null);
        return failure.problem();
    }

    /** Tries the kept selection, then its plugins alone, and then the runtime alone. */
    private Life kept(Layout runtime, boolean crashing) throws LaunchException, IOException, InterruptedException {
        Selection kept = keptSelection();
        Set<String> core = kept.claims().isEmpty()
                ? Set.of()
                : Shipped.in(runtime.root()).core().keySet();
        var plugins = new Selection(kept.claims().stream()
                .filter(claim -> !core.contains(claim.name()))
                .toList());
        Iterator<Selection> choices = (crashing ? Stream.of(Selection.NONE) : Stream.of(kept, plugins, Selection.NONE))
                .distinct()
                .iterator();
        String why = "the agent kept ending within a minute of its start";
        while (true) {
            Selection choice = choices.next();
            shutdown.replace(null);
            Life life = next(runtime, Terms.SETTLED);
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

    private Selection keptSelection() {
        try {
            return store().read(Store.KEPT);
        } catch (IOException e) {
            System.err.println("tutti-agent: starting with no installed plugins: " + e.getMessage());
            return Selection.NONE;
        }
    }

    private Store store() {
        return new Store(site.home().resolve("state/bundles"));
    }

    private Life next(Layout runtime, Terms terms) throws LaunchException, IOException {
        Container container = shutdown.container();
        if (container == null) {
            container = new Container(site.home(), site.home().resolve("state/felix"));
            shutdown.replace(container);
        }
        return new Life(site, runtime, terms, store(), container);
    }
}
