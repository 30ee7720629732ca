package dev.tutti.agent.deployment;

import static java.util.Objects.requireNonNull;

import dev.tutti.agent.audit.Notebook;
import dev.tutti.agent.audit.Trail;
import dev.tutti.agent.consent.Consent;
import dev.tutti.agent.control.Inspection;
import dev.tutti.agent.operation.NodeLog;
import dev.tutti.agent.platform.Platform;
import dev.tutti.agent.platform.Shelf;
import dev.tutti.agent.platform.Workshop;
import dev.tutti.agent.secret.Supply;
import dev.tutti.agent.selection.Selection;
import dev.tutti.agent.sites.SelfPortrait;
import dev.tutti.agent.uplink.Uplink;
import dev.tutti.identity.Address;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Identity;
import dev.tutti.identity.Instance;
import dev.tutti.identity.LocalSecrets;
import dev.tutti.planner.reconcile.Call;
import dev.tutti.planner.reconcile.Course;
import dev.tutti.planner.reconcile.Job;
import dev.tutti.planner.reconcile.Outcome;
import dev.tutti.planner.reconcile.PeerView;
import dev.tutti.planner.reconcile.Reconciler;
import dev.tutti.planner.reconcile.Sidelines;
import dev.tutti.planner.reconcile.Stock;
import dev.tutti.planner.reconcile.Turn;
import dev.tutti.planner.unit.AgentPattern;
import dev.tutti.planner.unit.Unit;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.Head;
import dev.tutti.protocol.document.Revision;
import dev.tutti.protocol.document.Want;
import dev.tutti.protocol.transport.Message;
import dev.tutti.protocol.trust.Directories;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * One deployment on this agent. Each turn decides, writes down, and only then acts and tells: so intent is on disk
 * before an operation starts, and its result before anyone hears of it.
 */
public final class Deployment {
    private static final long RETRY_AFTER = 2_000;
    private static final long SUSPENDED_FOR = 60_000;
    private static final int MOST_UNAPPROVED_PEERS = 64;
    private static final long SWEEP_EVERY = Duration.ofHours(6).toMillis();

    private final DeploymentId id;
    private final Platform platform;
    private final Uplink uplink;
    private final Memory memory;
    private final Reconciler reconciler;
    private final Revisions revisions;
    private final NodeFolders folders;
    private final Reports reports;
    private final Heartbeats heartbeats;
    private final Consent consent;
    private final Admission admission;
    private final Refill refill;
    private final Timing timing;
    private final Uptake uptake;
    private final Placing placing;
    private final Downloads downloads;
    private final Supply supply;
    private final Witness witness;
    private final Selection selection;
    private final IdentityHashMap<Job, Runnable> cancellers = new IdentityHashMap<>();
    private Directories directories = Directories.NONE;
    private @Nullable Turn unsaved;
    private boolean stirred;
    private long sweepAt;
    private long suspendedUntil = Long.MIN_VALUE;
    private @Nullable RuntimeException fault;

    public Deployment(DeploymentId id, Path folder, Platform platform, Uplink uplink, Allowance allowance, Trail trail)
            throws IOException {
        this.id = id;
        this.platform = platform;
        this.uplink = uplink;
        var notebook = new Notebook(trail, id.owner());
        memory = new Memory(platform, folder, new Peers(id, allowance), notebook);
        reconciler = memory.reconciler();
        revisions = memory.revisions();
        witness = new Witness(id, platform.clock(), notebook, reconciler.course());
        folders = new NodeFolders(platform, folder);
        reports = new Reports(uplink, id, platform);
        consent = new Consent(platform, uplink.keyring(), id, folder);
        admission = new Admission(consent, revisions, reconciler);
        heartbeats = new Heartbeats(uplink, id.toString(), reconciler, reports);
        refill = new Refill(platform, uplink, id, revisions, consent);
        downloads = new Downloads(platform.courier(), new Shelf(folder), revisions, reconciler);
        selection = new Selection(platform, uplink.self(), id.owner(), reconciler);
        placing = new Placing(platform, uplink, id, folder, memory, selection::takesIn);
        timing = new Timing(platform, uplink, id, folder, memory, selection, placing);
        uptake = new Uptake(platform, uplink, id, memory, downloads, selection, List.of(timing));
        var local = new LocalSecrets(platform.state().resolveSibling(""));
        supply = new Supply(uplink.keyring(), local, platform.settings(), id.owner(), platform.log());
        reconciler.supply(stock());
        reconciler.nodes().forEach(node -> platform.workshop().lookAfter(folders.of(node), supply.mask()));
    }

    private Stock stock() {
        Stock secrets = supply.lookFor(revisions.secrets(), platform.now());
        return revisions.describeInstance()
                ? secrets.with(SelfPortrait.of(
                        platform,
                        uplink.self(),
                        id.owner(),
                        consent.isApproved(requireNonNull(revisions.newest()).head())))
                : secrets;
    }

    public DeploymentId id() {
        return id;
    }

    /** The bytes of heads that it holds with nobody's consent. */
    public long unapproved() {
        return admission.unapproved();
    }

    /** What has been admitted on trust goes on when that trust is withdrawn, so it must still hear its peers. */
    public boolean isVouchedFor() {
        return consent.isVouchedFor()
                || revisions.heads().stream().anyMatch(each -> each.head().subgraph() != null);
    }

    /** Whether one has been admitted. */
    public boolean hasHead() {
        return revisions.newest() != null;
    }

    public void connected() {
        uptake.pause();
        timing.connected();
        reports.sendAgain();
        sidelines().catchUp();
        heartbeats.connected();
        placing.connected();
        refill.connected();
    }

    /** Ends all that it has under way. It is not used again. */
    public void abandon() {
        List.copyOf(cancellers.values()).forEach(Runnable::run);
        uptake.abandon();
    }

    /** For a while it only listens, so that a revision or an eviction that mends the fault is here when it goes on. */
    public void suspend(String cause) {
        suspendedUntil = platform.now() + SUSPENDED_FOR;
        reports.trouble("is suspended after a fault in the agent, and tries again each minute: " + cause, 0);
        fetch(Topic.Kind.HEAD);
        fetch(Topic.Kind.REPORT);
    }

    private void fetch(Topic.Kind kind) {
        uplink.fetch(List.of(Topic.filter(uplink.self().address(), Instance.ALL, kind, id + "/#")));
    }

    public void executorsChanged() {
        reconciler.reconsider();
    }

    public Sidelines sidelines() {
        return reconciler.sidelines();
    }

    public Inspection.Deployment view() {
        Course course = reconciler.course();
        return new Inspection.Deployment(
                id.nameIn(uplink.self().address().organisation()),
                requireNonNull(revisions.newest()).head().revision().number(),
                Revision.numberOf(course.target()),
                course.setback(),
                unsaved != null ? "cannot write its journal" : uptake.trouble(),
                List.copyOf(reconciler.statuses().values()));
    }

    public SortedMap<String, NodeLog> logs() throws IOException {
        SortedMap<String, NodeLog> logs = new TreeMap<>();
        folders.logs(reconciler.nodes()).forEach((node, file) -> logs.put(node, new NodeLog(file, supply.mask())));
        return logs;
    }

    /** Throws if the letter is not what its topic says. */
    public void receive(Letter letter, Message message) throws IOException {
        stirred = true;
        switch (letter.topic().kind()) {
            case HEAD -> receive(new SignedHead(letter.read(Head.class), message), letter.signer());
            case CLEARANCE -> timing.hear(letter, message);
            case VERDICT -> consent.hear(letter, message);
            case HEARTBEAT -> heartbeats.hear(letter, platform.now());
            case PLACEMENT -> {
                if (isVouchedFor() && isPeer(letter.topic().from().address())) {
                    placing.hear(letter);
                }
            }
            case CHUNK -> uptake.receive(letter.body());
            case WANT -> {
                Want want = letter.read(Want.class);
                refill.hear(letter.topic().from(), want);
                uptake.overhear(want);
            }
            default -> {
                if (isPeer(letter.topic().from().address())) {
                    receiveReport(letter);
                }
            }
        }
    }

    /** Where nothing was ever approved, a peer is told that nothing runs here, and takes up no room. */
    private void receiveReport(Letter letter) throws IOException {
        if (!isVouchedFor()) {
            if (memory.peers().heard().size() < MOST_UNAPPROVED_PEERS) {
                memory.peers().heard().add(id.nameOf(letter.topic().from().address()));
            }
            return;
        }
        PeerView view = memory.peers().read(letter);
        if (view != null) {
            heartbeats.report(view, letter, platform.now());
        }
    }

    /** One of another organisation is heard only once an admitted head has named it. */
    private boolean isPeer(Address sender) {
        SignedHead newest = revisions.newest();
        return sender.organisation().equals(uplink.self().address().organisation())
                || (newest != null && newest.head().peers().contains(id.nameOf(sender)));
    }

    private void receive(SignedHead head, Identity signer) throws IOException {
        Head stable = head.head().stable();
        if (stable != null && stable.revision().rank() > admission.rank()) {
            receive(new SignedHead(stable, head.topic(), head.envelope()), signer);
        }
        if (head.rank() >= admission.rank()) {
            refill.brokerHasNewestHead();
        }
        head.head().peers().forEach(id::addressOf);
        head.lineage()
                .announcements()
                .values()
                .forEach(agents -> agents.forEach(agent -> id.addressOf(AgentPattern.specimen(agent))));
        admission.offer(head, signer);
        admit();
    }

    private void admit() {
        SignedHead head = admission.admit();
        if (head != null) {
            fetchUnheard(head.head());
            witness.admitted(head, admission.signer(), admission.approversOf(head));
            memory.add(head);
        }
    }

    /** Call before the head is added: the reports of those who become peers with it have been dropped so far. */
    private void fetchUnheard(Head next) {
        Address self = uplink.self().address();
        SignedHead last = revisions.newest();
        Set<String> named = last == null ? Set.of() : Set.copyOf(last.head().peers());
        boolean mayHaveDroppedAll = !id.owner().equals(self.organisation())
                && (last == null || last.head().subgraph() == null);
        if (next.peers().stream()
                .map(id::addressOf)
                .anyMatch(peer -> mayHaveDroppedAll
                        || (!peer.organisation().equals(self.organisation()) && !named.contains(id.nameOf(peer))))) {
            fetch(Topic.Kind.REPORT);
        }
    }

    /** Whether a letter or the end of an operation has come since its last turn. */
    public boolean isStirred() {
        return stirred;
    }

    /** Does all that can be done now, and returns when it next has something to do. */
    public long turn() {
        stirred = false;
        long now = platform.now();
        if (fault != null) {
            throw fault;
        } else if (now < suspendedUntil) {
            return Math.min(suspendedUntil, Math.min(reports.flush(now), heartbeats.turn(now)));
        }
        admit();
        reports.objection(admission.objection(), admission.rank());
        if (!directories.equals(uplink.keyring().directories())) {
            reports.reseal(directories);
            directories = uplink.keyring().directories();
            memory.peers().forgetRevoked(directories).forEach(heartbeats::forget);
        }
        SignedHead newest = revisions.newest();
        long due = newest == null ? Platform.NEVER : advance(newest, now);
        heartbeats.brief();
        return LongStream.of(due, admission.nextDue(now), reports.flush(now), heartbeats.turn(now))
                .min()
                .orElseThrow();
    }

    private long advance(SignedHead newest, long now) {
        timing.choose(newest.head(), this::isVouchedFor, uptake, now);
        if (unsaved == null) {
            uptake.proceed(now);
        }
        timing.prepare(now);
        selection.judge(reconciler.target());
        reports.pace(newest.head().replicas());
        reports.decline(selection.declined(), newest.head());
        reconciler.supply(stock());
        long placingDue = placing.turn(timing.standing(), now, reports, witness);
        Turn turn = reconciler.advance(now);
        // What has stopped may be given up now.
        placingDue = placing.isInUse() && !turn.progress().saysNothing() ? now : placingDue;
        witness.decided(turn);
        turn = unsaved == null ? turn : unsaved.followedBy(turn);
        long due = uptake.nextDue(now);
        try {
            memory.save(turn.progress(), this::isVouchedFor);
            due = unsaved != null && uptake.isBehind() ? now : due;
            unsaved = null;
            act(turn, now);
            due = Math.min(due, timing.tell(reports, now));
            uptake.tellTrouble(reports, newest.rank());
        } catch (IOException e) {
            unsaved = turn;
            due = now + RETRY_AFTER;
            reports.trouble("cannot write its journal, and waits until it can: " + e.getMessage(), 0);
        }
        uptake.tellProgress(reports, newest.rank());
        return LongStream.of(
                        due,
                        refill.turn(),
                        placingDue,
                        reconciler.nextAlarm(),
                        supply.nextLook(now),
                        selection.nextDue(),
                        unsaved == null ? sweepAt : due)
                .min()
                .orElseThrow();
    }

    private void act(Turn turn, long now) {
        chore(() -> {
            for (Unit node : turn.deleted()) {
                folders.retire(node);
            }
        });
        turn.remarks()
                .forEach(remark ->
                        chore(() -> new NodeLog(folders.of(remark.unit()).log(), supply.mask()).note(remark.text())));
        turn.jobs().forEach(this::start);
        turn.answers().forEach(Call.Answer::deliver);
        turn.cancelled().stream().map(cancellers::get).filter(Objects::nonNull).forEach(Runnable::run);
        reports.update(turn, reconciler, revisions, memory.peers().heard());
        chore(() -> memory.tidy(turn.progress().course() != null));
        if (turn.progress().course() != null) {
            chore(downloads::sweep);
        }
        if (now >= sweepAt) {
            sweepAt = now + SWEEP_EVERY;
            // With no course, the journal may have been lost, and the nodes will want their data again.
            chore(() -> {
                if (reconciler.course().head() != 0) {
                    folders.sweep(reconciler.nodes());
                }
            });
        }
    }

    private void start(Job job) {
        var order = new Workshop.Order(
                id,
                job,
                revisions.treeOf(job.blueprint().revision()),
                downloads.shelf(),
                folders.of(job.unit()),
                supply.secrets());
        Consumer<Outcome> done = outcome -> {
            stirred = true;
            cancellers.remove(job);
            witness.finished(job, outcome);
            try {
                reconciler.finished(job, outcome, platform.now());
            } catch (RuntimeException e) {
                fault = e;
            }
        };
        cancellers.put(
                job,
                job.step().feeds()
                        ? platform.workshop()
                                .feed(order, readout -> sidelines().take(job, readout, platform.now()), done)
                        : platform.workshop().start(order, done));
    }

    private interface Chore {
        void run() throws IOException;
    }

    /** Work that can as well be done another time. */
    private void chore(Chore chore) {
        try {
            chore.run();
        } catch (IOException e) {
            platform.log(id + ": cannot tidy up: " + e);
        }
    }
}
