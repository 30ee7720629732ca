package dev.tutti.agent.operation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.agent.platform.Workshop;
import dev.tutti.api.operation.OperationContext;
import dev.tutti.api.operation.OperationFailedException;
import dev.tutti.api.process.Processes;
import dev.tutti.api.process.Tool;
import dev.tutti.storage.Disk;
import dev.tutti.tosca.model.Artifact;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Puts the model's files where an operation expects them. A file is copied only when the model's has changed, so what
 * one operation does to it lasts for the next.
 */
record Copies(Workshop.Order order, OperationContext context, Processes processes) {
    private static final String COPY = """
            draft=$2.tutti-$$
            trap 'rm -rf "$draft"' EXIT
            mkdir -p "${2%/*}/"
            cp -R "$1" "$draft"
            chmod -R go= "$draft"
            find "$draft" -exec sync {} +
            rm -rf "$2"
            mv -T "$draft" "$2"
            sync "${2%/*}/"
            """;

    void place() throws OperationFailedException, IOException, InterruptedException {
        for (Map.Entry<String, Artifact> file : order.job().step().files().entrySet()) {
            Artifact artifact = file.getValue();
            Path copy = order.folder().work().resolve(file.getKey());
            Path note = order.folder().noteOfCopy(file.getKey());
            byte[] digest = order.job().blueprint().digestOf(artifact).getBytes(UTF_8);
            if (Files.exists(note) && Arrays.equals(Files.readAllBytes(note), digest) && Files.exists(copy)) {
                continue;
            }
            if (context.user().isPresent()) {
                copyAsTheUser(artifact, copy);
            } else {
                copy(artifact, copy);
            }
            Disk.REAL.replace(note, digest);
        }
    }

    /** The model chooses the place, and its user can lay links on the way there, so the agent must not write to it. */
    private void copyAsTheUser(Artifact artifact, Path copy)
            throws OperationFailedException, IOException, InterruptedException {
        List<String> words =
                List.of("sh", "-ec", COPY, "sh", order.pathOf(artifact).toString(), copy.toString());
        Tool.Exit exit = processes.call(new Tool(words, Map.of()), context);
        if (exit.code() != 0) {
            throw new OperationFailedException(
                    "the user " + context.user().orElseThrow().name() + " cannot put " + artifact.file() + " at " + copy
                            + ": " + exit.err().lines().findFirst().orElse("exit code " + exit.code()));
        }
    }

    private void copy(Artifact artifact, Path copy) throws IOException {
        Path source = order.pathOf(artifact);
        // A notification runs beside the node's operations.
        Path draft = order.folder()
                .notes()
                .resolve(order.job().listens() ? "copying-" + order.job().step().fingerprint() : "copying");
        Disk.REAL.delete(draft);
        if (artifact.url() != null) {
            Files.createLink(draft, source);
        } else {
            try (Stream<Path> tree = Files.walk(source)) {
                for (Path each : tree.toList()) {
                    Files.copy(each, draft.resolve(source.relativize(each)));
                }
            }
        }
        Disk.REAL.delete(copy);
        Disk.REAL.publish(draft, copy);
    }
}
