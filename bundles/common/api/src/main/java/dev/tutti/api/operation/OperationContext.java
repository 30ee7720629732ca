package dev.tutti.api.operation;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.osgi.annotation.versioning.ProviderType;

/** One run of one operation. Nothing here is null, and nothing is valid once the executor has returned. */
@ProviderType
public interface OperationContext {
    /** The operation's name within its interface, such as {@code start}. */
    String operation();

    /** The implementation's artifact type, followed by the types that it derives from. */
    List<String> artifactTypes();

    /** The implementation's file, not to be changed. For one that is not a file, see {@link #artifactName}. */
    Path artifact();

    /** The implementation as the model names it: a path from the model's root, a built-in name, or an image. */
    String artifactName();

    /** Where the node's artifacts and the operation's dependencies are, by their places in the work folder. */
    Map<String, Path> artifacts();

    /** The inputs as strings, numbers, booleans, lists and maps. An unset optional input is absent. */
    Map<String, Object> inputs();

    /** The inputs as text, lists and maps as JSON, together with the {@code TUTTI_} variables that name the node. */
    Map<String, String> environment();

    /** The names of the outputs that the model takes from this operation. */
    Set<String> outputs();

    /** Where the operation runs: the node's own folder, which holds its artifacts and the operation's dependencies. */
    Path workFolder();

    /**
     * A folder for the executor's own notes on this node, such as process ids. It exists already, and has the same
     * path and content for as long as the node lasts. A running node's health check gets an empty one, in memory.
     */
    Path stateFolder();

    /** Whom {@code Processes} runs this operation's commands as; empty for the agent's own user. */
    Optional<User> user();

    /** The node's log. Open it for appending only: the agent shortens it in place when it passes its cap. */
    Path log();

    /** How long the operation may take. The executor ends it then, and fails. */
    Duration timeout();

    /** How much of the timeout is left; never negative. It does not depend on the gateway's clock. */
    Duration timeLeft();

    /** Whether the operation is to end now. Its thread is interrupted as well, which other threads cannot see. */
    boolean isCancelled();
}
