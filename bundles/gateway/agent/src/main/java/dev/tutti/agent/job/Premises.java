package dev.tutti.agent.job;

import dev.tutti.agent.consent.JobConsent;
import dev.tutti.agent.operation.JobTools;
import dev.tutti.agent.platform.Platform;
import dev.tutti.agent.uplink.Attendance;
import dev.tutti.agent.uplink.Odometer;
import dev.tutti.agent.uplink.Uplink;
import dev.tutti.api.operation.OperationFailedException;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;

/** What all of a gateway's jobs share. */
record Premises(
        Platform platform,
        Uplink uplink,
        Attendance attendance,
        Odometer odometer,
        Ledger ledger,
        JobConsent consent,
        Executor agentThread) {
    JobTools tools() throws IOException {
        return platform.workshop().jobTools();
    }

    /** Work beside the agent's thread. */
    interface Chore<T> {
        T run() throws IOException, InterruptedException, OperationFailedException;
    }

    /** Both callbacks run on the agent's thread, and neither does if the agent stops meanwhile. */
    <T> void aside(Chore<T> chore, Consumer<T> done, Consumer<String> failed) throws IOException {
        ExecutorService threads = tools().threads();
        threads.execute(() -> {
            Runnable sequel;
            try {
                T result = chore.run();
                sequel = () -> done.accept(result);
            } catch (IOException | InterruptedException | OperationFailedException | RuntimeException e) {
                sequel = () -> failed.accept(Objects.requireNonNullElse(e.getMessage(), e.toString()));
            }
            if (!threads.isShutdown()) {
                agentThread.execute(guarded(sequel));
            }
        });
    }

    /** What is thrown on the agent's thread ends the agent, which would then adopt the job and meet the fault again. */
    private Runnable guarded(Runnable sequel) {
        return () -> {
            try {
                sequel.run();
            } catch (RuntimeException e) {
                platform.log("a fault in a job: " + e);
            }
        };
    }
}
