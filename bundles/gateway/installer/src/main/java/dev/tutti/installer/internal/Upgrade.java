package dev.tutti.installer.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tutti.agent.control.Control;
import dev.tutti.api.operation.OperationContext;
import dev.tutti.api.operation.OperationFailedException;
import dev.tutti.identity.Address;
import dev.tutti.identity.DeploymentId;
import dev.tutti.launcher.host.Host;
import dev.tutti.launcher.host.Runtimes;
import dev.tutti.storage.Disk;
import dev.tutti.storage.RuntimeFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * The operations of {@code tutti.nodes.Runtime}. Each trial stops the installer, so the operation runs again and again: in
 * the runtime on trial, and then in whichever has stayed.
 */
record Upgrade(Runtimes runtimes, Control control, OperationContext operation) {
    static final String ARTIFACT = "tutti.artifacts.Runtime";

    /** For what has begun during a trial. A service manager is waiting, and what is cut short runs again. */
    private static final Duration LAST_OPERATIONS = Duration.ofMinutes(3);

    private static final long POLL_MILLIS = 100;

    /** A plugin is not changed under a runtime that may yet be given up, and proves nothing about it. */
    void awaitTurn() throws InterruptedException {
        while (!isAskedFor() && runtimes.isOnTrial()) {
            Thread.sleep(POLL_MILLIS);
        }
    }

    /** Keeps a runtime that is on trial, now that it has shown that it can be upgraded in turn. */
    private void endTrial() throws OperationFailedException, IOException, InterruptedException {
        if (runtimes.isOnTrial()) {
            new Pause(control, operation).awaitConnection();
            if (runtimes.keep()) {
                try {
                    control.drain(LAST_OPERATIONS);
                } finally {
                    runtimes.makeWay();
                }
                Thread.sleep(Long.MAX_VALUE);
            }
        }
    }

    boolean isAskedFor() {
        return bringsFiles() || operation.artifactName().equals(Runtimes.FACTORY);
    }

    private boolean bringsFiles() {
        return operation.artifactTypes().contains(ARTIFACT);
    }

    void run() throws OperationFailedException, IOException, InterruptedException {
        checkDeployment();
        endTrial();
        String slot = bringsFiles() ? slot() : Runtimes.FACTORY;
        String failure = runtimes.takeFailureOf(slot);
        if (runtimes.slot().equals(Runtimes.FACTORY)) {
            // It may be standing in for a slot that is damaged, which can only be brought again once it has been swept.
            runtimes.keep();
        }
        runtimes.sweep();
        if (slot.equals(runtimes.slot())) {
            runtimes.keep();
            Disk.REAL.delete(doubt());
            Notes.add(operation, "the runtime " + runtimes.version() + " is at work");
            return;
        } else if (failure != null) {
            judge(slot, failure);
        }
        if (bringsFiles()) {
            checkArchitecture();
            runtimes.stage(slot, operation.artifact(), dates());
        }
        new Pause(control, operation)
                .take("the agent lets its operations finish, and tries the other runtime", () -> runtimes.tryOut(slot));
    }

    /**
     * Throws once a runtime has failed twice, and this one has reached the broker after each. The first may have been
     * the fault of a power cut, or of a broker that has only just come back.
     */
    private void judge(String slot, String failure) throws OperationFailedException, IOException, InterruptedException {
        byte[] name = slot.getBytes(UTF_8);
        if (!control.awaitConnection(Host.TRIAL)) {
            Disk.REAL.delete(doubt());
            Notes.add(operation, "the trial does not count, since this runtime cannot reach the broker either");
        } else if (Files.exists(doubt()) && Arrays.equals(Files.readAllBytes(doubt()), name)) {
            Disk.REAL.delete(doubt());
            throw new OperationFailedException(
                    "the runtime is refused, and the agent has gone back to " + runtimes.version() + ": " + failure);
        } else {
            Disk.REAL.replace(doubt(), name);
            Notes.add(
                    operation,
                    "the runtime gets one more trial: "
                            + failure.lines().findFirst().orElse(""));
        }
    }

    private Path doubt() {
        return operation.stateFolder().resolve("doubted-slot");
    }

    /** No grant opens this to another organisation, and two deployments would undo each other. */
    private void checkDeployment() throws OperationFailedException {
        Address agent = Address.parse(requireNonNull(operation.environment().get("TUTTI_AGENT")));
        String deployment = requireNonNull(operation.environment().get("TUTTI_DEPLOYMENT"));
        if (!DeploymentId.parse(deployment, agent.organisation()).isRuntimeOf(agent)) {
            throw new OperationFailedException("only " + agent.organisation() + " can change the runtime of " + agent
                    + ", and only with `tutti agent upgrade`");
        }
    }

    private void checkArchitecture() throws OperationFailedException, IOException {
        String built = new RuntimeFolder(operation.artifact()).architecture();
        String own = RuntimeFolder.architectureOf(Path.of(System.getProperty("java.home")));
        if (built != null && own != null && !built.equals(own)) {
            throw new OperationFailedException(RuntimeFolder.mismatch(built, "this gateway", own));
        }
    }

    private String slot() throws OperationFailedException {
        String slot = String.valueOf(operation.inputs().get("slot"));
        if (!slot.matches("[0-9a-f]{16}")) {
            throw new OperationFailedException("'" + slot + "' is no name of a slot; use `tutti agent upgrade`");
        }
        return slot;
    }

    private Map<String, Long> dates() {
        Map<String, Long> dates = new HashMap<>();
        if (operation.inputs().get("dates") instanceof Map<?, ?> given) {
            given.forEach((file, date) -> dates.put(file.toString(), Long.valueOf(date.toString())));
        }
        return dates;
    }
}
