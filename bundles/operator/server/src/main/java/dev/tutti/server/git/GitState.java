package dev.tutti.server.git;

import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a server stands with its repository. What is not known yet is empty.
 *
 * @param url holds no credential
 * @param fetched when the last fetch that succeeded ended
 * @param trouble why the last fetch failed
 * @param outcome what came of the newest commit that has been looked at
 * @param waiting why another organisation's deployment is left to a person to approve, by {@code id@owner}
 */
public record GitState(
        String url,
        String branch,
        @Nullable Instant fetched,
        String trouble,
        Outcome outcome,
        Map<String, String> waiting) {

    /** What came of a commit. */
    public enum Condition {
        /** None has been looked at yet. */
        STARTING,
        /** The broker has every revision that it calls for. */
        APPLIED,
        /** It has changed nothing. */
        REFUSED,
        /** It is not newer than what is deployed, so it has changed nothing. */
        BEHIND,
        /** It passed the checks, but not all of it could be published. The rest is tried again. */
        INCOMPLETE;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * One commit's fate.
     *
     * @param subject the first line of its message
     * @param held the deployments that someone has changed by hand since, and that stay so until the next commit
     */
    public record Outcome(
            String commit, String subject, Condition condition, List<String> problems, List<String> held) {
        static final Outcome NONE = new Outcome("", "", Condition.STARTING, List.of(), List.of());
    }
}
