package dev.tutti.planner.bid;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * What an instance asks for some work, or why it refuses.
 *
 * @param refusal nothing unless it refuses. It tells nothing of the gateway but which need that does not meet
 * @param figures those behind the price or the refusal
 */
public record Quote(int price, String refusal, String figures) {
    public Quote {
        requireNonNull(refusal);
        requireNonNull(figures);
    }

    static Quote refusing(String refusal, String figures) {
        return new Quote(0, refusal, figures);
    }

    public boolean refuses() {
        return !refusal.isEmpty();
    }

    /** A refusal whose figures only flicker is not worth a write or a report, so an earlier one stands. */
    public Quote unlessLike(@Nullable Quote earlier) {
        return earlier != null && refuses() && refusal.equals(earlier.refusal) ? earlier : this;
    }

    /** For those who may not know the gateway's load and capacity. */
    public Quote withoutFigures() {
        return new Quote(0, refusal, "");
    }

    public String describe() {
        return refuses()
                ? refusal + (figures.isEmpty() ? "" : ": " + figures)
                : figures.isEmpty() ? "" : "price " + price + " = " + figures;
    }
}
