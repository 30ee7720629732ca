package dev.tutti.client.deployment;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What an operator knows against their own records.
 *
 * @param restoredAt the second at which they came from a backup; 0 if they did not
 * @param overwritten the agents that a revision may go to though they have not been heard
 */
public record Doubts(long restoredAt, Set<String> overwritten) {
    boolean extendTo(@Nullable History history) {
        return restoredAt > 0 && (history == null || history.current().epochSecond() <= restoredAt);
    }
}
