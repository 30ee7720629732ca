package dev.tutti.agent.placement;

import dev.tutti.agent.uplink.Uplink;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Instance;
import dev.tutti.planner.bid.Agenda;
import dev.tutti.planner.bid.Award;
import dev.tutti.planner.bid.Word;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.transport.Message;
import java.io.IOException;
import java.util.List;
import java.util.Locale;

/** Carries the words of one auction, under {@code <deployment>/<lot>/<word>}. The broker keeps only awards. */
record Wire(Uplink uplink, DeploymentId id, String lot) {
    private static final String AWARD = "award";

    /** The lot's part of a topic's key, or nothing. */
    static String lotOf(Topic topic) {
        String[] levels = topic.key().split("/", -1);
        return levels.length == 3 ? levels[1] : "";
    }

    Word read(Letter letter) throws IOException {
        return switch (letter.topic().key().substring(key("").length())) {
            case AWARD -> letter.read(Award.class);
            case "claim" -> letter.read(Word.Claim.class);
            case "pulse" -> letter.read(Word.Pulse.class);
            case "bid" -> letter.read(Word.Bid.class);
            case "offer" -> letter.read(Word.Offer.class);
            default -> throw new IOException("no auction has such a word");
        };
    }

    void send(Agenda.Post post) {
        Word word = post.word();
        Letter letter = uplink.letter(
                uplink.self().address(),
                post.to().isEmpty() ? Instance.ALL : post.to(),
                Topic.Kind.PLACEMENT,
                key(word.getClass().getSimpleName().toLowerCase(Locale.ROOT)),
                (Record) word);
        if (word instanceof Award) {
            uplink.state(letter);
        } else if (post.sealingKey().isEmpty()) {
            uplink.tell(letter);
        } else {
            uplink.confide(letter, post.sealingKey());
        }
    }

    /** Those that came before the revision was taken up have been dropped. */
    void fetchAwards() {
        var agent = uplink.self().address();
        uplink.fetch(List.of(Topic.filter(agent, Instance.ALL, agent, Topic.Kind.PLACEMENT, key(AWARD))));
    }

    void withdrawAward() {
        var topic = new Topic(uplink.self().address(), Instance.ALL, uplink.self(), Topic.Kind.PLACEMENT, key(AWARD));
        uplink.publish(Message.clearing(topic.toString()));
    }

    private String key(String word) {
        return id + "/" + lot + "/" + word;
    }
}
