package dev.tutti.client.job;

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
    private final Postings postings;
    private final Map<String, Job> opened = new HashMap<>();

    /** {@code folder} holds the chunks of transfers that are under way. */
    public Board(Operator operator, Path folder) {
        this.operator = operator;
        this.folder = folder;
        receipts = new Receipts(folder.resolveSibling("submitted"));
        session = operator.session();
        postings = new Postings(session);
    }

    /** By {@code id} or {@code id@owner}, once all that its instances have reported has been read. */
    public Job job(String name) throws IOException, InterruptedException {
        String id = DeploymentId.parse(name, operator.organisation()).toString();
        postings.listenTo(id);
        JobNotice notice = postings.noticeOf(id);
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
        postings.listenToAll();
        List<Job> jobs = new ArrayList<>();
        for (JobNotice notice : postings.all()) {
            if (!notice.cleaned()) {
                jobs.add(open(notice.order()));
            }
        }
        session.sync();
        return jobs;
    }

    /** The names of those that were submitted from here, have not expired, and are not on the broker. */
    public List<String> lost() throws IOException, InterruptedException {
        return receiptsOfLost().stream()
                .map(Receipts.Receipt::order)
                .filter(order -> session.line().date().toEpochMilli() <= order.expires())
                .map(order -> order.name().id())
                .toList();
    }

    /** Returns whether it was a lost one. */
    public boolean forgetLost(String name) throws IOException, InterruptedException {
        Receipts.Receipt receipt = receiptOfLost(name);
        if (receipt != null) {
            receipts.drop(receipt.order());
        }
        return receipt != null;
    }

    Receipts.@Nullable Receipt receiptOfLost(String name) throws IOException, InterruptedException {
        String id = DeploymentId.parse(name, operator.organisation()).toString();
        postings.listenTo(id);
        Receipts.Receipt receipt = receipts.of(id, session.line().date().toEpochMilli());
        return receipt != null && isLost(receipt) ? receipt : null;
    }

    private List<Receipts.Receipt> receiptsOfLost() throws IOException, InterruptedException {
        postings.listenToAll();
        List<Receipts.Receipt> lost = new ArrayList<>();
        for (Receipts.Receipt receipt : receipts.all(session.line().date().toEpochMilli())) {
            if (isLost(receipt)) {
                lost.add(receipt);
            }
        }
        return lost;
    }

    /** One that is seen to have been called off is forgotten, so that it is never sent again. */
    private boolean isLost(Receipts.Receipt receipt) throws IOException {
        JobNotice notice = postings.noticeOf(receipt.order().id());
        if (notice != null && notice.isWithdrawn()) {
            receipts.drop(receipt.order());
        }
        return notice == null;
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

    Postings postings() {
        return postings;
    }

    /** Throws if its agent would hold too many of this organisation's. */
    void checkRoomFor(JobOrder order, int bytes) throws RefusedException {
        IntSummaryStatistics open = postings.posted()
                .filter(each -> !each.notice().cleaned()
                        && each.notice().order().agent().equals(order.agent())
                        && each.notice().order().owners().equals(order.owners()))
                .mapToInt(Postings.Posted::bytes)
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
        postings.writersOf(order.id()).forEach(writers::add);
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
        postings.forEachVerdict((topic, verdict) -> {
            Address agent = Address.parse(verdict.agent());
            if (which.test(topic.subject(), verdict) && agent.operators().equals(topic.to())) {
                messages.add(clearing(new Topic(agent, Instance.ALL, topic.from(), Topic.Kind.JOB, topic.key())));
                messages.add(clearing(topic));
            }
        });
        return messages;
    }

    static Session.Outgoing clearing(Topic topic) {
        return () -> Message.clearing(topic.toString());
    }

    /** Clears away what is past its time. Whoever adds to the broker does this, since nobody else may be about. */
    void sweep() throws IOException, InterruptedException {
        postings.listenToAll();
        long now = session.line().date().toEpochMilli();
        for (JobNotice notice : postings.all()) {
            if (now > notice.order().over() + (notice.cleaned() ? 0 : JobOrder.KEPT_FOR.toMillis())) {
                Job job = open(notice.order());
                session.sync();
                new Cleaning(this, job).clearContent();
                session.publish(clearingNoticesOf(notice.order()));
                postings.forget(notice.order().id());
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
