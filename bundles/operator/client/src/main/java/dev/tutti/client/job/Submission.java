package dev.tutti.client.job;

import static java.util.Objects.requireNonNull;

import dev.tutti.client.Operator;
import dev.tutti.client.RefusedException;
import dev.tutti.client.model.AgentNames;
import dev.tutti.client.policy.Policies;
import dev.tutti.client.session.Roster;
import dev.tutti.client.session.Session;
import dev.tutti.identity.Address;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Role;
import dev.tutti.planner.facts.Filter;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Stamp;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.content.ChunkStore;
import dev.tutti.protocol.content.Content;
import dev.tutti.protocol.content.Parcel;
import dev.tutti.protocol.document.Demand;
import dev.tutti.protocol.document.JobNotice;
import dev.tutti.protocol.document.JobOrder;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A job that is about to be sent. It goes to the agent's address once, however many instances that has.
 *
 * @param target an agent or one instance, as the user has named it
 * @param put local files and folders, which get their own names in the job's folder
 */
public record Submission(
        String target,
        String selector,
        List<String> command,
        Map<String, String> environment,
        Map<String, String> secrets,
        List<Path> put,
        List<String> get,
        Duration timeout,
        Duration expiry) {
    private static final int ID_LENGTH = 10;

    /** Content that an address is sent. */
    record Load(Address to, Content content) {}

    /** Its owner gets the lists of chunks, from which any of its operators can clear them. */
    static List<Load> loadsOf(JobOrder order) {
        Content files = order.task().put().content();
        return List.of(
                new Load(order.owners(), Cleaning.listsOf(files)),
                new Load(order.owners(), Cleaning.listsOf(order.preview())),
                new Load(order.address().operators(), order.preview()),
                new Load(order.address(), files));
    }

    /**
     * Returns once the broker has all.
     *
     * @param attended whether the caller will follow it, and so wants none that no instance is online for
     * @param abandoned is asked between chunks
     */
    public Job to(Board board, boolean attended, BooleanSupplier abandoned) throws IOException, InterruptedException {
        Operator operator = board.operator();
        Session session = operator.session();
        board.postings().listenToAll();
        session.require(Role.DEPLOY);
        Instance only = target.contains("/")
                ? Instance.parse(target.contains("@") ? target : target + "@" + operator.organisation())
                : null;
        Address agent = only != null
                ? only.address()
                : Address.parse(new AgentNames(operator.organisation()).apply(target), operator.organisation());
        session.keyOf(agent);
        checkInstances(operator.roster(), agent, only, attended);
        var id = new DeploymentId(session.newName().substring(0, ID_LENGTH), operator.organisation());
        var store = new ChunkStore(Disk.REAL, board.folderOf(id));
        try {
            JobOrder order = draft(operator, id, agent, only == null ? Instance.ALL : only.name(), store);
            Job job = upload(board, order, store, abandoned);
            if (!attended) {
                board.receipts()
                        .keep(new Receipts.Receipt(
                                order,
                                put.stream()
                                        .map(path -> path.toAbsolutePath().toString())
                                        .toList()));
            }
            return post(board, job, "submit-job");
        } finally {
            Disk.REAL.delete(board.folderOf(id));
        }
    }

    /**
     * Gives the broker a job again that it has lost. Its id stays, by which the instances know whether they have run it.
     * It takes a user's word, since a cancel from another machine would have been lost with it.
     */
    public static Job resend(Board board, String name) throws IOException, InterruptedException {
        Session session = board.operator().session();
        Receipts.Receipt receipt = board.receiptOfLost(name);
        session.require(Role.DEPLOY);
        if (receipt == null || !receipt.order().writer().equals(session.self().name())) {
            throw new RefusedException(
                    "'" + name
                            + "' is not a job that was submitted from here and that the broker has lost; `tutti job list` names those");
        }
        JobOrder order = receipt.order();
        if (!order.demands().containsAll(demandsOn(board.operator(), order.address(), order.task()))) {
            throw new RefusedException("the policies ask for more approvals than they did; submit a new job");
        }
        var store = new ChunkStore(Disk.REAL, board.folderOf(order.name()));
        try {
            Map<String, Path> files =
                    gather(receipt.put().stream().map(Path::of).toList());
            if (!Parcel.pack(files, store).equals(order.task().put())) {
                throw new RefusedException(
                        "the job's files have changed since it was submitted; put them back as they were, or submit a new job: "
                                + String.join(", ", receipt.put()));
            }
            preview(order.task(), files, store);
            Job job = upload(board, order, store, () -> false);
            board.receipts().keep(receipt);
            return post(board, job, "resend-job");
        } finally {
            Disk.REAL.delete(board.folderOf(order.name()));
        }
    }

    private static Job post(Board board, Job job, String act) throws IOException, InterruptedException {
        job.session()
                .logbook()
                .publish(List.of(job.event(act)), board.posting(new JobNotice(job.order(), false, false), true));
        return job;
    }

    private void checkInstances(Roster roster, Address agent, @Nullable Instance only, boolean attended)
            throws RefusedException {
        if (!agent.isAgent()) {
            throw new RefusedException("'" + target + "' is not an agent");
        }
        List<Instance> instances = roster.instancesOf(agent).stream()
                .filter(each -> !roster.hasLeft(each) && (only == null || only.equals(each)))
                .toList();
        if (roster.isOwn(agent) && instances.isEmpty()) {
            throw new RefusedException("there is no instance of " + target + "; `tutti agents` lists them");
        } else if (roster.isOwn(agent) && attended && instances.stream().noneMatch(roster::isOnline)) {
            throw new RefusedException(target + " is offline; `tutti job submit` leaves a job for when it is back");
        }
    }

    private JobOrder draft(Operator operator, DeploymentId id, Address agent, String instance, ChunkStore store)
            throws IOException, InterruptedException {
        Session session = operator.session();
        if (!selector.isEmpty()) {
            Filter.parse(selector);
        }
        Map<String, Path> files = gather(put);
        List<String> wanted = get.stream()
                .map(path -> path.replaceFirst("^(\\./)+", "").replaceFirst("(?<=.)/$", ""))
                .toList();
        var task = new JobOrder.Task(
                command, environment, secrets, Parcel.pack(files, store), wanted, timeout.toSeconds());
        List<Demand> demands = demandsOn(operator, agent, task);
        long now = session.line().date().toEpochMilli();
        return new JobOrder(
                id.toString(),
                agent.toString(),
                instance,
                selector,
                session.keyring().identity().person(),
                session.self().name(),
                now,
                now + expiry.toMillis(),
                session.newName() + session.newName(),
                task,
                preview(task, files, store),
                demands);
    }

    /** Throws if the policies deny it. */
    private static List<Demand> demandsOn(Operator operator, Address agent, JobOrder.Task task)
            throws IOException, InterruptedException {
        Policies policies = operator.gate().policies();
        return policies == null
                ? List.of()
                : policies.enforce(Approval.question(policies, policies.self(), "submit", agent, task));
    }

    private static Content preview(JobOrder.Task task, Map<String, Path> files, ChunkStore store) throws IOException {
        Map<String, Path> small = new LinkedHashMap<>();
        task.previewed().forEach(item -> small.put(item.path(), requireNonNull(files.get(item.path()))));
        return Parcel.pack(small, store).content();
    }

    private static Map<String, Path> gather(List<Path> put) throws IOException {
        Map<String, Path> files = new TreeMap<>();
        Set<String> names = new HashSet<>();
        for (Path given : put) {
            String name = Objects.toString(given.toAbsolutePath().normalize().getFileName(), "");
            if (!Files.exists(given, LinkOption.NOFOLLOW_LINKS)) {
                throw new NoSuchFileException(given.toString());
            } else if (!names.add(name)) {
                throw new RefusedException(
                        "two of the files to put are called " + name + "; put their folders instead");
            }
            Parcel.gather(given, name, files, path -> {
                throw new RefusedException(
                        path + " is a link or a device, and only plain files are sent; name the file itself");
            });
        }
        return files;
    }

    /** It is on record as cleaned until its order follows, so what an interrupted upload leaves is swept away. */
    private static Job upload(Board board, JobOrder order, ChunkStore store, BooleanSupplier abandoned)
            throws IOException, InterruptedException {
        int bytes = Json.write(new JobNotice(order, false, false)).length;
        if (bytes > JobOrder.LARGEST) {
            throw new RefusedException(
                    "the command and the list of its files are over the limit of 128 KiB; pass long texts with --put");
        }
        board.sweep();
        board.checkRoomFor(order, bytes);
        Job job = board.open(order);
        Session session = job.session();
        Set<Topic> topics = new HashSet<>();
        List<Session.Outgoing> messages = new ArrayList<>();
        for (Load load : loadsOf(order)) {
            for (String chunk : store.chunksOf(load.content())) {
                Topic topic = order.inbound(load.to()).topic(session.self(), chunk);
                if (topics.add(topic)) {
                    messages.add(() -> {
                        if (abandoned.getAsBoolean()) {
                            throw new RefusedException("the job was given up before it was submitted");
                        }
                        return session.retained(new Letter(topic, Stamp.NONE, store.read(chunk)));
                    });
                }
            }
        }
        if (!messages.isEmpty()) {
            messages.add(
                    0, () -> session.retained(board.letter(order.owners(), order, new JobNotice(order, false, true))));
            session.publish(messages);
        }
        return job;
    }
}
