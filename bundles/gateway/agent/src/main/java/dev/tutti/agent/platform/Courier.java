package dev.tutti.agent.platform;

import dev.tutti.tosca.model.Artifact;
import java.util.List;
import java.util.function.Consumer;

/** Fetches artifacts from their URLs, beside the agent's thread. */
public interface Courier {
    /**
     * How a fetch stands. Neither text holds a URL's credentials or query.
     *
     * @param trouble what somebody has to mend, or nothing
     */
    record News(String progress, String trouble, boolean done) {}

    /**
     * Keeps trying until all the artifacts are on the shelf, and returns what abandons that.
     *
     * @param news called later, now and then, on the agent's thread; never once the fetch is abandoned
     */
    Runnable fetch(List<Artifact> artifacts, Shelf shelf, Consumer<News> news);
}
