package dev.tutti.process.internal;

import static java.util.Objects.requireNonNull;

import dev.tutti.api.operation.Executor;
import dev.tutti.api.operation.OperationContext;
import dev.tutti.api.operation.OperationFailedException;
import dev.tutti.api.operation.Reach;
import dev.tutti.storage.Digests;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;

/** The operations of {@code tutti.nodes.Process}. It is immediate, so that workloads come back before anyone asks. */
@Component(immediate = true)
public final class ProcessExecutor implements Executor {
    private static final String COMMAND = "command";
    private static final String ENVIRONMENT = "environment";

    private final Path notes;
    private final Watcher watcher = new Watcher();
    private final Map<Path, Workload> workloads = new ConcurrentHashMap<>();

    @Activate
    public ProcessExecutor(BundleContext context) throws IOException {
        String home = requireNonNull(context.getProperty("tutti.agent.home"), "tutti.agent.home is not set");
        notes = Path.of(home, "state", "process").toAbsolutePath();
        for (Path folder : Disk.list(notes)) {
            workloadIn(folder).resume();
        }
    }

    /** The workloads go on running, and the next activation adopts them. */
    @Deactivate
    public void deactivate() throws InterruptedException {
        watcher.stop();
    }

    @Override
    public Set<String> artifactTypes() {
        return Set.of("tutti.artifacts.Process");
    }

    @Override
    public Reach reach() {
        return Reach.USER;
    }

    @Override
    public Map<String, String> execute(OperationContext operation)
            throws OperationFailedException, IOException, InterruptedException {
        Path folder = notes.resolve(
                Digests.of(operation.stateFolder().toAbsolutePath().toString()));
        String name = operation.artifactName();
        try {
            return switch (name) {
                case "start" -> workloadIn(folder).start(launchOf(operation), operation.outputs(), operation.timeout());
                case "stop" -> {
                    workloadIn(folder).stop();
                    workloads.remove(folder);
                    yield Map.of();
                }
                default ->
                    throw new OperationFailedException("a process can 'start' and 'stop', but not '" + name + "'");
            };
        } catch (ClosedByInterruptException e) {
            throw Failures.interrupted(e);
        }
    }

    private Workload workloadIn(Path folder) {
        return workloads.computeIfAbsent(folder, unused -> new Workload(folder, watcher));
    }

    private static Launch launchOf(OperationContext operation) throws OperationFailedException {
        if (!(operation.inputs().get(COMMAND) instanceof List<?> words) || words.isEmpty()) {
            throw new OperationFailedException("'command' must be a list: the program, then its arguments");
        }
        if (!(operation.inputs().getOrDefault(ENVIRONMENT, Map.of()) instanceof Map<?, ?> variables)) {
            throw new OperationFailedException("'environment' must be a map from names to values");
        }
        List<String> command = new ArrayList<>();
        for (Object word : words) {
            command.add(text(word, "item " + (command.size() + 1) + " of 'command'"));
        }
        Map<String, String> environment = new TreeMap<>(operation.environment());
        environment.remove(COMMAND);
        environment.remove(ENVIRONMENT);
        for (Map.Entry<?, ?> variable : variables.entrySet()) {
            String name = String.valueOf(variable.getKey());
            if (variable.getValue() != null) {
                environment.put(name, text(variable.getValue(), "'" + name + "' in 'environment'"));
            }
        }
        return Launch.of(command, environment, operation);
    }

    private static String text(@Nullable Object value, String what) throws OperationFailedException {
        // A float is left out, since 1.10 would reach the program as 1.1.
        if (value instanceof String || value instanceof Long || value instanceof Integer || value instanceof Boolean) {
            return value.toString();
        }
        throw new OperationFailedException(what + " must be a string, an integer or a boolean; put it in quotes");
    }
}
