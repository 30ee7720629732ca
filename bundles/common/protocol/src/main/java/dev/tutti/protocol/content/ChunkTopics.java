package dev.tutti.protocol.content;

import dev.tutti.identity.Address;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.Topic;
import dev.tutti.storage.Digests;

/**
 * Where one address finds one deployment's chunks.
 *
 * @param salt hides the digests from the broker, which could otherwise test guesses at what a chunk holds
 */
public record ChunkTopics(Address to, DeploymentId deployment, String salt) {
    public Topic topic(Instance from, String digest) {
        return new Topic(to, Instance.ALL, from, Topic.Kind.CHUNK, key(digest));
    }

    /** A chunk proves itself by its digest, so it may come from anyone. */
    String filter(String digest) {
        return Topic.filter(to, Instance.ALL, Topic.Kind.CHUNK, key(digest));
    }

    private String key(String digest) {
        return deployment + "/" + Digests.of(salt + digest).substring(0, 32);
    }
}
