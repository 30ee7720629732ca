package dev.tutti.shell.internal;

import dev.tutti.api.operation.Executor;
import dev.tutti.api.operation.OperationContext;
import dev.tutti.api.operation.OperationFailedException;
import dev.tutti.api.operation.Reach;
import dev.tutti.api.process.Processes;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Runs shell and Python scripts, each in one process. */
@Component
public final class ScriptExecutor implements Executor {
    private static final String BASH = "tosca.artifacts.Implementation.Bash";
    private static final String PYTHON = "tosca.artifacts.Implementation.Python";

    private final Processes processes;

    @Activate
    public ScriptExecutor(@Reference Processes processes) {
        this.processes = processes;
    }

    @Override
    public Set<String> artifactTypes() {
        return Set.of(BASH, PYTHON);
    }

    @Override
    public Reach reach() {
        return Reach.USER;
    }

    @Override
    public Map<String, String> execute(OperationContext operation)
            throws OperationFailedException, IOException, InterruptedException {
        Script script = Script.at(operation.artifact());
        Interpreter interpreter = script.interpreter().orElseGet(() -> defaultInterpreter(operation));
        // Python and its like cope with a BOM and CRLF by themselves.
        if ((script.isClean() && operation.outputs().isEmpty()) || !interpreter.isShell()) {
            return processes.run(interpreter.with(script.file().toString()), operation);
        }
        if (script.isClean()) {
            return source(script.file(), script, interpreter, operation);
        }
        Path copy = Exports.fileFor(operation, "script-");
        try {
            script.writeCleanCopy(copy);
            return source(copy, script, interpreter, operation);
        } finally {
            Files.deleteIfExists(copy);
        }
    }

    /** Has the shell read {@code text} while {@code $0} names the script, and collects what it exports. */
    private Map<String, String> source(Path text, Script script, Interpreter shell, OperationContext operation)
            throws OperationFailedException, IOException, InterruptedException {
        try (Exports exports = new Exports(operation)) {
            List<String> command =
                    shell.with("-c", exports.programAround(text), script.file().toString());
            Map<String, String> written = processes.run(command, operation);
            Map<String, String> outputs = exports.read();
            outputs.putAll(written);
            return outputs;
        }
    }

    private static Interpreter defaultInterpreter(OperationContext operation) {
        if (operation.artifactTypes().contains(PYTHON)) {
            return new Interpreter(List.of("python3"));
        }
        String path =
                operation.environment().getOrDefault("PATH", System.getenv().getOrDefault("PATH", ""));
        boolean hasBash = Arrays.stream(path.split(":")).anyMatch(folder -> new File(folder, "bash").canExecute());
        return new Interpreter(List.of(hasBash ? "bash" : "sh"));
    }
}
