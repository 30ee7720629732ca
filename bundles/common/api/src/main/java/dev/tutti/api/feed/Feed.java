package dev.tutti.api.feed;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.osgi.annotation.versioning.ProviderType;

/** One node's line to its {@link Feeder}. Safe to use from any thread; once it is detached, nothing has an effect. */
@ProviderType
public interface Feed {
    /** A key that {@link #last} has if the node has been stopped since, and not just the agent or the plugin. */
    String STOPPED = "$stopped";

    /** Why a feed is to be read again. */
    enum News {
        /** The notification has happened, with new values. */
        EVENT,

        /** It has happened, with the same values. What differs, such as a time, is stored and sent once an hour. */
        REPEAT,

        /** The outputs have changed, with no event for triggers. */
        CHANGE
    }

    /** {@code TUTTI_DEPLOYMENT}, {@code TUTTI_NODE}, {@code TUTTI_AGENT} and {@code TUTTI_INSTANCE}. */
    Map<String, String> environment();

    /** The same as in the node's operations, so it tells which node they are for. It is gone once the node is. */
    Path stateFolder();

    /** The inputs as strings, numbers, booleans, lists and maps. An unset one is absent, or null within a map. */
    Map<String, Object> inputs();

    /** During {@link Feeder#attach}, the outputs as they were last read or stored; nothing for a new node. */
    Map<String, String> last();

    /** What the gateway's settings say to plugins now, by keys such as {@code twins.broker}. No model has a say. */
    Map<String, String> settings();

    /** Returns at once, and costs little however often it is called: the agent reads at its own pace. */
    void tell(News news);

    /** Blocks until the outputs are on disk. Call it from an operation, never from a method of {@link Feeder}. */
    void keep() throws IOException, InterruptedException;
}
