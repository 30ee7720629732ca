package dev.tutti.agent.job;

import dev.tutti.agent.audit.Trail;
import dev.tutti.agent.consent.JobConsent;
import dev.tutti.agent.platform.Platform;
import dev.tutti.agent.uplink.Attendance;
import dev.tutti.agent.uplink.Odometer;
import dev.tutti.agent.uplink.Uplink;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.JobOrder;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Lets jobs in, and keeps out those that are older than this life of the gateway: an earlier life may have run them,
 * and its ledger is gone. A life begins when the broker has first sent all that it keeps.
 */
public final class JobDoor {
    static final String KEPT = "kept";
    private static final long UNBORN = Long.MAX_VALUE;

    private final Platform platform;
    private final Uplink uplink;
    private final Attendance attendance;
    private final Odometer odometer;
    private final Trail trail;
    private final Executor agentThread;
    private final Path folder;
    private long born = UNBORN;

    /** The same moment in the platform's count of time, if it was since the agent's start. */
    private long bornAt = Platform.NEVER;

    private @Nullable Jobs jobs;

    /** In milliseconds since the epoch. */
    public record Birth(long time) {}

    public JobDoor(
            Platform platform,
            Uplink uplink,
            Attendance attendance,
            Odometer odometer,
            Trail trail,
            Executor agentThread) {
        this.platform = platform;
        this.uplink = uplink;
        this.attendance = attendance;
        this.odometer = odometer;
        this.trail = trail;
        this.agentThread = agentThread;
        folder = platform.state().resolve("jobs");
        try {
            born = Files.exists(birthFile())
                    ? Json.read(Birth.class, birthFile()).time()
                    : UNBORN;
        } catch (IOException damaged) {
            platform.log(String.valueOf(damaged.getMessage()));
        }
        try {
            if (Files.exists(folder.resolve(KEPT))) {
                jobs();
            }
        } catch (IOException e) {
            platform.log("cannot take up its jobs: " + e.getMessage());
        }
    }

    public void connected() {
        if (jobs != null) {
            jobs.connected();
        }
    }

    /** The ledger may lack jobs that have run. */
    public void beginLife() {
        bornAt = Platform.NEVER;
        bear(UNBORN);
    }

    /** Returns whether the letter is about a job. */
    public boolean receive(Letter letter) throws IOException {
        if (letter.topic().kind() == Topic.Kind.JOB) {
            noteBirth();
            jobs().receive(letter);
            return true;
        }
        return jobs != null && letter.topic().kind() == Topic.Kind.CHUNK && jobs.receiveChunk(letter);
    }

    /** Returns when it next has something to do. */
    public long turn() {
        noteBirth();
        return jobs == null ? Platform.NEVER : jobs.turn();
    }

    /** {@code trusted} says that the job is the own organisation's, whose date may prove this clock to have been fast. */
    boolean isOlderThanThisLife(long issued, boolean trusted) {
        long now = platform.clock().millis();
        if (trusted
                && born != UNBORN
                && born > now + JobOrder.CLOCK_TOLERANCE
                && Math.abs(now - issued) < JobOrder.CLOCK_TOLERANCE) {
            bear(issued);
        }
        return issued < born;
    }

    /** A gateway with no battery may set its clock only after it has connected. */
    private void noteBirth() {
        if (born == UNBORN && attendance.isHeard()) {
            bornAt = platform.now();
            bear(platform.clock().millis());
        } else if (bornAt != Platform.NEVER) {
            long reckoned = platform.clock().millis() - (platform.now() - bornAt);
            if (reckoned > born + JobOrder.CLOCK_TOLERANCE) {
                bear(reckoned);
            }
        }
    }

    private void bear(long time) {
        born = time;
        try {
            platform.disk().replace(birthFile(), Json.write(new Birth(time)));
        } catch (IOException e) {
            platform.log("cannot write " + birthFile() + ": " + e.getMessage());
        }
    }

    private Path birthFile() {
        return folder.resolve("birth.json");
    }

    private Jobs jobs() throws IOException {
        if (jobs == null) {
            var ledger =
                    new Ledger(platform, folder, trail, uplink.self().address().organisation());
            jobs = new Jobs(
                    new Premises(
                            platform,
                            uplink,
                            attendance,
                            odometer,
                            ledger,
                            new JobConsent(platform, uplink.keyring()),
                            agentThread),
                    this,
                    folder.resolve(KEPT));
        }
        return jobs;
    }
}
