package dev.tutti.api.feed;

import dev.tutti.api.operation.Executor;
import dev.tutti.api.operation.OperationFailedException;
import java.util.Map;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * An executor that also supplies the notifications whose artifact type derives from {@code tutti.artifacts.Feed}.
 * Register it as an {@link Executor}. It need store nothing: it is told of its nodes again after a restart, a reboot or
 * its own swap, with what it last supplied.
 *
 * <p>One thread calls these methods for all nodes, so none may block. An operation is executed only after the calls
 * that came before it.
 */
@ConsumerType
public interface Feeder extends Executor {
    /**
     * A node has started, or has other inputs. The feed takes the place of one with the same state folder.
     *
     * @throws OperationFailedException to refuse it, and be asked again later. The earlier feed is then detached.
     */
    void attach(Feed feed) throws OperationFailedException;

    /** The outputs by name, as text; lists and maps as JSON. Readers wait for one that is left out. */
    Map<String, String> read(Feed feed);

    /** {@code stopped} is false if the node goes on, and it is the agent or this plugin that ends. */
    void detach(Feed feed, boolean stopped);
}
