package dev.tutti.protocol;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.ECDSAVerifier;
import com.nimbusds.jose.util.Base64URL;
import dev.tutti.identity.Certified;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Identity;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECPublicKey;
import java.text.ParseException;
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
        } catch (JOSEException | GeneralSecurityException | ParseException | RuntimeException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    Letter verify(Topic topic, byte[] signed)
            throws IOException, ParseException, JOSEException, GeneralSecurityException {
        var frame = new ByteArrayInputStream(signed);
        String json = Frames.line(frame);
        JWSHeader header = JWSHeader.parse(json);
        var signature = new Base64URL(Frames.line(frame));
        byte[] body = frame.readAllBytes();
        List<String> certificates =
                header.getX509CertChain().stream().map(Object::toString).toList();
        Sender sender = sender(certificates);
        if (!sender.verifier().verify(header, signingInput(json, body), signature)) {
            throw new IOException("its signature is wrong");
        } else if (!sender.identity().instance().equals(topic.from())) {
            throw new IOException("it is signed by " + sender.identity().name());
        } else if (!topic.toString().equals(header.getCustomParam("topic"))) {
            throw new IOException("it is signed for another topic");
        }
        String incarnation = requireNonNull((String) header.getCustomParam("incarnation"));
        return new Letter(
                topic,
                new Stamp(incarnation, Long.parseLong((String) header.getCustomParam("sequence"))),
                body,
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

    static byte[] signingInput(String header, byte[] body) {
        return (Frames.base64(header.getBytes(UTF_8)) + "." + Frames.base64(body)).getBytes(US_ASCII);
    }
}
