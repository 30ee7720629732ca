package dev.tutti.agent.operation;

import dev.tutti.agent.platform.NodeFolder;
import dev.tutti.agent.tenant.Users;
import dev.tutti.api.operation.OperationFailedException;
import dev.tutti.api.operation.User;
import dev.tutti.api.process.Processes;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;

/**
 * What jobs borrow from the workshop.
 *
 * @param threads are interrupted when the agent stops
 */
public record JobTools(Processes processes, Users users, ExecutorService threads) {
    /** Starts a command in a folder's {@code work}, and leaves it to itself. */
    public void launch(List<String> command, Map<String, String> environment, NodeFolder folder, Optional<User> user)
            throws OperationFailedException {
        Map<String, String> variables = new HashMap<>(environment);
        variables.putAll(markOf(folder));
        var context = new Context(
                "job",
                List.of(),
                folder.work(),
                "",
                Map.of(),
                Map.of(),
                variables,
                Set.of(),
                folder.work(),
                folder.path(),
                user,
                folder.log(),
                Duration.ZERO,
                0,
                () -> false);
        processes.launch(command, variables, context);
    }

    /** Ends all that was launched there, with all that it has started. */
    public void endAll(NodeFolder folder, String organisation) throws IOException {
        processes.endAll(markOf(folder), users.possibleFor(organisation));
    }

    private static Map<String, String> markOf(NodeFolder folder) {
        return Map.of(Context.DATA, folder.work().toString());
    }
}
