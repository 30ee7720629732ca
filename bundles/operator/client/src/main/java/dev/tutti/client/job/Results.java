package dev.tutti.client.job;

import dev.tutti.client.Locks;
import dev.tutti.client.RefusedException;
import dev.tutti.client.session.Fetching;
import dev.tutti.client.session.Session;
import dev.tutti.protocol.content.ChunkStore;
import dev.tutti.protocol.content.Download;
import dev.tutti.protocol.content.Parcel;
import dev.tutti.protocol.document.JobCall;
import dev.tutti.protocol.document.JobOutput;
import dev.tutti.protocol.document.Want;
import dev.tutti.storage.Disk;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** Fetches what a job has left on one instance. What has come stays on disk until all has, so a second try goes on from there. */
public record Results(Job job, Job.Part part) {
    private static final long ASK_AFTER = 10_000;
    private static final int ASKS = 3;

    private interface Use {
        void of(ChunkStore store) throws IOException;
    }

    /** Each of {@link JobOutput#STREAMS}; none if it has not run, or its output is withheld. */
    List<byte[]> streams() throws IOException, InterruptedException {
        Parcel output = part.report().output();
        List<byte[]> streams = new ArrayList<>();
        if (output.size() == 0 || !part.report().enclosed().isEmpty()) {
            split(
                    new ByteArrayInputStream(
                            Base64.getDecoder().decode(part.report().enclosed())),
                    streams);
        } else {
            fetch(output, store -> split(store.open(output.content()), streams));
        }
        return streams;
    }

    private void split(InputStream in, List<byte[]> streams) throws IOException {
        for (Parcel.Item item : part.report().output().items()) {
            if (streams.size() < JobOutput.STREAMS.size()) {
                streams.add(in.readNBytes((int) item.size()));
            }
        }
    }

    /** Writes its files to a folder of the instance's name in {@code folder}, and returns them. */
    public List<Path> saveIn(Path folder) throws IOException, InterruptedException {
        Parcel files = part.report().files();
        Path own = folder.resolve(part.instance().name());
        if (!files.items().stream().map(Parcel.Item::path).allMatch(job.order().task()::gets)) {
            throw new RefusedException("it has sent files that the job does not ask for");
        } else if (!files.items().isEmpty()) {
            fetch(files, store -> files.unpack(store, own));
        }
        return files.items().stream().map(item -> own.resolve(item.path())).toList();
    }

    private void fetch(Parcel parcel, Use use) throws IOException, InterruptedException {
        Session session = job.session();
        Closeable lock = Locks.on(job.folder());
        try (lock) {
            Path chunks = job.folder().resolve(parcel.content().digest());
            var store = new ChunkStore(Disk.REAL, chunks);
            var download = new Download(
                    store, job.order().outbound(session.self().address(), part.instance()), parcel.content());
            List<String> awaited = List.of();
            for (int asks = 0;
                    !Fetching.complete(session, download, "the results of " + part.instance(), ASK_AFTER); ) {
                asks = download.awaited().equals(awaited) ? asks + 1 : 1;
                awaited = download.awaited();
                if (asks > ASKS) {
                    throw new RefusedException("the broker has lost results of " + part.instance()
                            + ", which has not sent them again; try `tutti job output " + job.name()
                            + "` when it is online");
                }
                job.call(part.instance().name(), new JobCall(List.of(), new Want(awaited)));
            }
            use.of(store);
            Disk.REAL.delete(chunks);
        }
    }
}
