package dev.tutti.protocol;

import static java.util.Objects.requireNonNull;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.crypto.ECDSAVerifier;
import dev.tutti.identity.Certified;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Identity;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECPublicKey;
import java.util.List;

/** Checks signatures against a fleet's roots, which takes no key of one's own. Safe to call from several threads. */
public final class Signatures {
    /** A usual chain has a third of this. Longer ones are checked each time, and take up no room. */
    private static final int LONGEST_REMEMBERED = 4096;

    private record Sender(Identity identity, ECDSAVerifier verifier) {}

    private final Fleet fleet;
    private final Recent<Sender> senders = new Recent<>();

    public Signatures(Fleet fleet) {
        this.fleet = fleet;
    }

    /** Throws unless the topic's sender has signed it. No later expiry or revocation changes the answer. */
    public Identity signerOf(Signed signed) throws IOException {
        try {
            return verify(Topic.parse(signed.topic()), signed.frame()).signer();
        } catch (JOSEException | GeneralSecurityException | RuntimeException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    Letter verify(Topic topic, byte[] signed) throws IOException, JOSEException, GeneralSecurityException {
        Jws jws = Jws.ofFrame(signed);
        Jws.Header header = jws.header();
        List<String> certificates = List.copyOf(requireNonNull(header.x5c(), "it has no certificate"));
        Sender sender = sender(certificates);
        if (!jws.isSignedBy(sender.verifier())) {
            throw new IOException("its signature is wrong");
        } else if (!sender.identity().instance().equals(topic.from())) {
            throw new IOException("it is signed by " + sender.identity().name());
        } else if (!topic.toString().equals(header.topic())) {
            throw new IOException("it is signed for another topic");
        }
        String incarnation = requireNonNull(header.incarnation());
        return new Letter(
                topic,
                new Stamp(incarnation, Long.parseLong(header.sequence())),
                jws.payload(),
                sender.identity(),
                certificates);
    }

    private Sender sender(List<String> certificates) throws GeneralSecurityException, JOSEException {
        String key = certificates.toString();
        Sender sender = senders.get(key);
        if (sender == null) {
            List<X509Certificate> decoded = Certified.decode(certificates);
            sender = new Sender(fleet.identify(decoded), new ECDSAVerifier((ECPublicKey)
                    decoded.get(0).getPublicKey()));
            if (key.length() <= LONGEST_REMEMBERED) {
                senders.put(key, sender);
            }
        }
        return sender;
    }
}
