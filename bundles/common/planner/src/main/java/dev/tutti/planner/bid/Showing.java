package dev.tutti.planner.bid;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an instance tells operators of one lot.
 *
 * @param birth tells the deployment from an earlier one of its id
 * @param count as in its own revision
 * @param quote its last, if it has been asked
 * @param ruling only a coordinator tells that
 */
public record Showing(
        String group,
        String birth,
        int count,
        Part part,
        @Nullable Quote quote,
        Resources reserved,
        @Nullable Ruling ruling) {
    /** Begins the name of the fact in its report. */
    public static final String FACT = "lot ";

    /** What it has to do with the work. */
    public enum Part {
        HOLDS,
        /** It holds the work, and its coordinator says that it does not. Only operators can tell. */
        SURPLUS,
        /** There is a seat, or nobody has said yet whether there is. */
        BIDS,
        /** Others hold the work. */
        SPARE,
        REFUSES,
        UNMATCHED
    }

    /** An {@link Award}, as far as it concerns operators. */
    public record Ruling(long term, long since, int count, List<String> holders) {
        public Ruling {
            holders = List.copyOf(holders);
        }
    }

    public Showing {
        requireNonNull(group);
        requireNonNull(birth);
        requireNonNull(part);
        requireNonNull(reserved);
    }

    public static Showing of(Lot lot, String birth, Stake stake, boolean matches, Party self) {
        Award award = stake.award();
        Quote quote = stake.quote();
        Part part = Part.BIDS;
        if (!matches) {
            part = Part.UNMATCHED;
        } else if (stake.holds()) {
            part = Part.HOLDS;
        } else if (quote != null && quote.refuses()) {
            part = Part.REFUSES;
        } else if (award != null && award.vacancies() <= 0) {
            part = Part.SPARE;
        }
        return new Showing(
                lot.name(),
                birth,
                lot.count(),
                part,
                matches ? quote : null,
                stake.needsCapacity() ? lot.needs().amounts() : Resources.NONE,
                award == null || !award.coordinator().equals(self)
                        ? null
                        : new Ruling(
                                award.term(),
                                award.since(),
                                award.quota().count(),
                                award.holders().stream().map(Party::name).toList()));
    }

    public Showing withoutFigures() {
        return new Showing(group, birth, count, part, quote == null ? null : quote.withoutFigures(), reserved, ruling);
    }

    /** Why its nodes stand by. It is the same for many instances, and may be told to anyone. */
    public String reason() {
        return switch (part) {
            case HOLDS, SURPLUS, UNMATCHED -> "";
            case BIDS -> "it bids for " + group;
            case SPARE -> "others hold " + group;
            case REFUSES -> "it refuses: " + (quote == null ? "" : quote.refusal());
        };
    }
}
