package dev.tutti.agent.deployment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tutti.agent.consent.Consent;
import dev.tutti.agent.platform.Platform;
import dev.tutti.identity.Identity;
import dev.tutti.planner.reconcile.Reconciler;
import dev.tutti.planner.unit.Lineage;
import dev.tutti.planner.unit.Unit;
import dev.tutti.protocol.document.Head;
import dev.tutti.protocol.document.Verdict;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Holds a head back until it has the consent that it needs, and turns an eviction into a head with nothing in it. */
final class Admission {
    /** A changed settings file wakes nobody. */
    private static final long LOOK_AGAIN_AFTER = 10_000;

    private final Consent consent;
    private final Revisions revisions;
    private final Reconciler reconciler;
    private @Nullable SignedHead pending;
    private @Nullable Identity signer;
    private Consent.@Nullable Objection objection;

    Admission(Consent consent, Revisions revisions, Reconciler reconciler) {
        this.consent = consent;
        this.revisions = revisions;
        this.reconciler = reconciler;
    }

    /** The highest rank that it has seen. */
    long rank() {
        SignedHead newest = pending != null ? pending : revisions.newest();
        return newest == null ? 0 : newest.rank();
    }

    void offer(SignedHead head, Identity signedBy) throws IOException {
        if (head.head().revision().number() == Integer.MAX_VALUE) {
            throw new IOException("no revision could follow it");
        } else if (head.rank() > rank()) {
            pending = head;
            signer = signedBy;
        }
    }

    /** The head to go by from now on, if that is a new one. */
    @Nullable
    SignedHead admit() {
        SignedHead taken = revisions.newest();
        Verdict eviction = consent.eviction();
        if (eviction != null && taken != null && mayStillRun(taken)) {
            SignedHead nothing = SignedHead.evicting(taken.head());
            pending = pending == null || pending.rank() <= nothing.rank() ? null : pending;
            objection = consent.refusal(eviction);
            return nothing;
        } else if (pending == null) {
            objection = eviction != null && taken != null && taken.isEviction() ? consent.refusal(eviction) : null;
            return null;
        }
        SignedHead next = pending;
        objection = changesNothing(next.head(), taken)
                ? null
                : consent.objectionTo(
                        next.head(), requireNonNull(signer), taken == null ? 0 : taken.rank(), covering(next.head()));
        pending = objection == null ? null : next;
        return objection == null ? next : null;
    }

    /** Of the last head that was offered. */
    String signer() {
        return signer == null ? "" : signer.who();
    }

    /** Call before the head is added to the revisions. */
    Set<String> approversOf(SignedHead head) {
        SignedHead taken = revisions.newest();
        return consent.approversOf(head.head(), taken == null ? 0 : taken.rank(), covering(head.head()));
    }

    /** The owner's own undeploy may be stuck on a failure or a peer, which an eviction goes past. */
    private boolean mayStillRun(SignedHead taken) {
        return taken.head().subgraph() != null
                || (!taken.isEviction() && !reconciler.nodes().isEmpty());
    }

    private boolean changesNothing(Head next, @Nullable SignedHead taken) {
        return taken == null
                ? next.subgraph() == null
                : next.digest().equals(taken.head().digest())
                        && agrees(next, taken.head().lineage());
    }

    private Predicate<Verdict> covering(Head head) {
        return approval -> agrees(head, approval.lineage());
    }

    /** Under other ids, the same subgraph would have its nodes deleted and made again. */
    private boolean agrees(Head next, String approvedLineage) {
        if (next.subgraph() == null || next.lineage().equals(approvedLineage)) {
            return true;
        }
        try {
            return SignedHead.lineageOf(next)
                    .agreesWith(
                            Json.readReceived(Lineage.class, approvedLineage.getBytes(UTF_8)),
                            reconciler.nodes().stream().map(Unit::id).collect(Collectors.toSet()));
        } catch (IOException unreadable) {
            return false;
        }
    }

    Consent.@Nullable Objection objection() {
        return objection;
    }

    /** The bytes of heads that it holds with nobody's consent. */
    long unapproved() {
        SignedHead taken = revisions.newest();
        return (pending == null ? 0 : pending.size())
                + (taken == null || taken.head().subgraph() != null || consent.isVouchedFor() ? 0 : taken.size());
    }

    long nextDue(long now) {
        return pending == null ? Platform.NEVER : now + LOOK_AGAIN_AFTER;
    }
}
