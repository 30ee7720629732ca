package dev.tutti.governance.audit;

import dev.tutti.client.session.Batches;
import dev.tutti.identity.Address;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Identity;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.Signatures;
import dev.tutti.protocol.Signed;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.Segment;
import dev.tutti.storage.Digests;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Checks the segments that are for one organisation, each of them once. Safe to call from several threads. */
final class Notary {
    private static final int MOST_REMEMBERED = 200_000;

    private final Fleet fleet;
    private final Signatures signatures;
    private final Address readers;
    private final Map<String, Identity> signers = new ConcurrentHashMap<>();

    Notary(Fleet fleet, String organisation) {
        this.fleet = fleet;
        signatures = new Signatures(fleet);
        readers = Address.operatorsOf(organisation);
    }

    String organisation() {
        return readers.organisation();
    }

    boolean hasRootOf(String organisation) {
        return fleet.organisations().containsKey(organisation);
    }

    Proof check(Signed signed) throws IOException {
        String key = Digests.of(Json.write(signed));
        Identity signer = signers.get(key);
        if (signer == null) {
            Batches.expect(signers.size());
            signer = signatures.signerOf(signed);
            if (signers.size() < MOST_REMEMBERED) {
                signers.put(key, signer);
            }
        }
        Topic topic = Topic.parse(signed.topic());
        if (topic.kind() != Topic.Kind.AUDIT || !topic.to().equals(readers) || !mayWrite(topic.from())) {
            throw new IOException("it is no part of the trail of " + organisation());
        }
        try {
            return new Proof(Chain.of(topic), signed.read(Segment.class), signer, Digests.of(signed.body()));
        } catch (IllegalArgumentException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    /** Another organisation's people tell this one nothing. */
    boolean mayWrite(Instance writer) {
        return writer.address().isAgent() || writer.address().equals(readers);
    }
}
