package dev.tutti.server.notice;

import java.util.List;

/**
 * Something that people should hear of.
 *
 * @param episode it is told again when this changes, as with another revision or commit
 * @param details lines that others have written
 */
record Concern(Kind kind, String subject, String episode, List<String> details) {
    /** With the words for its beginning and its end. */
    enum Kind {
        BROKER("The broker cannot be reached", "The broker is back"),
        REPOSITORY("The repository cannot be fetched", "The repository can be fetched again"),
        COMMIT("A commit is not applied", "The newest commit is applied"),
        FAILURE("Failed", "No longer failed"),
        DRIFT("Drifted", "No longer drifted"),
        APPROVAL("Waiting for approval", "No longer waiting for approval"),
        ABSENCE("Absent", "Back online");

        final String begun;
        final String over;

        Kind(String begun, String over) {
            this.begun = begun;
            this.over = over;
        }

        String keyOf(String subject) {
            return name() + " " + subject;
        }
    }

    String key() {
        return kind.keyOf(subject);
    }
}
