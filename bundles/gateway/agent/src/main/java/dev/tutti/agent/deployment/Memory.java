package dev.tutti.agent.deployment;

import dev.tutti.agent.audit.Notebook;
import dev.tutti.agent.audit.Noted;
import dev.tutti.agent.journal.Journal;
import dev.tutti.agent.platform.Platform;
import dev.tutti.planner.reconcile.Progress;
import dev.tutti.planner.reconcile.Reconciler;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** A deployment's journal, and the parts that are restored from it and saved to it. */
final class Memory {
    private final Platform platform;
    private final Journal<Entry> journal;
    private final Revisions revisions;
    private final Peers peers;
    private final Notebook notebook;
    private final Reconciler reconciler;
    private final List<SignedHead> unsavedHeads = new ArrayList<>();
    private final UnitChanges unitChanges = new UnitChanges();
    private final ViewChanges viewChanges = new ViewChanges();
    private String savedBoot = "";
    private boolean blank;
    private boolean hasNewHeads;

    Memory(Platform platform, Path folder, Peers peers, Notebook notebook) throws IOException {
        this.notebook = notebook;
        this.peers = peers;
        this.platform = platform;
        journal = new Journal<>(platform.disk(), folder.resolve("journal"), Entry.class);
        revisions = new Revisions(platform.disk(), folder);
        List<Entry> entries = journal.read();
        blank = entries.isEmpty();
        for (Entry entry : entries) {
            entry.heads().forEach(revisions::add);
            peers.restore(entry);
            notebook.take(entry.events());
            savedBoot = entry.boot();
        }
        Progress progress = Progress.merge(entries.stream().map(Entry::progress).toList())
                .withUnits(UnitChanges.restore(entries.stream()
                        .map(entry -> new UnitChanges.Shortened(entry.progress(), entry.continued()))
                        .toList()))
                .having(ViewChanges.restore(entries.stream()
                        .map(entry -> new ViewChanges.Shortened(entry.progress(), entry.withdrawn()))
                        .toList()));
        peers.restore(progress.peers());
        try {
            for (long revision : progress.revisions()) {
                revisions.load(revision);
            }
        } catch (NoSuchFileException e) {
            platform.log(folder + " is damaged: " + e.getMessage() + " is missing. Its nodes are set up again.");
            journal.setAside();
            progress = Progress.merge(List.of());
            unsavedHeads.addAll(revisions.heads());
        }
        reconciler = new Reconciler(progress, revisions::blueprint, platform.workshop()::canRun);
        if (!savedBoot.equals(platform.boot())) {
            reconciler.rebooted();
        }
    }

    Revisions revisions() {
        return revisions;
    }

    Peers peers() {
        return peers;
    }

    Reconciler reconciler() {
        return reconciler;
    }

    void add(SignedHead head) {
        revisions.add(head);
        unsavedHeads.add(head);
        hasNewHeads = true;
    }

    /** Returns once all is safe. With nothing new it writes nothing, nor for one that nobody has ever wanted here. */
    void save(Progress progress, BooleanSupplier wanted) throws IOException {
        if (blank
                && !wanted.getAsBoolean()
                && unsavedHeads.stream().allMatch(each -> each.head().subgraph() == null)) {
            unsavedHeads.retainAll(revisions.heads());
            notebook.discardNews();
        } else if (!progress.saysNothing() || !unsavedHeads.isEmpty() || notebook.hasNews()) {
            notebook.save(events -> journal.append(entry(unsavedHeads, progress, events)));
            unitChanges.saved(progress);
            viewChanges.saved(progress);
            unsavedHeads.clear();
            blank = false;
        }
    }

    /** Drops what is no longer needed. Call only while all is saved. */
    void tidy(boolean courseChanged) throws IOException {
        if (courseChanged || hasNewHeads) {
            hasNewHeads = false;
            revisions.keepOnly(reconciler.revisionsInUse());
        }
        if (journal.isBloated()) {
            unitChanges.forget();
            viewChanges.forget();
            journal.compact(List.of(entry(revisions.heads(), reconciler.snapshot(), notebook.unsigned())));
        }
        if (courseChanged) {
            revisions.sweep();
        }
    }

    private Entry entry(List<SignedHead> heads, Progress progress, List<Noted> events) {
        UnitChanges.Shortened units = unitChanges.shorten(progress);
        ViewChanges.Shortened written = viewChanges.shorten(units.progress());
        return new Entry(
                platform.boot(),
                heads,
                written.progress(),
                units.continued(),
                written.withdrawn(),
                peers.stampsFor(progress),
                peers.keysFor(progress),
                events);
    }
}
