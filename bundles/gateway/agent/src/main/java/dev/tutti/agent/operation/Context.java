package dev.tutti.agent.operation;

import static java.util.Objects.requireNonNull;

import dev.tutti.agent.platform.NodeFolder;
import dev.tutti.agent.platform.Workshop;
import dev.tutti.agent.secret.Secrets;
import dev.tutti.api.operation.OperationContext;
import dev.tutti.api.operation.User;
import dev.tutti.identity.Instance;
import dev.tutti.planner.TuttiTypes;
import dev.tutti.planner.reconcile.Job;
import dev.tutti.planner.unit.Phase;
import dev.tutti.planner.unit.Step;
import dev.tutti.tosca.model.Artifact;
import dev.tutti.tosca.model.Trigger;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** A job as its executor sees it, in a folder that has been made ready for it. */
record Context(
        String operation,
        List<String> artifactTypes,
        Path artifact,
        String artifactName,
        Map<String, Path> artifacts,
        Map<String, Object> inputs,
        Map<String, String> environment,
        Set<String> outputs,
        Path workFolder,
        Path stateFolder,
        Optional<User> user,
        Path log,
        Duration timeout,
        long begun,
        BooleanSupplier cancelled)
        implements OperationContext {
    static final String DATA = "TUTTI_DATA";
    static final String OPERATION = "TUTTI_OPERATION";

    private static final Duration USUAL_TIMEOUT = Duration.ofMinutes(30);
    private static final Duration LISTEN_TIMEOUT = Duration.ofDays(365);
    private static final Duration CHECK_TIMEOUT = Duration.ofSeconds(30);

    /** {@code stateFolder} is for the executor's notes. */
    static Context prepare(
            Workshop.Order order, Instance self, Path stateFolder, Optional<User> user, BooleanSupplier cancelled)
            throws IOException {
        long begun = System.nanoTime();
        Job job = order.job();
        NodeFolder folder = order.folder();
        for (Path each : List.of(folder.data(), folder.work(), folder.notes())) {
            // Files.createDirectories is for what is left, and for saying why that fails.
            if (!each.toFile().isDirectory() && !each.toFile().mkdirs()) {
                Files.createDirectories(each);
            }
        }
        Map<String, Path> artifacts = new LinkedHashMap<>();
        job.step()
                .files()
                .keySet()
                .forEach(place -> artifacts.put(place, folder.work().resolve(place)));
        Map<String, Object> inputs = new LinkedHashMap<>();
        Map<String, String> environment = new LinkedHashMap<>();
        order.secrets()
                .inputsOf(job, place -> folder.work().resolve(place).toString())
                .forEach((name, value) -> {
                    inputs.put(name, requireNonNull(value.plain()));
                    environment.put(name, value.text());
                });
        InstanceFiles.write(job, self, folder, inputs, environment);
        Secrets.stamp(job, environment);
        environment.putAll(order.names(self));
        environment.put(OPERATION, job.isCall() ? job.step().name() : job.step().title());
        environment.put(DATA, folder.data().toString());
        Artifact primary = job.step().operation().primary();
        return new Context(
                job.step().name(),
                TuttiTypes.typeOf(primary).lineage(),
                order.pathOf(primary),
                primary.file(),
                Collections.unmodifiableMap(artifacts),
                Collections.unmodifiableMap(inputs),
                Collections.unmodifiableMap(environment),
                job.step().outputs().keySet().stream()
                        .filter(name -> !name.startsWith(Trigger.COUNTER))
                        .collect(Collectors.toUnmodifiableSet()),
                folder.work(),
                stateFolder,
                user,
                folder.log(),
                timeoutOf(job.step()),
                begun,
                cancelled);
    }

    /** The same, for an executor whose commands only the agent's user can run. */
    Context asTheAgent() {
        return new Context(
                operation,
                artifactTypes,
                artifact,
                artifactName,
                artifacts,
                inputs,
                environment,
                outputs,
                workFolder,
                stateFolder,
                Optional.empty(),
                log,
                timeout,
                begun,
                cancelled);
    }

    @Override
    public Duration timeLeft() {
        Duration left = timeout.minusNanos(System.nanoTime() - begun);
        return left.isNegative() ? Duration.ZERO : left;
    }

    @Override
    public boolean isCancelled() {
        return cancelled.getAsBoolean();
    }

    static Duration timeoutOf(Step step) {
        Duration usual = step.phase() == Phase.CHECK
                ? CHECK_TIMEOUT
                : step.phase() == Phase.LISTEN ? LISTEN_TIMEOUT : USUAL_TIMEOUT;
        return Objects.requireNonNullElse(step.operation().timeout(), usual);
    }
}
