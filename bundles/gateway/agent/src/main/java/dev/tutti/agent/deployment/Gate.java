package dev.tutti.agent.deployment;

import dev.tutti.planner.unit.Blueprint;
import dev.tutti.protocol.document.Head;
import org.jspecify.annotations.Nullable;

/** Says whether a revision may be taken up here now. Until it is, the one before goes on running. */
public interface Gate {
    /**
     * Why not.
     *
     * @param reason follows "waiting for" in a sentence, and is told to the deployment's owner too
     * @param until when to ask again at the latest, as the platform counts time
     */
    record Hold(String reason, long until) {}

    /** Null if it may. Asked in each turn, once the revision has consent and all its files are at hand. */
    @Nullable
    Hold hold(Head head, Blueprint blueprint, long now);
}
