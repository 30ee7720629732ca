package dev.tutti.planner.bid;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes the awards of one term. Each counts, here too, only once the broker has sent it back. */
final class Coordinator {
    private final Premises premises;
    private final Rollcall rollcall;
    private final Set<Party> resigned = new HashSet<>();
    private Award award;
    private Round round;
    private Quota asked;
    private @Nullable List<Party> inherited;
    private boolean awaitsEcho;
    private long spokeAt;

    /** {@code inherited} are the holders of a predecessor's last award, if that came too late for this one. */
    Coordinator(Award award, @Nullable List<Party> inherited, Premises premises, long now) {
        this.award = award;
        this.inherited = inherited;
        this.premises = premises;
        rollcall = new Rollcall(now);
        round = new Round(award);
        asked = award.quota();
        spokeAt = now;
    }

    void follow(Award next, long now) {
        next.holders().stream()
                .filter(holder -> !award.holders().contains(holder))
                .forEach(holder -> rollcall.heard(holder, now));
        award = next;
        round = new Round(next);
        asked = next.quota();
        inherited = null;
        awaitsEcho = false;
        resigned.clear();
        rollcall.keepOnly(next.holders());
    }

    void hear(Party from, Word.Bid bid, long now) {
        boolean seated = award.holders().contains(from);
        if (bid.term() == award.term() && seated) {
            rollcall.heard(from, now);
        }
        if (award.is(bid.term(), bid.serial())) {
            ask(bid.quota());
            round.hear(from, bid, now);
            if (seated && bid.stance() == Word.Stance.UNWILLING) {
                resigned.add(from);
            }
        }
    }

    boolean awaitsEcho() {
        return awaitsEcho;
    }

    void echo(long now) {
        rollcall.echo(award.quota(), now);
    }

    /** The coordinator itself may be the last to get a revision. */
    private void ask(Quota quota) {
        boolean news = quota.supersedes(award.quota()) || !asked.equals(award.quota());
        asked = news && quota.revision() > asked.revision() ? quota : asked;
    }

    void turn(Agenda agenda) {
        if (awaitsEcho) {
            return;
        }
        ask(premises.quota());
        List<Party> remaining = (inherited != null ? inherited : award.holders())
                .stream()
                        .filter(holder -> !resigned.contains(holder)
                                && !premises.hasLeft(holder)
                                && !rollcall.isSilent(holder, asked))
                        .toList();
        List<Party> holders = remaining.equals(award.holders()) && asked.equals(award.quota())
                ? round.turn(premises.takesRoom(), agenda)
                : remaining;
        if (holders != null) {
            awaitsEcho = true;
            agenda.tellAll(award.followedBy(asked, holders));
        } else {
            pulse(agenda);
        }
    }

    private void pulse(Agenda agenda) {
        long watching = asked.patience() > 0 ? Pace.pulseFor(asked) : Agenda.NEVER;
        long every = round.isUnderWay() ? Math.min(watching, Pace.REPEAT) : watching;
        if (every == Agenda.NEVER) {
            spokeAt = Agenda.NEVER;
        } else if (spokeAt == Agenda.NEVER) {
            spokeAt = agenda.after(every) - every;
        } else if (agenda.reached(spokeAt + every)) {
            spokeAt = agenda.after(every) - every;
            agenda.tellAll(new Word.Pulse(award.term()));
        }
    }
}
