package dev.tutti.client.job;

import static java.util.Objects.requireNonNull;

import dev.tutti.client.Operator;
import dev.tutti.client.RefusedException;
import dev.tutti.client.session.Session;
import dev.tutti.identity.Address;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.JobNotice;
import dev.tutti.protocol.document.JobOrder;
import dev.tutti.protocol.document.JobVerdict;
import dev.tutti.protocol.transport.Message;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** The jobs on the broker that an organisation has submitted, or that are for its agents. */
public final class Board {
    private final Operator operator;
    private final Session session;
    private final Path folder;
    private final Receipts receipts;
    private final Map<Topic, Posted> notices = new HashMap<>();
    private final Map<Topic, JobVerdict> verdicts = new HashMap<>();
    private final Map<String, Job> opened = new HashMap<>();

    private record Posted(JobNotice notice, int bytes) {}

    /** {@code folder} holds the chunks of transfers that are under way. */
    public Board(Operator operator, Path folder) throws IOException, InterruptedException {
        this.operator = operator;
        this.folder = folder;
        receipts = new Receipts(folder.resolveSibling("submitted"));
        session = operator.session();
        session.read(Topic.Kind.JOB, (topic, message) -> read(session.keyring().open(message)));
        session.subscribe(Topic.filter(session.self().address(), Instance.ALL, Topic.Kind.JOB, "#"));
        session.sync();
    }

    private void read(Letter letter) throws IOException {
        Topic topic = letter.topic();
        if (!topic.key().endsWith(JobVerdict.KEY)) {
            JobNotice notice = JobNotice.in(letter);
            if (notice.order().readers().contains(topic.to())) {
                notices.put(topic, new Posted(notice, letter.body().length));
            }
        } else if (topic.from().address().equals(topic.to())) {
            verdicts.put(topic, letter.read(JobVerdict.class));
        }
    }

    /** By {@code id} or {@code id@owner}, once all that its instances have reported has been read. */
    public Job job(String name) throws IOException, InterruptedException {
        JobNotice notice =
                noticeOf(DeploymentId.parse(name, operator.organisation()).toString());
        if (notice == null && receiptOfLost(name) != null) {
            throw new RefusedException("the broker no longer has the job " + name
                    + ": it has lost its store, or the job was cleaned from another machine; `tutti job resend " + name
                    + "` puts it back, and no instance runs it twice");
        } else if (notice == null || notice.cleaned()) {
            throw new RefusedException(
                    "there is no job '" + name + "'; `tutti job list` shows those that the broker has");
        }
        Job job = open(notice.order());
        session.sync();
        return job;
    }

    /** The oldest first. */
    public List<Job> jobs() throws IOException, InterruptedException {
        List<Job> jobs = new ArrayList<>();
        for (JobNotice notice : all()) {
            if (!notice.cleaned()) {
                jobs.add(open(notice.order()));
            }
        }
        session.sync();
        return jobs;
    }

    /** The names of those that were submitted from here, have not expired, and are not on the broker. */
    public List<String> lost() throws IOException {
        return receiptsOfLost().stream()
                .map(Receipts.Receipt::order)
                .filter(order -> session.line().date().toEpochMilli() <= order.expires())
                .map(order -> order.name().id())
                .toList();
    }

    /** Returns whether it was a lost one. */
    public boolean forgetLost(String name) throws IOException {
        Receipts.Receipt receipt = receiptOfLost(name);
        if (receipt != null) {
            receipts.drop(receipt.order());
        }
        return receipt != null;
    }

    Receipts.@Nullable Receipt receiptOfLost(String name) throws IOException {
        DeploymentId id = DeploymentId.parse(name, operator.organisation());
        return receiptsOfLost().stream()
                .filter(each -> each.order().name().equals(id))
                .findFirst()
                .orElse(null);
    }

    /** One that is seen to have been called off is forgotten, so that it is never sent again. */
    private List<Receipts.Receipt> receiptsOfLost() throws IOException {
        List<Receipts.Receipt> lost = new ArrayList<>();
        for (Receipts.Receipt receipt : receipts.all(session.line().date().toEpochMilli())) {
            JobNotice notice = noticeOf(receipt.order().id());
            if (notice == null) {
                lost.add(receipt);
            } else if (notice.isWithdrawn()) {
                receipts.drop(receipt.order());
            }
        }
        return lost;
    }

    Receipts receipts() {
        return receipts;
    }

    Job open(JobOrder order) throws IOException, InterruptedException {
        Job job = opened.get(order.id());
        if (job == null) {
            job = new Job(this, session, operator.roster(), order, folderOf(order.name()));
            opened.put(order.id(), job);
        }
        return job;
    }

    Operator operator() {
        return operator;
    }

    Path folderOf(DeploymentId job) {
        return folder.resolve(job.toString());
    }

    private List<JobNotice> all() {
        return notices.keySet().stream()
                .map(Topic::key)
                .distinct()
                .map(id -> requireNonNull(noticeOf(id)))
                .sorted(Comparator.comparingLong(notice -> notice.order().issued()))
                .toList();
    }

    /** Each writer has a topic, and what any of them has called off stays so. */
    @Nullable
    JobNotice noticeOf(String id) {
        return notices.entrySet().stream()
                .filter(each -> each.getKey().key().equals(id))
                .map(each -> each.getValue().notice())
                .reduce((one, other) -> new JobNotice(
                        (one.isWithdrawn() ? other : one).order(),
                        one.cancelled() || other.cancelled(),
                        one.cleaned() || other.cleaned()))
                .orElse(null);
    }

    /** Throws if its agent would hold too many of this organisation's. */
    void checkRoomFor(JobOrder order, int bytes) throws RefusedException {
        IntSummaryStatistics open = notices.values().stream()
                .filter(each -> !each.notice().cleaned()
                        && each.notice().order().agent().equals(order.agent())
                        && each.notice().order().owners().equals(order.owners()))
                .mapToInt(Posted::bytes)
                .summaryStatistics();
        if (open.getCount() >= JobOrder.MOST_OPEN || open.getSum() + bytes > JobOrder.MOST_OPEN_BYTES) {
            throw new RefusedException(order.agent() + " has " + open.getCount()
                    + " of your jobs, and room for no more; remove some with `tutti job clean`");
        }
    }

    /** Tells the operators. An agent that has nothing to read in the order gets its husk. */
    List<Session.Outgoing> posting(JobNotice notice, boolean retained) {
        JobOrder order = notice.order();
        var brief = notice.isWithdrawn() ? new JobNotice(order.husk(), notice.cancelled(), notice.cleaned()) : notice;
        List<Letter> letters = new ArrayList<>();
        order.readers().forEach(reader -> letters.add(letter(reader, order, notice.cleaned() ? brief : notice)));
        // An order is on record before it runs. A cancel is with its agent before it shows as one.
        letters.add(notice.isWithdrawn() ? 0 : letters.size(), letter(order.address(), order, brief));
        List<Session.Outgoing> messages = new ArrayList<>();
        for (Letter letter : letters) {
            messages.add(() -> retained
                    ? session.retained(letter)
                    : session.keyring()
                            .passing(letter, session.keyOf(letter.topic().to())));
        }
        // So a gateway that has been away is not even sent what has been called off.
        for (Instance writer : writersOf(order)) {
            if (!retained || !writer.equals(session.self())) {
                letters.forEach(letter -> messages.add(clearing(new Topic(
                        letter.topic().to(), letter.topic().toInstance(), writer, Topic.Kind.JOB, order.id()))));
            }
        }
        return messages;
    }

    Letter letter(Address to, JobOrder order, JobNotice notice) {
        return session.letter(
                to, to.isOperators() ? Instance.ALL : order.instance(), Topic.Kind.JOB, order.id(), notice);
    }

    private Set<Instance> writersOf(JobOrder order) {
        Set<Instance> writers = new LinkedHashSet<>(List.of(new Instance(order.owners(), order.writer())));
        notices.keySet().stream()
                .filter(topic -> topic.key().equals(order.id()))
                .forEach(topic -> writers.add(topic.from()));
        return writers;
    }

    /** Of all that the broker has of a job's notices. One of another organisation's reaches only its copies. */
    List<Session.Outgoing> clearingNoticesOf(JobOrder order) {
        List<Session.Outgoing> messages = new ArrayList<>();
        for (Instance writer : writersOf(order)) {
            if (order.owners().equals(session.self().address())) {
                messages.add(
                        clearing(new Topic(order.address(), order.instance(), writer, Topic.Kind.JOB, order.id())));
            }
            messages.add(
                    clearing(new Topic(session.self().address(), Instance.ALL, writer, Topic.Kind.JOB, order.id())));
        }
        return messages;
    }

    List<Session.Outgoing> clearingVerdicts(BiPredicate<String, JobVerdict> which) {
        List<Session.Outgoing> messages = new ArrayList<>();
        verdicts.forEach((topic, verdict) -> {
            Address agent = Address.parse(verdict.agent());
            if (which.test(topic.subject(), verdict) && agent.operators().equals(topic.to())) {
                messages.add(clearing(new Topic(agent, Instance.ALL, topic.from(), Topic.Kind.JOB, topic.key())));
                messages.add(clearing(topic));
            }
        });
        return messages;
    }

    boolean isRejected(JobOrder order) {
        return verdicts.entrySet().stream()
                .anyMatch(each -> each.getKey().subject().equals(order.id())
                        && !each.getValue().approved());
    }

    static Session.Outgoing clearing(Topic topic) {
        return () -> Message.clearing(topic.toString());
    }

    /** Clears away what is past its time. Whoever adds to the broker does this, since nobody else may be about. */
    void sweep() throws IOException, InterruptedException {
        long now = session.line().date().toEpochMilli();
        for (JobNotice notice : all()) {
            if (now > notice.order().over() + (notice.cleaned() ? 0 : JobOrder.KEPT_FOR.toMillis())) {
                Job job = open(notice.order());
                session.sync();
                new Cleaning(this, job).clearContent();
                session.publish(clearingNoticesOf(notice.order()));
                notices.keySet()
                        .removeIf(topic -> topic.key().equals(notice.order().id()));
            }
        }
        session.publish(clearingVerdicts((job, verdict) -> now > verdict.until()));
        receiptsOfLost();
        for (Path left : Disk.list(folder)) {
            if (now > left.toFile().lastModified() + JobOrder.KEPT_FOR.toMillis()) {
                Disk.REAL.delete(left);
            }
        }
    }
}
