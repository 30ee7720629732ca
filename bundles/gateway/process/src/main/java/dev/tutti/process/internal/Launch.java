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
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** All that it takes to start a command, in a form that can be stored. */
record Launch(
        List<String> command,
        Map<String, String> environment,
        String workFolder,
        String log,
        @Nullable Confinement confinement) {
    private static final String SECRET_STAMP = "TUTTI_SECRET_STAMP";

    /** Looked up once, and not in each folder of the PATH for each command. */
    private static final String SETSID = Arrays.stream(
                    System.getenv().getOrDefault("PATH", "").split(":", -1))
            .filter(folder -> folder.startsWith("/"))
            .map(folder -> folder + "/setsid")
            .filter(program -> new File(program).canExecute())
            .findFirst()
            .orElse("setsid");

    static Launch of(List<String> command, Map<String, String> environment, OperationContext operation) {
        return new Launch(
                command,
                environment,
                operation.workFolder().toAbsolutePath().toString(),
                operation.log().toAbsolutePath().toString(),
                operation.user().map(Confinement::of).orElse(null));
    }

    /** Of variables with a secret among them, only their stamp is kept. */
    Launch toStore() {
        String stamp = environment.get(SECRET_STAMP);
        return stamp == null ? this : new Launch(command, Map.of(SECRET_STAMP, stamp), workFolder, log, confinement);
    }

    /** What makes it the same process. Which revision's files its user is shown does not. */
    Launch essence() {
        Confinement user = confinement;
        return new Launch(
                command,
                toStore().environment(),
                workFolder,
                log,
                user == null
                        ? null
                        : new Confinement(user.name(), user.uid(), user.gid(), user.home(), user.hidden(), List.of()));
    }

    boolean lacksSecrets() {
        return environment.keySet().equals(Set.of(SECRET_STAMP));
    }

    /** Starts the command as the leader of a new session. No pipe ties it to the agent. */
    Process spawn(Path outputs, Consumer<ProcessBuilder> redirection) throws OperationFailedException {
        if (command.stream().anyMatch(word -> word.contains("\0"))) {
            throw new OperationFailedException("the command holds a NUL character");
        }
        ProcessBuilder builder = new ProcessBuilder()
                .redirectInput(new File("/dev/null"))
                .redirectOutput(Redirect.appendTo(new File(log)))
                // Or else a pipe is made for it all the same.
                .redirectError(Redirect.DISCARD)
                .redirectErrorStream(true);
        redirection.accept(builder);
        Map<String, String> variables = builder.environment();
        List<String> words = new ArrayList<>(List.of(SETSID, "--"));
        try {
            if (confinement == null) {
                Environment.inherit(variables);
                Environment.add(variables, environment, outputs);
                checkProgram(variables.getOrDefault("PATH", "/bin:/usr/bin"));
                words.addAll(command);
                builder.directory(new File(workFolder));
            } else {
                confinement.reset(variables);
                Environment.add(variables, environment, outputs);
                words.addAll(confinement.around(command, variables, workFolder, outputs.resolveSibling("")));
                // Not the user's folder, where a relative PATH of the agent's would find the user's setsid.
                builder.directory(new File("/"));
            }
            return builder.command(words).start();
        } catch (IOException e) {
            throw cannotRun(e.getMessage());
        }
    }

    /** Lets the command write to a file in a folder of the agent's. */
    void share(Path file) throws IOException {
        if (confinement != null) {
            confinement.user().admitTo(file.resolveSibling(""));
            confinement.user().give(file);
        }
    }

    /** All that setsid would tell of these faults is an exit code. */
    private void checkProgram(String searchPath) throws OperationFailedException {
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
