package dev.tutti.agent.rollout;

import dev.tutti.agent.platform.Platform;
import dev.tutti.agent.uplink.Omission;
import dev.tutti.agent.uplink.Uplink;
import dev.tutti.identity.Address;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.Clearance;
import dev.tutti.protocol.document.Clearance.State;
import dev.tutti.protocol.document.Share;
import dev.tutti.protocol.document.Staging;
import dev.tutti.protocol.transport.Message;
import java.io.IOException;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;

/** The highest clearance that this instance has of one revision. It gives a decision back to a broker that has lost it. */
public final class Clearances {
    /**
     * A clearance, with the envelope that it came in.
     *
     * @param envelope in base64; nothing if this instance has aborted the revision itself
     */
    public record Signed(Clearance clearance, String topic, String envelope) {}

    private final Uplink uplink;
    private final DeploymentId id;
    private final Staging staging;
    private Signed highest;
    private boolean current;
    private final Omission decision;

    Clearances(Platform platform, Uplink uplink, DeploymentId id, Staging staging, Signed known) {
        decision = new Omission(platform, uplink);
        this.uplink = uplink;
        this.id = id;
        this.staging = staging;
        highest = known;
        // One that came before its head was dropped.
        uplink.fetch(List.of(Topic.filter(uplink.self().address(), Instance.ALL, Topic.Kind.CLEARANCE, id + "/#")));
        connected();
    }

    Signed highest() {
        return highest;
    }

    State state() {
        return highest.clearance().state();
    }

    /** A wave counts only while it is known to be the present one, or those who come back would all start at once. */
    boolean letsStart(long place) {
        return state().clearsAll()
                || (state() == State.OPEN
                        && current
                        && uplink.connection() != null
                        && highest.clearance().share().includes(place));
    }

    void connected() {
        current = false;
        decision.suspect();
    }

    void hear(Letter letter, Message message) throws IOException {
        Clearance heard = letter.read(Clearance.class);
        Address from = letter.topic().from().address();
        if (heard.revision() != highest.clearance().revision()) {
            return;
        } else if (from.isAgent()
                && !(heard.state() == State.ABORTED && staging.party().contains(id.nameOf(from)))) {
            throw new IOException(from + " has no say in this revision");
        }
        boolean own = state() == State.ABORTED && highest.envelope().isEmpty();
        if (own && !from.equals(uplink.self().address())) {
            return;
        } else if (heard.state().isDecided() && heard.state() == state()) {
            decision.dismiss();
        } else if (heard.compareTo(highest.clearance()) >= 0) {
            current = true;
            decision.dismiss();
            if (!heard.equals(highest.clearance())) {
                highest = new Signed(heard, message.topic(), Base64.getEncoder().encodeToString(message.payload()));
            }
        }
    }

    /** For all-or-nothing. */
    void abort() {
        Clearance last = highest.clearance();
        highest = new Signed(new Clearance(last.revision(), last.sequence(), State.ABORTED, Share.NOBODY), "", "");
        decision.mendNow();
    }

    /** Returns when it next has something to send. */
    long relay() {
        if (decision.isToBeMended()) {
            if (state() == State.ABORTED && staging.isAllOrNothing()) {
                alarm();
            } else if (state().isDecided()) {
                uplink.publish(new Message(highest.topic(), Base64.getDecoder().decode(highest.envelope()), true));
            }
        }
        return decision.nextDue();
    }

    /** Its own address comes last, so whoever finds that on the broker knows that all have been told. */
    private void alarm() {
        staging.party().stream()
                .map(id::addressOf)
                .filter(agent -> uplink.keyring().keyOf(agent) != null)
                .sorted(Comparator.comparing(uplink.self().address()::equals))
                .forEach(agent -> uplink.state(
                        uplink.letter(agent, Instance.ALL, Topic.Kind.CLEARANCE, id + "/alarm", highest.clearance())));
    }
}
