package dev.tutti.governance.audit;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A place where the trail is not as its writers have left it.
 *
 * @param chain null if it cannot be told
 */
public record Flaw(Kind kind, @Nullable Chain chain, String text) {
    /** What is wrong. */
    public enum Kind {
        GAP,
        EDIT,
        FORK,
        CUT;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Override
    public String toString() {
        return kind + ": " + (chain == null ? "" : chain + ": ") + text;
    }
}
