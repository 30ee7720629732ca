package dev.tutti.agent.deployment;

import dev.tutti.agent.platform.NotGrantedException;
import dev.tutti.agent.platform.Platform;
import dev.tutti.agent.selection.Selection;
import dev.tutti.agent.uplink.Uplink;
import dev.tutti.identity.DeploymentId;
import dev.tutti.planner.reconcile.Reconciler;
import dev.tutti.planner.unit.AgentPattern;
import dev.tutti.planner.unit.Blueprint;
import dev.tutti.protocol.content.Content;
import dev.tutti.protocol.document.Head;
import dev.tutti.protocol.document.Report;
import dev.tutti.protocol.document.Sheet;
import dev.tutti.protocol.document.Want;
import dev.tutti.protocol.transport.Backoff;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes a revision up. Nothing changes course until all of it is here and has been read, and no gate holds it. */
final class Uptake {
    private final Platform platform;
    private final Uplink uplink;
    private final DeploymentId id;
    private final Revisions revisions;
    private final Reconciler reconciler;
    private final Downloads downloads;
    private final Selection selection;
    private final List<Gate> gates;
    private final Backoff backoff;
    private @Nullable Head wanted;
    private @Nullable Intake intake;
    private Gate.@Nullable Hold hold;
    private String trouble = "";
    private boolean ungranted;
    private long retryAt;

    /** The gates are asked in order, up to the first that holds. */
    Uptake(
            Platform platform,
            Uplink uplink,
            DeploymentId id,
            Memory memory,
            Downloads downloads,
            Selection selection,
            List<Gate> gates) {
        this.platform = platform;
        this.uplink = uplink;
        this.id = id;
        this.downloads = downloads;
        this.selection = selection;
        this.gates = gates;
        revisions = memory.revisions();
        reconciler = memory.reconciler();
        backoff = new Backoff(Duration.ofSeconds(2), Duration.ofSeconds(30), platform.random());
    }

    /** Gives up on any other head. */
    void want(Head head) {
        if (wanted == null || !wanted.revision().equals(head.revision())) {
            abandon();
            wanted = head;
            intake = null;
            hold = null;
            trouble = "";
            ungranted = false;
            retryAt = 0;
            backoff.reset();
        }
    }

    /** Takes up none, and says what it waits for instead. */
    void forgo(String reason) {
        abandon();
        wanted = null;
        intake = null;
        hold = new Gate.Hold(reason, Platform.NEVER);
        trouble = "";
        ungranted = false;
    }

    /** Whether the broker lacks a part of the head that is wanted, or it cannot be taken up. */
    boolean isStalled() {
        return !trouble().isEmpty() || (intake != null && !intake.wanted().isEmpty());
    }

    boolean isBehind() {
        return wanted != null && wanted.revision().rank() > reconciler.course().head();
    }

    void proceed(long now) {
        Head head = wanted;
        if (head == null || !isBehind() || isDeclined(head) || now < retryAt || downloads.areUnderWay()) {
            return;
        }
        // What has been held for long is checked once more, since a grant or a file may have gone meanwhile.
        if ((hold == null || isLetThrough(head, now)) && fetch(head) && isLetThrough(head, now)) {
            Head.Urgency urgency = head.urgency();
            reconciler.aim(head.revision().rank(), urgency.force(), urgency.absent(), urgency.cancel());
        }
    }

    private boolean isDeclined(Head head) {
        boolean declined = selection.declines(head, revisions.loaded(head));
        if (declined) {
            abandon();
            intake = null;
            hold = null;
            trouble = "";
        }
        return declined;
    }

    private boolean isLetThrough(Head head, long now) {
        Blueprint blueprint = revisions.blueprint(head.revision().rank());
        hold = null;
        for (Gate gate : gates) {
            hold = hold != null ? hold : gate.hold(head, blueprint, now);
        }
        return hold == null;
    }

    /** Returns whether all is at hand. */
    private boolean fetch(Head head) {
        try {
            Content subgraph = head.subgraph();
            if (intake == null && subgraph != null) {
                intake = new Intake(platform, uplink, id, revisions.chunks(), head.salt(), subgraph);
                Sheet sheet = head.sheet();
                if (sheet != null) {
                    intake.include(sheet, revisions.ownInputs());
                }
            }
            trouble = "";
            ungranted = false;
            if (intake != null && !intake.proceed()) {
                return false;
            }
            Blueprint blueprint = revisions.load(head.revision().rank());
            blueprint.peers().forEach(peer -> id.addressOf(AgentPattern.specimen(peer)));
            if (isDeclined(head)) {
                return false;
            }
            platform.workshop().checkGranted(id.owner(), blueprint);
            boolean procured = downloads.procure(blueprint);
            intake = null;
            return procured;
        } catch (NoSuchFileException damagedChunk) {
            retryAt = platform.now() + 1;
        } catch (IOException | RuntimeException e) {
            failed(e);
        }
        return false;
    }

    void overhear(Want want) {
        if (intake != null) {
            intake.overhear(want);
        }
    }

    void receive(byte[] chunk) {
        try {
            if (intake != null) {
                intake.receive(chunk);
            }
        } catch (IOException e) {
            failed(e);
        }
    }

    private void failed(Exception cause) {
        pause();
        ungranted = cause instanceof NotGrantedException;
        trouble = "cannot take up its subgraph, and keeps trying: " + cause.getMessage();
        retryAt = platform.now() + backoff.next().toMillis();
    }

    /** What was asked of the broker is asked for again by the next {@link #proceed}. */
    void pause() {
        if (intake != null) {
            intake.pause();
        }
    }

    void abandon() {
        downloads.abandon();
        pause();
    }

    long nextDue(long now) {
        if (isBehind() && retryAt > now) {
            return retryAt;
        }
        return intake != null ? intake.nextDue() : hold != null && hold.until() > now ? hold.until() : Platform.NEVER;
    }

    String trouble() {
        return trouble + downloads.trouble();
    }

    /** Tells operators what keeps a revision from being taken up. */
    void tellTrouble(Reports reports, long revision) {
        if (ungranted) {
            reports.ungranted(trouble, revision);
        } else {
            reports.trouble(trouble(), revision);
        }
    }

    void tellProgress(Reports reports, long revision) {
        Head fetched = isBehind() && hold == null && selection.declined().isEmpty() ? wanted : null;
        reports.fetching(
                fetched == null
                        ? ""
                        : "revision " + fetched.revision().number() + (intake == null ? "" : intake.progress()),
                fetched == null ? "" : downloads.progress());
        reports.wanted(intake == null ? List.of() : intake.wanted());
        reports.note(Report.HELD, hold == null ? "" : hold.reason(), revision);
    }
}
