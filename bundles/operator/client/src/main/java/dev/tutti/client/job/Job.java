package dev.tutti.client.job;

import dev.tutti.client.RefusedException;
import dev.tutti.client.session.Roster;
import dev.tutti.client.session.Session;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Role;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Stamp;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.Event;
import dev.tutti.protocol.document.JobCall;
import dev.tutti.protocol.document.JobNotice;
import dev.tutti.protocol.document.JobOrder;
import dev.tutti.protocol.document.JobReport;
import dev.tutti.protocol.document.JobReport.Standing;
import dev.tutti.protocol.document.JobReport.State;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One job, as its instances report it. */
public final class Job {
    /**
     * The job on one instance.
     *
     * @param online true for another organisation's, of which that cannot be told
     * @param confirmed false for an end that only follows from a cancel or the date
     */
    public record Part(Instance instance, boolean online, boolean confirmed, JobReport report) {
        public State state() {
            return report.standing().state();
        }
    }

    private record Heard(Stamp stamp, JobReport report) {}

    private final Board board;
    private final Session session;
    private final Roster roster;
    private final JobOrder order;
    private final Path folder;

    /** By the topic's key, which names the incarnation. */
    private final Map<Instance, Map<String, Heard>> reports = new HashMap<>();

    private long version;

    Job(Board board, Session session, Roster roster, JobOrder order, Path folder) {
        this.board = board;
        this.session = session;
        this.roster = roster;
        this.order = order;
        this.folder = folder;
        session.read(Topic.Kind.OUTCOME, order.name(), (topic, message) -> {
            if (topic.key().startsWith(order.id() + JobReport.KEY) && isFor(topic.from())) {
                hear(session.keyring().open(message));
            }
        });
        session.subscribe(Topic.filter(session.self().address(), Instance.ALL, Topic.Kind.OUTCOME, order.id() + "/#"));
    }

    private void hear(Letter letter) throws IOException {
        var heard = new Heard(letter.stamp(), letter.read(JobReport.class));
        reports.computeIfAbsent(letter.topic().from(), any -> new HashMap<>())
                .merge(
                        letter.topic().key(),
                        heard,
                        (known, next) -> next.stamp().isOlderThan(known.stamp()) ? known : next);
        version++;
    }

    boolean isFor(Instance instance) {
        return instance.address().equals(order.address())
                && List.of(Instance.ALL, instance.name()).contains(order.instance());
    }

    public JobOrder order() {
        return order;
    }

    /** As the caller's organisation names it. */
    public String name() {
        return order.name().nameIn(session.self().address().organisation());
    }

    public boolean isOwn() {
        return order.owners().equals(session.self().address());
    }

    /** Whether the caller knows all instances of its agent, and not only those that have answered. */
    public boolean isAtHome() {
        return roster.isOwn(order.address());
    }

    /** Changes whenever its parts may have, but for the date. */
    long version() {
        return version + roster.version();
    }

    Session session() {
        return session;
    }

    Roster roster() {
        return roster;
    }

    Path folder() {
        return folder;
    }

    Map<Instance, Set<String>> reportKeys() {
        Map<Instance, Set<String>> keys = new HashMap<>();
        reports.forEach((instance, byKey) -> keys.put(instance, byKey.keySet()));
        return keys;
    }

    /** By name. */
    public List<Part> parts() {
        Set<Instance> instances = new TreeSet<>(
                Comparator.comparingInt((Instance each) -> each.name().length()).thenComparing(Instance::name));
        instances.addAll(reports.keySet());
        roster.instancesOf(order.address()).stream()
                .filter(instance -> isFor(instance) && !roster.hasLeft(instance))
                .forEach(instances::add);
        State barred = barred();
        return instances.stream().map(instance -> partOf(instance, barred)).toList();
    }

    private Part partOf(Instance instance, @Nullable State barred) {
        boolean online = !isAtHome() || roster.isOnline(instance);
        JobReport report = reportOf(instance);
        State state = report.standing().state();
        if (barred != null && !state.isFinal() && !state.isUnderWay()) {
            return new Part(
                    instance, online, false, JobReport.of(new Standing(barred, "it has not confirmed that yet")));
        } else if (state.isUnderWay() && roster.hasLeft(instance)) {
            return new Part(instance, false, true, JobReport.of(new Standing(State.UNKNOWN, "it has left the fleet")));
        }
        return new Part(instance, online, true, report);
    }

    /** What an earlier life has said counts for more than a later one's having missed the job. */
    private JobReport reportOf(Instance instance) {
        List<JobReport> lives = reports.getOrDefault(instance, Map.of()).values().stream()
                .map(Heard::report)
                .sorted(Comparator.comparing(report -> report.standing().state()))
                .toList();
        JobReport ending = lives.stream()
                .filter(each -> each.standing().state().isFinal())
                .findFirst()
                .orElse(null);
        if (ending == null) {
            return lives.isEmpty() ? JobReport.of(new Standing(State.PENDING, "")) : lives.get(lives.size() - 1);
        }
        return ending.standing().state() == State.MISSED
                        && !lives.get(0).standing().state().isFinal()
                ? JobReport.of(new Standing(State.UNKNOWN, "it has lost its state since it got the job"))
                : ending;
    }

    /** Why no instance starts it any more; null if one may. */
    @Nullable
    State barred() {
        JobNotice notice = board.postings().noticeOf(order.id());
        if (notice != null && notice.isWithdrawn()) {
            return State.CANCELLED;
        } else if (board.postings().isRejected(order.id())) {
            return State.REJECTED;
        }
        return session.line().date().toEpochMilli() > order.expires() ? State.EXPIRED : null;
    }

    boolean isCancelled() {
        JobNotice notice = board.postings().noticeOf(order.id());
        return notice != null && notice.cancelled();
    }

    /** One word for them all. It has succeeded if it has on each that takes part, and there is one. */
    public State stateOf(List<Part> parts) {
        SortedSet<State> states =
                parts.stream().map(Part::state).filter(State::takesPart).collect(Collectors.toCollection(TreeSet::new));
        SortedSet<State> open = states.headSet(State.SUCCEEDED);
        if (!open.isEmpty()) {
            return open.last().isUnderWay() ? State.RUNNING : open.last();
        } else if (states.isEmpty()) {
            return parts.isEmpty() ? Objects.requireNonNullElse(barred(), State.PENDING) : State.SKIPPED;
        }
        states.remove(State.SUCCEEDED);
        return states.isEmpty() ? State.SUCCEEDED : states.size() == 1 ? states.first() : State.FAILED;
    }

    /** Ends it where it runs, and keeps it from starting anywhere else. */
    public void cancel() throws IOException, InterruptedException {
        requireOwn();
        board.receipts().drop(order);
        var notice = new JobNotice(order, true, false);
        session.logbook().publish(List.of(event("cancel-job")), board.posting(notice, true));
    }

    /** Throws if it is under way anywhere, or could still start on an instance that is known to wait for it. */
    public void clean() throws IOException, InterruptedException {
        requireOwn();
        List<Part> parts = parts();
        if (!isCancelled() && !stateOf(parts).isFinal()) {
            throw new RefusedException(name() + " has not ended everywhere; `tutti job cancel " + name() + "` ends it");
        }
        session.logbook().write(List.of(event("clean-job")));
        withdraw();
        session.logbook().send();
    }

    /** Removes it, with its results. An instance that runs it goes on unless it has been cancelled. */
    public void withdraw() throws IOException, InterruptedException {
        board.receipts().drop(order);
        new Cleaning(board, this).run();
    }

    Event event(String act) {
        return session.logbook()
                .event(act, order.id())
                .with("agent", order.agent())
                .with("digest", order.digest().substring(0, 16));
    }

    private void requireOwn() throws RefusedException {
        if (!isOwn()) {
            throw new RefusedException(
                    name() + " belongs to another organisation; `tutti job reject " + name() + "` ends it");
        }
        session.require(Role.DEPLOY);
    }

    void call(String instance, JobCall call) throws RefusedException {
        Letter letter = session.letter(order.address(), instance, Topic.Kind.JOB, order.id() + JobCall.KEY, call);
        session.tell(session.keyring().passing(letter, session.keyOf(order.address())));
    }
}
