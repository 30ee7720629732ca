package dev.tutti.process.internal;

import dev.tutti.api.operation.OperationContext;
import dev.tutti.api.operation.OperationFailedException;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** All that it takes to start a command, in a form that can be stored. */
record Launch(List<String> command, Map<String, String> environment, String workFolder, String log) {
    static Launch of(List<String> command, Map<String, String> environment, OperationContext operation) {
        return new Launch(
                command,
                environment,
                operation.workFolder().toAbsolutePath().toString(),
                operation.log().toAbsolutePath().toString());
    }

    /** Starts the command as the leader of a new session. No pipe ties it to the agent. */
    Process spawn(Path outputs, Consumer<ProcessBuilder> redirection) throws OperationFailedException {
        List<String> words = new ArrayList<>(List.of("setsid", "--"));
        words.addAll(command);
        ProcessBuilder builder = new ProcessBuilder(words)
                .directory(new File(workFolder))
                .redirectInput(new File("/dev/null"))
                .redirectOutput(Redirect.appendTo(new File(log)))
                .redirectErrorStream(true);
        redirection.accept(builder);
        Environment.prepare(builder.environment(), environment, outputs);
        checkProgram(builder.environment().getOrDefault("PATH", "/bin:/usr/bin"));
        try {
            return builder.start();
        } catch (IOException e) {
            throw cannotRun(e.getMessage());
        }
    }

    /** All that setsid would tell of these faults is an exit code. */
    private void checkProgram(String searchPath) throws OperationFailedException {
        if (command.stream().anyMatch(word -> word.contains("\0"))) {
            throw new OperationFailedException("the command holds a NUL character");
        }
        String program = command.get(0);
        Path here = Path.of(workFolder);
        if (!program.contains("/")) {
            if (Arrays.stream(searchPath.split(":", -1))
                    .noneMatch(folder -> isProgram(here.resolve(folder).resolve(program)))) {
                throw cannotRun("it is not installed, or not on the PATH " + searchPath);
            }
        } else if (!isProgram(here.resolve(program))) {
            throw cannotRun(Files.exists(here.resolve(program)) ? "it is not executable" : "there is no such file");
        }
    }

    private static boolean isProgram(Path path) {
        File file = path.toFile();
        return file.isFile() && file.canExecute();
    }

    private OperationFailedException cannotRun(@Nullable String reason) {
        return new OperationFailedException("cannot run '" + command.get(0) + "': " + reason);
    }
}
