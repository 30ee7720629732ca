package dev.tutti.protocol.document;

import org.jspecify.annotations.Nullable;

/** What an instance tells operators of a revision that has a {@link Staging}, with the highest clearance that it has. */
public record Stance(Mark mark, Clearance.State heard, long sequence) {
    /** How far the instance is. */
    public enum Mark {
        PREPARING,
        /** It lacks an executor, a secret or capacity. */
        UNFIT,
        /** It is ready, but for its maintenance window. */
        CLOSED,
        READY,
        WORKING,
        HEALTHY,
        /** It has taken the revision up and runs none of what it changes, which proves nothing. */
        ASIDE,
        FAILED,
        /** The revision has been aborted, and it goes back. */
        RECALLED,
        /** The revision has been aborted, and it cannot go back. */
        STRANDED;

        public boolean hasBegun() {
            return compareTo(WORKING) >= 0;
        }
    }

    /** Null if the text is none. */
    public static @Nullable Stance parse(String text) {
        String[] words = text.split(" ", -1);
        try {
            return words.length == 3
                    ? new Stance(Mark.valueOf(words[0]), Clearance.State.valueOf(words[1]), Integer.parseInt(words[2]))
                    : null;
        } catch (IllegalArgumentException none) {
            return null;
        }
    }

    public String text() {
        return mark + " " + heard + " " + sequence;
    }
}
