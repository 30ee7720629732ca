package dev.tutti.ansible.internal;

import dev.tutti.api.operation.Executor;
import dev.tutti.api.operation.OperationContext;
import dev.tutti.api.operation.OperationFailedException;
import dev.tutti.api.operation.Reach;
import dev.tutti.api.process.Processes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/**
 * Runs each playbook through a small Python client, which has a loaded Ansible fork for it. That one comes and goes by
 * itself, so this bundle has no thread and no process to look after.
 */
@Component
public final class PlaybookExecutor implements Executor {
    private static final String OUTPUT = "output.";

    private final Processes processes;
    private final Runner runner;
    private final String idleSeconds;

    @Activate
    public PlaybookExecutor(@Reference Processes processes, BundleContext bundle) {
        this.processes = processes;
        runner = new Runner(bundle);
        idleSeconds = Objects.requireNonNullElse(bundle.getProperty("tutti.ansible.idle"), "60");
    }

    @Override
    public Set<String> artifactTypes() {
        return Set.of("tutti.artifacts.Playbook");
    }

    @Override
    public Reach reach() {
        return Reach.USER;
    }

    @Override
    public Map<String, String> execute(OperationContext operation)
            throws OperationFailedException, IOException, InterruptedException {
        var context = new PlaybookContext(operation);
        Ansible ansible = Ansible.onThePathOf(operation);
        List<String> command = new ArrayList<>(ansible.python(processes, context));
        Path config = operation.artifacts().get("ansible.cfg");
        // The loaded Ansible is the agent's, and runs whatever it is asked to, so another user loads its own.
        boolean alone = operation.user().isPresent();
        Stream.of(
                        alone ? runner.copyIn(operation.stateFolder()) : runner.main(),
                        "client",
                        alone ? "" : ProcessHandle.current().pid(),
                        idleSeconds,
                        ansible.program(),
                        operation.log().toAbsolutePath(),
                        operation.stateFolder().toAbsolutePath(),
                        context.playbook(),
                        config == null ? "" : config.toAbsolutePath())
                .forEach(argument -> command.add(argument.toString()));
        context.modelFolders().forEach(folder -> command.add(folder.toString()));
        return outputsIn(processes.run(command, context));
    }

    private static Map<String, String> outputsIn(Map<String, String> answer) throws OperationFailedException {
        String failure = answer.get("failure");
        if (failure != null) {
            throw new OperationFailedException(failure.translateEscapes());
        }
        Map<String, String> outputs = new HashMap<>();
        answer.forEach((name, text) -> outputs.put(name.substring(OUTPUT.length()), text.translateEscapes()));
        return outputs;
    }
}
