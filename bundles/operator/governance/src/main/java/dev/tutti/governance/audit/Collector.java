package dev.tutti.governance.audit;

import dev.tutti.identity.Credentials;
import dev.tutti.protocol.Bookmark;
import dev.tutti.protocol.JoseEnvelopes;
import dev.tutti.protocol.Signed;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.transport.Message;
import dev.tutti.protocol.trust.Keyring;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/** Puts what the broker has into the keep, and notes what else it says of the chains. Any thread may read it. */
final class Collector implements Evidence {
    /** Other organisations can make up chains and topics. */
    private static final int MOST_FOREIGN = 100_000;

    private final Keyring keyring;
    private final Notary notary;
    private final Keep keep;
    private final Map<Chain, Long> ends = new ConcurrentHashMap<>();
    private final Map<String, Flaw> unsound = new ConcurrentSkipListMap<>();
    private @Nullable Credentials credentials;
    private @Nullable JoseEnvelopes envelopes;
    private @Nullable IOException failure;

    Collector(Keyring keyring, Notary notary, Keep keep) {
        this.keyring = keyring;
        this.notary = notary;
        this.keep = keep;
    }

    /** The broker is about to say it all again. */
    void reset() {
        ends.clear();
        unsound.clear();
    }

    void take(Message message, String where) throws IOException {
        Topic topic = Topic.parse(message.topic());
        if (!notary.mayWrite(topic.from()) || !topic.to().equals(keyring.self().address())) {
            return;
        }
        Chain chain = Chain.of(topic);
        boolean hasRoom =
                chain.organisation().equals(notary.organisation()) || ends.size() + unsound.size() < MOST_FOREIGN;
        Bookmark bookmark = Bookmark.in(message);
        String fault = bookmark == null ? keep(message) : "";
        if (bookmark != null && bookmark.sent() > 0 && hasRoom) {
            ends.merge(chain, bookmark.sent(), Math::max);
        } else if (fault.isEmpty()) {
            unsound.remove(where + topic);
        } else if (hasRoom) {
            unsound.put(where + topic, new Flaw(Flaw.Kind.EDIT, chain, topic + " " + where + " " + fault));
        }
    }

    /** Returns what is wrong with it, or nothing. */
    private String keep(Message message) throws IOException {
        JoseEnvelopes opener = envelopes();
        Signed signed;
        Proof proof;
        try {
            signed = opener.unseal(message);
            proof = notary.check(signed);
        } catch (IOException e) {
            return "does not verify: " + e.getMessage();
        }
        try {
            return keep.add(signed, proof) ? "" : "is not kept: its organisation has sent more than 1 GiB";
        } catch (IOException e) {
            failure = e;
            return "";
        }
    }

    /** A session passes over what its readers throw. */
    void checkKept() throws IOException {
        if (failure != null) {
            throw new IOException("cannot keep the audit trail: " + failure.getMessage(), failure);
        }
    }

    /** The keyring's own would refuse what was signed before its signer was shut out. */
    JoseEnvelopes envelopes() throws IOException {
        try {
            if (envelopes == null || !keyring.credentials().equals(credentials)) {
                credentials = keyring.credentials();
                envelopes = new JoseEnvelopes(credentials, keyring.fleet());
            }
            return envelopes;
        } catch (GeneralSecurityException e) {
            throw new IOException("the credentials cannot be used: " + e.getMessage(), e);
        }
    }

    @Override
    public Set<Chain> chains() throws IOException {
        Set<Chain> chains = keep.chains();
        chains.addAll(ends.keySet());
        return chains;
    }

    @Override
    public List<Piece> piecesOf(Chain chain) throws IOException {
        return keep.piecesOf(chain);
    }

    @Override
    public long endOf(Chain chain) {
        return ends.getOrDefault(chain, 0L);
    }

    @Override
    public List<Flaw> flaws() {
        return List.copyOf(unsound.values());
    }
}
