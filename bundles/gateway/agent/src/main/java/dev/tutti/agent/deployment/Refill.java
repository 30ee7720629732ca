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
import dev.tutti.protocol.content.ChunkTopics;
import dev.tutti.protocol.document.Want;
import java.io.IOException;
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
        wants.put(sibling, want.chunks());
        chunksAt = platform.now() + Siblings.delay(platform.random());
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
            wants.values().stream().flatMap(List::stream).distinct().forEach(digest -> send(topics, digest));
            wants.clear();
        }
        return Math.min(head.nextDue(), chunksAt);
    }

    private void send(ChunkTopics topics, String digest) {
        try {
            if (revisions.chunks().has(digest)) {
                var letter = new Letter(
                        topics.topic(uplink.self(), digest),
                        Stamp.NONE,
                        revisions.chunks().read(digest));
                uplink.tell(letter);
            }
        } catch (IOException e) {
            platform.log(deployment + ": " + e.getMessage());
        }
    }
}
