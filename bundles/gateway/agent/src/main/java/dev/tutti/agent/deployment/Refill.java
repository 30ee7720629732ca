package dev.tutti.agent.deployment;

import dev.tutti.agent.consent.Consent;
import dev.tutti.agent.platform.Platform;
import dev.tutti.agent.uplink.Omission;
import dev.tutti.agent.uplink.Siblings;
import dev.tutti.agent.uplink.Uplink;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Stamp;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.content.ChunkTopics;
import dev.tutti.protocol.document.Want;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Gives back what a wiped broker has lost, so that a new instance of this address can join with no operator. */
final class Refill {

    private final Platform platform;
    private final Uplink uplink;
    private final DeploymentId deployment;
    private final Revisions revisions;
    private final Consent consent;
    private final Map<Instance, List<String>> wants = new LinkedHashMap<>();
    private final Omission head;
    private long chunksAt = Platform.NEVER;

    Refill(Platform platform, Uplink uplink, DeploymentId deployment, Revisions revisions, Consent consent) {
        this.consent = consent;
        this.platform = platform;
        this.uplink = uplink;
        this.deployment = deployment;
        this.revisions = revisions;
        head = new Omission(platform, uplink);
    }

    void connected() {
        head.suspect();
    }

    void brokerHasNewestHead() {
        head.dismiss();
    }

    void hear(Instance sibling, Want want) {
        if (want.met()) {
            wants.values().forEach(chunks -> chunks.removeAll(want.chunks()));
        } else {
            wants.put(sibling, new ArrayList<>(want.chunks()));
            chunksAt = platform.now() + Siblings.delay(platform.random());
        }
    }

    /** Returns when it next has something to do. */
    long turn() {
        SignedHead newest = revisions.newest();
        if (newest != null && head.isToBeMended()) {
            consent.messages().forEach(uplink::publish);
            if (!newest.isEviction()) {
                uplink.publish(newest.message());
            }
        }
        if (newest != null && platform.now() >= chunksAt) {
            chunksAt = Platform.NEVER;
            var topics = new ChunkTopics(
                    uplink.self().address(), deployment, newest.head().salt());
            List<String> atHand = wants.values().stream()
                    .flatMap(List::stream)
                    .distinct()
                    .filter(revisions.chunks()::has)
                    .toList();
            wants.clear();
            if (!atHand.isEmpty()) {
                // The one who asks may be on a link so slow that every sibling would have answered before it has the
                // first.
                var met = new Want(atHand.subList(0, Math.min(atHand.size(), Want.MOST)), true);
                uplink.tell(uplink.letter(
                        uplink.self().address(), Instance.ALL, Topic.Kind.WANT, deployment.toString(), met));
            }
            atHand.forEach(digest -> send(topics, digest));
        }
        return Math.min(head.nextDue(), chunksAt);
    }

    private void send(ChunkTopics topics, String digest) {
        try {
            uplink.tell(new Letter(
                    topics.topic(uplink.self(), digest),
                    Stamp.NONE,
                    revisions.chunks().read(digest)));
        } catch (IOException e) {
            platform.log(deployment + ": " + e.getMessage());
        }
    }
}
