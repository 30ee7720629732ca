package dev.tutti.process.internal;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.tutti.api.operation.OperationFailedException;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one node's command running. The command is on disk from the moment that its start has succeeded until its stop
 * begins; a run with no command beside it is one that a crash left half started or half stopped.
 */
final class Workload {
    private final Path folder;
    private final Path launchFile;
    private final Watcher watcher;

    private @Nullable Launch launch;
    private @Nullable Run run;
    private Backoff backoff = new Backoff();
    /** Counts starts and stops, each of which overrules whatever was planned before it. */
    private int turn;

    Workload(Path folder, Watcher watcher) {
        this.folder = folder;
        this.launchFile = folder.resolve("launch.json");
        this.watcher = watcher;
    }

    /** Carries on from the notes of an earlier agent. */
    synchronized void resume() {
        if (!Files.exists(launchFile)) {
            watcher.after(Duration.ZERO, thisTurn(this::discard));
            return;
        }
        try {
            Launch noted = Json.read(Launch.class, launchFile);
            launch = noted;
            run = Run.find(folder).filter(Run::isRunning).orElse(null);
            if (noted.lacksSecrets()) {
                // The agent runs its start again, with the variables.
                return;
            }
            if (run != null) {
                watch(run, noted);
            } else {
                watcher.after(Duration.ZERO, thisTurn(() -> restart(noted)));
            }
        } catch (IOException e) {
            report(e);
        }
    }

    /** Starts the command unless it already runs, and waits until it is ready. On a failure nothing is left. */
    synchronized Map<String, String> start(Launch wanted, Set<String> outputs, Duration timeout)
            throws OperationFailedException, IOException, InterruptedException {
        turn++;
        backoff = new Backoff();
        try {
            Run current = run;
            if (current == null
                    || !current.isRunning()
                    || launch == null
                    || !wanted.essence().equals(launch.essence())) {
                stop();
                Disk.REAL.write(draftFile(), Json.write(wanted.toStore()));
                current = Run.start(wanted, folder);
                run = current;
            }
            Map<String, String> values = Readiness.await(current, outputs, timeout);
            if (launch == null) {
                Disk.REAL.publish(draftFile(), launchFile);
                launch = wanted;
            }
            watch(current, wanted);
            return values;
        } catch (OperationFailedException | IOException | InterruptedException e) {
            stop();
            throw e;
        }
    }

    synchronized void stop() throws IOException {
        turn++;
        launch = null;
        try {
            if (Files.exists(launchFile)) {
                // A power cut could undo a deletion, and bring the command back.
                Disk.REAL.publish(launchFile, draftFile());
            }
        } finally {
            if (run != null) {
                run.end();
                run = null;
            }
            Run.endAnyIn(folder);
        }
        Disk.REAL.delete(folder);
    }

    private void watch(Run watched, Launch command) {
        long since = System.nanoTime();
        watcher.onExit(watched, thisTurn(() -> {
            String code = watched.child()
                    .map(child -> " with code " + child.exitValue())
                    .orElse("");
            Duration pause = backoff.after(Duration.ofNanos(System.nanoTime() - since));
            retry(command, "the process exited" + code, pause);
            try {
                watched.end();
            } catch (IOException e) {
                // Its note stays, so the restart tries again before it starts another.
                report(e);
            }
            run = null;
        }));
    }

    private void restart(Launch command) {
        try {
            run = Run.start(command, folder);
            watch(run, command);
        } catch (OperationFailedException | IOException e) {
            retry(command, Objects.toString(e.getMessage(), e.toString()), backoff.after(Duration.ZERO));
        }
    }

    private void retry(Launch command, String reason, Duration pause) {
        watcher.after(pause, thisTurn(() -> restart(command)));
        String line = "tutti: " + reason + "; starting it again in " + Failures.inWords(pause) + "\n";
        try {
            Files.writeString(Path.of(command.log()), line, CREATE, APPEND);
        } catch (IOException e) {
            report(e);
        }
    }

    private void discard() {
        try {
            stop();
        } catch (IOException e) {
            report(e);
        }
    }

    private Runnable thisTurn(Runnable step) {
        int planned = turn;
        return () -> {
            synchronized (this) {
                if (turn == planned) {
                    step.run();
                }
            }
        };
    }

    private Path draftFile() {
        return folder.resolve("launch.draft");
    }

    /** No operation is there to fail, so it goes to the agent's own log. */
    private void report(IOException problem) {
        System.err.println("tutti-agent: cannot supervise the process noted in " + folder + ": " + problem);
    }
}
