package dev.tutti.planner.bid;

import dev.tutti.planner.bid.Word.Bid;
import dev.tutti.planner.bid.Word.Stance;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The bids in answer to one award, and the choice among them. */
final class Round {
    private static final int MOST_BIDS = 20_000;

    /** Work that runs stays where it is, whatever it costs. */
    private static final Comparator<Heard> MERIT = Comparator.comparing(
                    (Heard each) -> each.bid().stance() != Stance.HOLDING)
            .thenComparingInt(each -> each.bid().price())
            .thenComparing(each -> each.from().name());

    private record Heard(Party from, Bid bid, long at) {}

    private final Award award;
    private final Map<Party, Heard> bids = new HashMap<>();
    private final Map<Party, Long> offersLapse = new HashMap<>();
    private long openedAt;
    private long closesAt;

    Round(Award award) {
        this.award = award;
    }

    /** Whether anyone waits for its outcome. */
    boolean isUnderWay() {
        return !bids.isEmpty();
    }

    void hear(Party from, Bid bid, long now) {
        boolean concerned = award.holders().contains(from) ? award.vacancies() < 0 : award.vacancies() > 0;
        if (bid.stance() == Stance.UNWILLING) {
            bids.remove(from);
            offersLapse.remove(from);
        } else if (concerned && (bids.size() < MOST_BIDS || bids.containsKey(from))) {
            openedAt = bids.isEmpty() ? now : openedAt;
            Heard before = bids.put(from, new Heard(from, bid, now));
            if (before == null) {
                closesAt = Math.min(now + Pace.QUIET, openedAt + Pace.LONGEST_BIDDING);
            } else if (before.bid().price() != bid.price()) {
                offersLapse.remove(from);
            }
        }
    }

    /**
     * The holders from now on, once that is settled. Nobody gets a seat who has not reserved its capacity.
     *
     * @param takesRoom whether the work could crowd out other work
     */
    @Nullable
    List<Party> turn(boolean takesRoom, Agenda agenda) {
        if (bids.isEmpty() || !agenda.reached(closesAt)) {
            return null;
        }
        bids.values().removeIf(each -> agenda.reached(each.at() + Pace.PATIENCE));
        List<Heard> ranked = bids.values().stream()
                .filter(each -> !hasLapsed(each, agenda))
                .sorted(MERIT)
                .toList();
        if (ranked.isEmpty()) {
            bids.clear();
            offersLapse.clear();
            return null;
        } else if (award.vacancies() < 0) {
            // Those that are known to be alive are kept first.
            return Stream.concat(ranked.stream().map(Heard::from), award.holders().stream())
                    .distinct()
                    .limit(award.quota().count())
                    .toList();
        }
        List<Heard> chosen = ranked.subList(0, Math.min(award.vacancies(), ranked.size()));
        List<Heard> unready = chosen.stream()
                .filter(each -> each.bid().stance() == Stance.WILLING)
                .toList();
        if (!takesRoom || agenda.reached(closesAt + Pace.courtesy(ranked.size() - chosen.size()))) {
            unready.forEach(each -> offer(each, agenda));
        }
        return unready.isEmpty()
                ? Stream.concat(award.holders().stream(), chosen.stream().map(Heard::from))
                        .toList()
                : null;
    }

    private boolean hasLapsed(Heard heard, Agenda agenda) {
        return heard.bid().stance() == Stance.WILLING
                && agenda.reached(offersLapse.getOrDefault(heard.from(), Agenda.NEVER));
    }

    private void offer(Heard to, Agenda agenda) {
        if (!offersLapse.containsKey(to.from())) {
            offersLapse.put(to.from(), agenda.after(Pace.REPEAT));
            agenda.tell(
                    to.from().name(),
                    "",
                    new Word.Offer(award.term(), award.serial(), to.bid().price()));
        }
    }
}
