package dev.tutti.client.job;

import dev.tutti.client.Locks;
import dev.tutti.client.session.Fetching;
import dev.tutti.client.session.Session;
import dev.tutti.identity.Address;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.content.ChunkStore;
import dev.tutti.protocol.content.ChunkTopics;
import dev.tutti.protocol.content.Content;
import dev.tutti.protocol.content.Download;
import dev.tutti.protocol.content.Parcel;
import dev.tutti.protocol.document.JobNotice;
import dev.tutti.protocol.document.JobOrder;
import dev.tutti.protocol.document.JobReport;
import dev.tutti.storage.Disk;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Takes a job off the broker, whoever has put it there. Its notices go last, so that another can finish the work. */
record Cleaning(Board board, Job job) {
    /** A list of chunks that has not come by then has been lost, or cleared before. */
    private static final long LIST_WITHIN = 5_000;

    void run() throws IOException, InterruptedException {
        JobOrder order = job.order();
        // A retained notice goes to every gateway at each connection, so it is kept only for one that may need it.
        boolean needed = order.isAbroad()
                || !job.parts().stream()
                        .allMatch(part -> part.online()
                                && part.confirmed()
                                && part.state().isFinal());
        List<Session.Outgoing> notices = board.posting(new JobNotice(order, job.isCancelled(), true), needed);
        clearContent();
        job.session().publish(notices);
        job.session().publish(board.clearingVerdicts((id, verdict) -> id.equals(order.id())));
    }

    void clearContent() throws IOException, InterruptedException {
        JobOrder order = job.order();
        Address self = job.session().self().address();
        var writer = new Instance(order.owners(), order.writer());
        List<Topic> topics = new ArrayList<>();
        Closeable lock = Locks.on(job.folder());
        try (lock) {
            for (Submission.Load load : Submission.loadsOf(order)) {
                ChunkTopics to = order.inbound(load.to());
                if (job.isOwn() || load.to().equals(self)) {
                    list(load.content(), order.inbound(self)).forEach(chunk -> topics.add(to.topic(writer, chunk)));
                }
            }
            for (Job.Part part : job.parts()) {
                ChunkTopics sent = order.outbound(self, part.instance());
                JobReport report = part.report();
                for (Parcel parcel : report.enclosed().isEmpty()
                        ? List.of(report.output(), report.files())
                        : List.of(report.files())) {
                    list(parcel.content(), sent).forEach(chunk -> topics.add(sent.topic(part.instance(), chunk)));
                }
            }
        }
        job.reportKeys()
                .forEach((instance, keys) -> keys.forEach(
                        key -> topics.add(new Topic(self, Instance.ALL, instance, Topic.Kind.OUTCOME, key))));
        job.session().publish(topics.stream().distinct().map(Board::clearing).toList());
        Disk.REAL.delete(job.folder());
    }

    /** The chunks that only list other chunks. */
    static Content listsOf(Content content) {
        return content.depth() == 0 ? Parcel.EMPTY.content() : new Content(content.chunks(), content.depth() - 1);
    }

    private Set<String> list(Content content, ChunkTopics where) throws IOException, InterruptedException {
        var store = new ChunkStore(Disk.REAL, job.folder().resolve("chunks"));
        Fetching.complete(job.session(), new Download(store, where, listsOf(content)), "the job's files", LIST_WITHIN);
        return store.chunksOf(content);
    }
}
