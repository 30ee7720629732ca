package dev.tutti.agent.job;

import dev.tutti.agent.platform.Platform;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Identity;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.JobCall;
import dev.tutti.protocol.document.JobNotice;
import dev.tutti.protocol.document.JobOrder;
import dev.tutti.protocol.document.JobReport.Standing;
import dev.tutti.protocol.document.JobReport.State;
import dev.tutti.protocol.document.JobVerdict;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The jobs on this gateway. One that has not started is in memory only, and starts only once this connection has brought
 * it and all else that the broker keeps. So no job overtakes its cancel.
 */
final class Jobs {
    /** Of one organisation. */
    static final int AT_ONCE = 4;

    /** Of results that the broker has too. */
    private static final int MOST_KEPT = 32;

    private static final long MOST_KEPT_BYTES = 256 << 20;
    private static final long TRY_AGAIN_AFTER = 10_000;
    private static final long SWEEP_EVERY = Duration.ofHours(1).toMillis();

    private final Premises premises;
    private final Platform platform;
    private final JobDoor door;
    private final Path folder;
    private final Map<String, Job> jobs = new HashMap<>();

    /** The bytes of each order that this connection has brought. */
    private final Map<DeploymentId, Integer> onBroker = new HashMap<>();

    private long troubleUntil;
    private boolean untidy = true;

    Jobs(Premises premises, JobDoor door, Path folder) throws IOException {
        this.premises = premises;
        this.door = door;
        this.folder = folder;
        platform = premises.platform();
        for (Path each : Disk.list(folder)) {
            try {
                takeUp(new JobFolder(each));
            } catch (IOException | RuntimeException e) {
                platform.log(each + " cannot be taken up: " + e.getMessage());
            }
        }
    }

    private void takeUp(JobFolder its) throws IOException {
        if (Files.exists(its.start())) {
            Execution.Start start = Json.read(Execution.Start.class, its.start());
            Ledger.Entry entry = premises.ledger().entryOf(start.order());
            if (entry != null && entry.started()) {
                open(start.order()).adopt(start, entry);
            } else {
                platform.disk().delete(its.start());
            }
        }
    }

    void connected() {
        onBroker.clear();
        premises.consent().connected();
        jobs.values().forEach(Job::connected);
    }

    void receive(Letter letter) throws IOException {
        Topic topic = letter.topic();
        if (topic.key().equals(topic.subject() + JobVerdict.KEY)) {
            premises.consent().hear(letter);
        } else if (!topic.key().equals(topic.subject() + JobCall.KEY)) {
            take(JobNotice.in(letter), letter);
        } else if (jobs.containsKey(topic.subject())) {
            jobs.get(topic.subject()).dispatch().hear(topic, letter.read(JobCall.class));
        }
    }

    /** Returns whether it is a job's. */
    boolean receiveChunk(Letter letter) {
        Job job = jobs.get(letter.topic().subject());
        if (job != null) {
            job.receive(letter.body());
        }
        return job != null;
    }

    private void take(JobNotice notice, Letter letter) throws IOException {
        JobOrder order = notice.order();
        Instance self = premises.uplink().self();
        if (!order.address().equals(self.address())
                || !List.of(Instance.ALL, self.name()).contains(order.instance())) {
            throw new IOException("the job is for another gateway");
        }
        Ledger.Entry entry = premises.ledger().entryOf(order);
        Job job = jobs.get(order.id());
        if (job == null && entry != null && ((entry.started() && entry.ending() != null) || notice.cleaned())) {
            // It has been cleaned away, or the broker has the only copy of its results.
            return;
        }
        boolean repeated = !notice.cleaned() && !countOnBroker(order, letter.body().length, job != null);
        if (job == null) {
            job = admit(order, entry, letter.signer());
        } else if (!repeated) {
            // The broker may have gone back to an older report.
            job.dispatch().tellAgain();
        }
        if (notice.isWithdrawn()) {
            job.callOff(new Standing(State.CANCELLED, ""), notice.cancelled());
        }
        if (notice.cleaned()) {
            job.clean();
        }
    }

    /** Returns whether it is new on this connection. It has twice the room that operators allow themselves. */
    private boolean countOnBroker(JobOrder order, int bytes, boolean known) throws IOException {
        String owner = order.name().owner();
        IntSummaryStatistics others = onBroker.entrySet().stream()
                .filter(each -> each.getKey().owner().equals(owner))
                .mapToInt(Map.Entry::getValue)
                .summaryStatistics();
        if (!known
                && (others.getCount() >= 2 * JobOrder.MOST_OPEN || others.getSum() >= 2 * JobOrder.MOST_OPEN_BYTES)) {
            throw new IOException(owner + " has too many jobs here that it has not cleaned away");
        }
        return onBroker.putIfAbsent(order.name(), bytes) == null;
    }

    private Job admit(JobOrder order, Ledger.@Nullable Entry entry, Identity signer) throws IOException {
        // While this folder is there, the agent reads the ledger at its start.
        Files.createDirectories(folder);
        untidy = true;
        forgetWhatExpiredBefore(order);
        Job job = open(order);
        if (entry != null) {
            job.recall(Objects.requireNonNullElse(entry.ending(), Ledger.UNTOLD));
        } else {
            job.approach(signer);
            if (door.isOlderThanThisLife(order.issued(), !order.isAbroad())) {
                job.callOff(
                        new Standing(
                                State.MISSED,
                                "it was submitted before this gateway first connected with the state that it has"),
                        false);
            }
        }
        return job;
    }

    /** It takes two clocks to agree on that, or one that is fast would have jobs shut out until its date. */
    private void forgetWhatExpiredBefore(JobOrder order) {
        if (order.isAbroad() && !premises.consent().missingFor(order).isEmpty()) {
            return;
        }
        try {
            premises.ledger()
                    .forgetUpTo(Math.min(order.issued(), platform.clock().millis()), jobs.keySet());
        } catch (IOException e) {
            platform.log("cannot shorten the ledger of jobs: " + e.getMessage());
        }
    }

    private Job open(JobOrder order) {
        var job = new Job(premises, order, new JobFolder(folder.resolve(order.id())));
        jobs.put(order.id(), job);
        return job;
    }

    /** Returns when it next has something to do. A fault in one job is not the end of the others. */
    long turn() {
        boolean heard = premises.attendance().isHeard();
        List<Job> oldestFirst = jobs.values().stream()
                .sorted(Comparator.comparingLong(job -> job.order().issued()))
                .toList();
        long due = jobs.isEmpty() ? Platform.NEVER : platform.now() + SWEEP_EVERY;
        for (Job job : oldestFirst) {
            boolean mayStart = heard && onBroker.containsKey(job.order().name());
            try {
                if (mayStart && !job.hasEnded() && !premises.ledger().hasRoomFor(job.order())) {
                    // Another organisation's clock counts only once its job has consent, which comes after the job.
                    forgetWhatExpiredBefore(job.order());
                }
                due = Math.min(due, job.turn(mayStart, !job.hasEnded() && hasPlaceFor(job)));
                // A state that proves to be an old copy must not have replaced a newer report by then.
                due = Math.min(due, !heard || isForsaken(job) ? Platform.NEVER : job.report());
            } catch (IOException | RuntimeException e) {
                due = Math.min(due, complain("job " + job.order().id() + ": " + e));
            }
        }
        try {
            sweep(oldestFirst, heard);
        } catch (IOException | RuntimeException e) {
            due = Math.min(due, complain("cannot clear jobs away: " + e));
        }
        return due;
    }

    /** Its notice has been swept off the broker, so nobody would read what it sent, or ever clear that away. */
    private boolean isForsaken(Job job) {
        return job.hasEnded()
                && !onBroker.containsKey(job.order().name())
                && platform.clock().millis() > job.order().over();
    }

    private boolean hasPlaceFor(Job job) {
        return jobs.values().stream()
                        .filter(other -> other.hasPlace()
                                && !isForsaken(other)
                                && other.order().owners().equals(job.order().owners()))
                        .count()
                < AT_ONCE;
    }

    private long complain(String line) {
        if (platform.now() >= troubleUntil) {
            troubleUntil = platform.now() + TRY_AGAIN_AFTER;
            platform.log(line);
        }
        return troubleUntil;
    }

    /** Results that the broker does not have yet are kept for as long as anybody could ask for them. */
    private void sweep(List<Job> oldestFirst, boolean heard) throws IOException {
        int kept = 0;
        long bytes = 0;
        for (int i = oldestFirst.size() - 1; i >= 0; i--) {
            Job job = oldestFirst.get(i);
            boolean old = platform.clock().millis() > job.order().over() + JobOrder.KEPT_FOR.toMillis();
            boolean spare;
            if (old && heard && isForsaken(job)) {
                job.clean();
            }
            if (job.isKept()) {
                bytes += job.size();
                spare = (++kept > MOST_KEPT || bytes > MOST_KEPT_BYTES || old)
                        && job.dispatch().isDone();
            } else {
                // The clearing of a notice is not signed, and so not heeded: a connection that lasts has to go by the
                // date.
                spare = (heard && !onBroker.containsKey(job.order().name())) || (old && job.hasEnded());
            }
            if (job.isAtRest() && (spare || job.isCleaned())) {
                jobs.remove(job.order().id());
                onBroker.remove(job.order().name());
                untidy = true;
                job.remove();
            }
        }
        if (untidy && heard) {
            tidy();
        }
    }

    /** Removes what was fetched for jobs that are gone. With no job left, the next agent loads none of this. */
    private void tidy() throws IOException {
        if (jobs.isEmpty() && premises.ledger().holdsUnsigned()) {
            return;
        }
        untidy = false;
        for (Path each : jobs.isEmpty() ? List.of(folder) : Disk.list(folder)) {
            try {
                if (!jobs.containsKey(String.valueOf(each.getFileName()))) {
                    platform.disk().delete(each);
                }
            } catch (IOException e) {
                platform.log("cannot remove " + each + ": " + e.getMessage());
            }
        }
    }
}
