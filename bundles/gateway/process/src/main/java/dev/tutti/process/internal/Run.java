package dev.tutti.process.internal;

import dev.tutti.api.operation.OperationFailedException;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import dev.tutti.storage.UnknownFormatException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One run of a command, with a note by which the next agent finds it after a crash. A folder holds one run at a time.
 * The note is never synced: a power cut that loses it ends the run too.
 */
final class Run {
    /** The name of the outputs file is unique, so it also marks the run's processes while the session is unknown. */
    record Note(String outputs, @Nullable Session session) {}

    private final Path folder;
    private final Path outputs;
    private final Session session;
    /** Null when an earlier agent started the run. */
    private final @Nullable Process child;

    private Run(Path folder, Path outputs, Session session, @Nullable Process child) {
        this.folder = folder;
        this.outputs = outputs;
        this.session = session;
        this.child = child;
    }

    /** Starts the command, once an earlier run from this folder has ended. */
    static Run start(Launch launch, Path folder) throws OperationFailedException, IOException {
        return start(launch, folder, builder -> {});
    }

    static Run start(Launch launch, Path folder, Consumer<ProcessBuilder> redirection)
            throws OperationFailedException, IOException {
        endAnyIn(folder);
        Path outputs = Files.createTempFile(folder.toAbsolutePath(), "outputs-", "");
        Run run;
        try {
            Disk.REAL.write(noteIn(folder), Json.write(new Note(outputs.toString(), null)));
            launch.share(outputs);
            Process child = launch.spawn(outputs, redirection);
            run = new Run(folder, outputs, Session.ledBy(child.pid()), child);
        } catch (OperationFailedException | IOException e) {
            forget(folder, outputs);
            throw e;
        }
        try {
            // One longer write over the old note, so that there is no moment without one.
            Files.write(
                    noteIn(folder), Json.write(new Note(outputs.toString(), run.session)), StandardOpenOption.WRITE);
        } catch (IOException e) {
            run.end();
            throw e;
        }
        return run;
    }

    /** The run that was noted in this folder, if anything of it is left. */
    static Optional<Run> find(Path folder) throws IOException {
        Optional<Note> note = readNote(folder);
        if (note.isEmpty()) {
            return Optional.empty();
        }
        Path outputs = Path.of(note.get().outputs());
        String mark = Environment.OUTPUTS + "=" + outputs;
        Optional<Session> session = Optional.ofNullable(note.get().session())
                .or(() -> Session.marked(mark))
                .filter(noted -> noted.isStill(mark));
        if (session.isEmpty()) {
            forget(folder, outputs);
        }
        return session.map(found -> new Run(folder, outputs, found, null));
    }

    static void endAnyIn(Path folder) throws IOException {
        Optional<Run> earlier = find(folder);
        if (earlier.isPresent()) {
            earlier.get().end();
        }
    }

    Path outputsFile() {
        return outputs;
    }

    Optional<Process> child() {
        return Optional.ofNullable(child);
    }

    boolean isRunning() {
        return child == null ? session.isLeaderRunning() : child.isAlive();
    }

    /** Returns whether the command has exited. For a run that is not a child, it looks only when the time is up. */
    boolean awaitExit(Duration timeout) throws InterruptedException {
        if (child != null) {
            return child.waitFor(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS);
        }
        Thread.sleep(timeout.toMillis());
        return !isRunning();
    }

    /** Fails if the command, which has exited, is known to have failed. */
    void checkExitCode() throws OperationFailedException {
        if (child != null && child.exitValue() != 0) {
            throw new OperationFailedException(child.exitValue());
        }
    }

    /** Ends the command and all that it has started. */
    void end() throws IOException {
        session.end();
        forget();
    }

    /** Lets go of whatever the command left running. */
    void forget() throws IOException {
        forget(folder, outputs);
    }

    private static void forget(Path folder, Path outputs) throws IOException {
        Files.deleteIfExists(outputs);
        Files.deleteIfExists(noteIn(folder));
    }

    private static Optional<Note> readNote(Path folder) throws UnknownFormatException {
        if (!noteIn(folder).toFile().exists()) {
            return Optional.empty();
        }
        try {
            return Optional.of(Json.read(Note.class, noteIn(folder)));
        } catch (UnknownFormatException e) {
            throw e;
        } catch (IOException tornByAPowerCut) {
            return Optional.empty();
        }
    }

    private static Path noteIn(Path folder) {
        return folder.resolve("run.json");
    }
}
