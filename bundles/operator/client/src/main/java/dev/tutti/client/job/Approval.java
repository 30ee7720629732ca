package dev.tutti.client.job;

import dev.tutti.client.Locks;
import dev.tutti.client.RefusedException;
import dev.tutti.client.consent.Review;
import dev.tutti.client.policy.Policies;
import dev.tutti.client.policy.Question;
import dev.tutti.client.policy.Resident;
import dev.tutti.client.session.Fetching;
import dev.tutti.client.session.Session;
import dev.tutti.identity.Address;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Role;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.content.ChunkStore;
import dev.tutti.protocol.content.Download;
import dev.tutti.protocol.content.Parcel;
import dev.tutti.protocol.document.Demand;
import dev.tutti.protocol.document.JobOrder;
import dev.tutti.protocol.document.JobVerdict;
import dev.tutti.storage.Disk;
import dev.tutti.tosca.model.Value;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** One person's judging of a job for one of their organisation's agents. */
public record Approval(Board board, Job job) {
    public static Approval of(Board board, String name) throws IOException, InterruptedException {
        Job job = board.job(name);
        job.session().require(Role.APPROVE);
        if (!job.isAtHome()) {
            throw new RefusedException(
                    "only the operators of " + job.order().address().organisation() + " can judge " + name);
        }
        return new Approval(board, job);
    }

    static Question question(
            Policies policies, Question.Asker asker, String command, Address agent, JobOrder.Task task) {
        Map<String, Value> inputs = Map.of(
                "command", texts(task.command()),
                "variables", texts(task.environment().keySet()),
                "secrets", texts(task.secrets().values()),
                "put", texts(task.put().items().stream().map(Parcel.Item::path).toList()),
                "get", texts(task.get()));
        var deed = new Question.Deed("job", command, task.command().get(0), inputs, "");
        return new Question(asker, deed, "", agent.nameIn(policies.organisation()), Resident.NONE);
    }

    private static Value texts(Collection<String> texts) {
        return new Value.Items(texts.stream().<Value>map(Value.Text::new).toList());
    }

    /** Throws where an approval would not count, or the policies deny it. Else it says whose they demand. */
    public List<Demand> check() throws IOException, InterruptedException {
        JobOrder order = job.order();
        if (job.barred() != null) {
            throw new RefusedException(job.name() + " is " + job.barred() + "; it has to be submitted again");
        } else if (job.isOwn()
                && order.author().equals(job.session().keyring().identity().person())) {
            throw new RefusedException(order.author() + " has submitted it, so it takes another person to approve it");
        }
        Policies policies = job.isOwn() ? null : board.operator().gate().policies();
        return policies == null
                ? order.demands().stream().filter(any -> job.isOwn()).toList()
                : policies.enforce(question(
                        policies,
                        policies.asker(order.author(), order.name().owner()),
                        "approve",
                        order.address(),
                        order.task()));
    }

    /** Each file that it is given. Gateways hold them to the digests that the job lists, as is done here. */
    public List<Review.FileChange> files() throws IOException, InterruptedException {
        JobOrder order = job.order();
        List<Parcel.Item> small = order.task().previewed();
        List<Review.FileChange> files = new ArrayList<>();
        Path shown = job.folder().resolve("shown");
        Closeable lock = Locks.on(job.folder());
        try (lock) {
            var store = new ChunkStore(Disk.REAL, job.folder().resolve("chunks"));
            var download =
                    new Download(store, order.inbound(job.session().self().address()), order.preview());
            if (!Fetching.complete(job.session(), download, "the job's files")) {
                throw new RefusedException(
                        "the broker has lost the files of " + job.name() + "; it has to be submitted again");
            }
            Disk.REAL.delete(shown);
            new Parcel(small, order.preview()).unpack(store, shown);
            files.addAll(Review.changes(job.folder().resolve("nothing"), shown));
            Disk.REAL.delete(shown);
            store.keepOnly(List.of());
        }
        for (Parcel.Item item : order.task().put().items()) {
            if (!small.contains(item)) {
                files.add(new Review.FileChange(
                        item.path(),
                        List.of("NOT SHOWN, as it is large: " + item.size() + " bytes, SHA-256 " + item.digest())));
            }
        }
        return files;
    }

    /** Signs exactly the job that has been read, whatever has been published since. */
    public void approve() throws IOException, InterruptedException {
        sign(true, "", check());
    }

    /** Those of some demands that the caller's approval does not meet, in words; or nothing. */
    public String missingBesides(List<Demand> demands) {
        return Demand.missing(demands, Set.of(job.session().keyring().identity().person()));
    }

    /** It also ends the job where it runs. */
    public void reject(String reason) throws IOException, InterruptedException {
        sign(false, reason, List.of());
    }

    private void sign(boolean approved, String reason, List<Demand> demands) throws IOException, InterruptedException {
        JobOrder order = job.order();
        Session session = job.session();
        var verdict = new JobVerdict(approved, order.agent(), order.digest(), order.over(), reason, demands);
        List<Session.Outgoing> messages = Stream.of(
                        order.address(), session.self().address())
                .map(to -> session.letter(to, Instance.ALL, Topic.Kind.JOB, order.id() + JobVerdict.KEY, verdict))
                .<Session.Outgoing>map(letter -> () -> session.retained(letter))
                .toList();
        session.logbook().publish(List.of(job.event(approved ? "approve-job" : "reject-job")), messages);
        board.sweep();
    }
}
