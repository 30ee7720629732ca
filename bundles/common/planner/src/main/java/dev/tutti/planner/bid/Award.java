package dev.tutti.planner.bid;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Who holds a group's work, and who says so. The broker and every bidder keep the newest.
 *
 * @param serial counts the awards of one term
 * @param since the date at which the term began, by its coordinator's clock; of two equal terms, the older wins
 * @param sealingKey seals bids to the coordinator alone
 */
public record Award(
        long term, long serial, long since, Party coordinator, String sealingKey, Quota quota, List<Party> holders)
        implements Word {
    /** A broker that forgets can make a coordinator use a serial twice, so even the holders have an order. */
    private static final Comparator<Award> RANK = Comparator.comparingLong(Award::term)
            .thenComparing(Award::since, Comparator.reverseOrder())
            .thenComparing(award -> award.coordinator().name())
            .thenComparingLong(Award::serial)
            .thenComparingLong(award -> award.quota().revision())
            .thenComparing(award -> award.holders().toString());

    public Award {
        requireNonNull(coordinator);
        requireNonNull(sealingKey);
        requireNonNull(quota);
        holders = List.copyOf(holders);
        if (holders.size() > Quota.MOST || Math.max(term, serial) == Long.MAX_VALUE) {
            throw new IllegalArgumentException("no coordinator awards that");
        }
    }

    public boolean outranks(@Nullable Award other) {
        return other == null || RANK.compare(this, other) > 0;
    }

    /** Negative while there are more holders than are asked for. */
    int vacancies() {
        return quota.count() - holders.size();
    }

    boolean is(long otherTerm, long otherSerial) {
        return term == otherTerm && serial == otherSerial;
    }

    Award followedBy(Quota asked, List<Party> chosen) {
        return new Award(term, serial + 1, since, coordinator, sealingKey, asked, chosen);
    }
}
