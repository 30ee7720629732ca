package dev.tutti.agent.job;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.tutti.agent.secret.Mask;
import dev.tutti.protocol.content.ChunkStore;
import dev.tutti.protocol.content.Parcel;
import dev.tutti.protocol.document.JobOutput;
import dev.tutti.protocol.document.JobReport.Standing;
import dev.tutti.protocol.document.JobReport.State;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Packs what an ended job has left, and removes its work folder. */
final class Harvest implements Parcel.Visitor {
    /** What a job's files leave free on the disk, for journals and logs. */
    private static final long RESERVE = 32 << 20;

    /** How it has ended, and what is sent back. */
    public record Result(Standing ending, Parcel output, Parcel files) {
        Result(Standing ending) {
            this(ending, Parcel.EMPTY, Parcel.EMPTY);
        }

        long size() {
            return output.size() + files.size();
        }
    }

    private final JobFolder folder;
    private final Mask mask;
    private final ChunkStore store;
    private Standing ending;
    private boolean lent;
    private int passedOver;

    Harvest(JobFolder folder, Mask mask, Standing ending) {
        this.folder = folder;
        this.mask = mask;
        this.ending = ending;
        store = new ChunkStore(Disk.REAL, folder.outbox());
    }

    static void checkRoom(Path onDisk, long bytes) throws IOException {
        long free = onDisk.toFile().getUsableSpace();
        if (bytes > 0 && bytes + RESERVE > free) {
            throw new IOException(
                    "its files need " + ((bytes + RESERVE) >> 20) + " MiB of disk, and " + (free >> 20) + " are free");
        }
    }

    Result gather(List<String> paths) throws IOException {
        Parcel files = Parcel.EMPTY;
        try {
            files = pack(paths);
        } catch (IOException | IllegalArgumentException e) {
            if (Thread.currentThread().isInterrupted()) {
                throw e;
            }
            fail("its files are not sent: " + e.getMessage());
            // That makes room for the output.
            Disk.REAL.delete(folder.outbox());
        }
        if (files.items().isEmpty()) {
            clearWork();
        }
        Parcel output = packOutput();
        store.makeSafe();
        var result = new Result(ending, output, files);
        Disk.REAL.replace(folder.result(), Json.write(result));
        clearWork();
        return result;
    }

    /** A mount or an immutable file in there must not cost the job its result. */
    private void clearWork() {
        try {
            Disk.REAL.delete(folder.work());
        } catch (IOException stuck) {
            // The tidying that follows meets it too, and logs it.
        }
    }

    /** Leaves what is sent back, and the notes on it. */
    static void tidy(JobFolder folder) throws IOException {
        for (Path entry : Disk.list(folder.path())) {
            if (!List.of(folder.outbox(), folder.start(), folder.result(), folder.sent())
                    .contains(entry)) {
                Disk.REAL.delete(entry);
            }
        }
    }

    private Parcel pack(List<String> paths) throws IOException {
        if (paths.isEmpty()) {
            return Parcel.EMPTY;
        }
        // Not by the work folder, which may have been taken back by an agent that stopped half-way.
        lent = !Files.getOwner(folder.pid()).equals(Files.getOwner(folder.path()));
        Map<String, Path> found = new TreeMap<>();
        for (String path : paths) {
            Path file = reach(path);
            if (file == null) {
                fail("it has left no file or folder " + path + ", and links are not followed");
            } else {
                Parcel.gather(file, path, found, this);
            }
        }
        checkRoom(
                folder.path(),
                found.values().stream()
                        .mapToLong(file -> file.toFile().length())
                        .sum());
        return Parcel.pack(found, store);
    }

    /** Null unless it is there, with no link on the way. */
    private @Nullable Path reach(String path) throws IOException {
        Path place = folder.work();
        for (Path name : Path.of(path)) {
            if (!Files.isDirectory(place, NOFOLLOW_LINKS)) {
                return null;
            }
            enter(place);
            place = place.resolve(name);
        }
        return Files.isDirectory(place, NOFOLLOW_LINKS) || Files.isRegularFile(place, NOFOLLOW_LINKS) ? place : null;
    }

    /** A process of its user may have got away, and must not swap a file for a link between the look and the read. */
    @Override
    public void enter(Path inner) throws IOException {
        if (lent) {
            Disk.seize(inner);
        }
    }

    @Override
    public void passOver(String path) {
        if (passedOver++ == 0) {
            ending = ending.noting("links and devices are left out, such as " + path);
        }
    }

    private Parcel packOutput() throws IOException {
        Map<String, Path> streams = new LinkedHashMap<>();
        for (int index = 0; index < JobOutput.STREAMS.size(); index++) {
            String name = JobOutput.STREAMS.get(index);
            var spool = new Spool(folder.stream(index), mask);
            Path masked = folder.path().resolve("masked-" + name);
            Disk.REAL.write(masked, spool.whole());
            streams.put(name, masked);
            if (spool.isCut()) {
                ending = ending.noting("its " + name + " is cut off after 1 MiB; write more to a file, and --get that");
            }
        }
        return Parcel.pack(streams, store);
    }

    private void fail(String why) {
        State state = ending.state() == State.SUCCEEDED ? State.FAILED : ending.state();
        ending = new Standing(state, ending.exitCode(), ending.note()).noting(mask.over(why));
    }
}
