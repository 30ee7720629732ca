package dev.tutti.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.planner.bid.Award;
import dev.tutti.planner.bid.Party;
import dev.tutti.planner.unit.Lineage;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Stamp;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.Clearance;
import dev.tutti.protocol.document.Head;
import dev.tutti.protocol.document.Share;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** A fault that can be planted under the real code, to show that the simulation would notice it. */
enum Fault {
    NONE,
    /** The disk says that an append is safe when it is not. */
    NO_SYNC,
    /** A reboot is taken for a restart of the agent. */
    REBOOT_UNNOTICED,
    /** Messages have no order, so an older one replaces a newer. */
    NO_SEQUENCE,
    /** Heads do not say when a peer's node last changed. */
    NO_CHANGE_MARKS,
    /** Heads do not say that a peer has nodes to remove first. */
    NO_REMOVAL_MARKS,
    /** Heads do not say where a node has moved to. */
    NO_SUCCESSORS,
    /** What one deployment has reserved is lost before the next one looks. */
    NO_RESERVATIONS,
    /** A new coordinator forgets who holds the work. */
    NO_SEATS,
    /** Each head gives the nodes other ids. */
    UNSTABLE_IDS,
    /** Each wave is taken to be for everyone. */
    SHARE_IGNORED,
    /** One agent's word that an all-or-nothing revision has failed means nothing to the others. */
    ALARM_UNHEARD;

    private Letter misread(Letter letter) throws IOException {
        Clearance right = letter.read(Clearance.class);
        boolean unheard =
                this == ALARM_UNHEARD && letter.topic().from().address().isAgent();
        Share share = this == SHARE_IGNORED ? new Share(0, Long.MAX_VALUE, List.of()) : right.share();
        return new Letter(
                letter.topic(),
                letter.stamp(),
                new Clearance(unheard ? 0 : right.revision(), right.sequence(), right.state(), share));
    }

    Letter applyTo(Letter letter) throws IOException {
        if (this == NO_SEQUENCE) {
            return new Letter(letter.topic(), Stamp.NONE, letter.body());
        } else if (this == NO_SEATS && letter.topic().key().endsWith("/award")) {
            Award award = letter.read(Award.class);
            List<Party> holders = award.serial() == 1 ? List.of() : award.holders();
            return new Letter(
                    letter.topic(),
                    letter.stamp(),
                    new Award(
                            award.term(),
                            award.serial(),
                            award.since(),
                            award.coordinator(),
                            award.sealingKey(),
                            award.quota(),
                            holders));
        } else if (this == SHARE_IGNORED || this == ALARM_UNHEARD) {
            return letter.topic().kind() == Topic.Kind.CLEARANCE ? misread(letter) : letter;
        } else if (this == NONE || letter.topic().kind() != Topic.Kind.HEAD) {
            return letter;
        }
        Head head = letter.read(Head.class);
        Lineage right = Json.read(Lineage.class, head.lineage().getBytes(UTF_8));
        var wrong = new Lineage(
                right.birth() + (this == UNSTABLE_IDS ? head.revision().digest() : ""),
                right.ids(),
                this == NO_CHANGE_MARKS ? Map.of() : right.changes(),
                this == NO_REMOVAL_MARKS ? Map.of() : right.removals(),
                this == NO_SUCCESSORS ? Map.of() : right.successors(),
                right.announcements(),
                right.fingerprints());
        String lineage = new String(Json.write(wrong), UTF_8);
        return new Letter(
                letter.topic(),
                letter.stamp(),
                new Head(
                        head.revision(),
                        head.parent(),
                        head.subgraph(),
                        head.salt(),
                        lineage,
                        head.peers(),
                        head.author(),
                        head.commit(),
                        head.urgency()));
    }
}
