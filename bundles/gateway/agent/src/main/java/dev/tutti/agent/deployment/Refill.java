package dev.tutti.agent.deployment;

import dev.tutti.agent.platform.Platform;
import dev.tutti.agent.uplink.Uplink;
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
    private static final long WINDOW = 2_000;
    private static final double MOST_SIBLINGS = 10_000;

    private final Platform platform;
    private final Uplink uplink;
    private final String deployment;
    private final Revisions revisions;
    private final Map<Instance, List<String>> wants = new LinkedHashMap<>();
    private long headAt = Platform.NEVER;
    private long chunksAt = Platform.NEVER;

    Refill(Platform platform, Uplink uplink, String deployment, Revisions revisions) {
        this.platform = platform;
        this.uplink = uplink;
        this.deployment = deployment;
        this.revisions = revisions;
    }

    void connected() {
        headAt = platform.now() + WINDOW + delay();
    }

    void brokerHasNewestHead() {
        headAt = Platform.NEVER;
    }

    void hear(Instance sibling, Want want) {
        wants.put(sibling, want.chunks());
        chunksAt = platform.now() + delay();
    }

    /** Returns when it next has something to do. */
    long turn() {
        SignedHead newest = revisions.newest();
        if (newest != null && platform.now() >= headAt) {
            headAt = Platform.NEVER;
            uplink.publish(newest.message());
        }
        if (newest != null && platform.now() >= chunksAt) {
            chunksAt = Platform.NEVER;
            var topics = new ChunkTopics(
                    uplink.self().address(), deployment, newest.head().salt());
            wants.values().stream().flatMap(List::stream).distinct().forEach(digest -> send(topics, digest));
            wants.clear();
        }
        return Math.min(headAt, chunksAt);
    }

    private void send(ChunkTopics topics, String digest) {
        try {
            if (revisions.chunks().has(digest)) {
                var letter = new Letter(
                        topics.topic(uplink.self(), digest),
                        Stamp.NONE,
                        revisions.chunks().read(digest));
                uplink.publish(
                        uplink.envelopes().passing(letter, uplink.credentials().addressKey()));
            }
        } catch (IOException e) {
            platform.log(deployment + ": " + e.getMessage());
        }
    }

    /** Most draws are near the window's end, so however many siblings there are, few answer before the rest hear. */
    private long delay() {
        double share = 1 + Math.log(1 - platform.random().nextDouble()) / Math.log(MOST_SIBLINGS);
        return (long) (WINDOW * Math.max(0, share));
    }
}
