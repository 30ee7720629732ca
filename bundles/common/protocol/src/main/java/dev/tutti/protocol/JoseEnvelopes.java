package dev.tutti.protocol;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.crypto.ECDSAVerifier;
import com.nimbusds.jose.util.Base64URL;
import dev.tutti.identity.Certified;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Identity;
import dev.tutti.identity.Keys;
import dev.tutti.protocol.transport.Message;
import dev.tutti.storage.Json;
import dev.tutti.storage.UnknownFormatException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECPublicKey;
import java.text.ParseException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A JWS (ES256), deflated, under a {@link Seals seal}. Both carry their content detached and in binary, as base64
 * within base64 would cost a bad link three quarters more.
 *
 * <pre>envelope = format LF postmark LF seal(deflate(jws-header LF signature LF body))</pre>
 */
public final class JoseEnvelopes implements Envelopes {
    /** A usual chain has a third of this. Longer ones are checked each time, and take up no room. */
    private static final int LONGEST_REMEMBERED = 4096;

    private record Sender(Identity identity, ECDSAVerifier verifier) {}

    private final Fleet fleet;
    private final ECDSASigner signer;
    private final List<String> chain;
    private final Identity identity;
    private final Seals seals;
    private final Postmarks postmarks;
    private final Recent<Sender> senders = new Recent<>();

    public JoseEnvelopes(Credentials credentials, Fleet fleet) throws GeneralSecurityException {
        this.fleet = fleet;
        chain = credentials.signing().chain();
        identity = Identity.of(Certified.decode(chain));
        postmarks = new Postmarks(credentials.shared(), identity);
        try {
            signer = new ECDSASigner(
                    Keys.decodePrivate(credentials.signing().keys().privateKey()));
            seals = new Seals(Stream.concat(Stream.of(credentials.own()), credentials.shared().stream())
                    .toList());
        } catch (JOSEException e) {
            throw new GeneralSecurityException(e);
        }
    }

    @Override
    public Identity identity() {
        return identity;
    }

    @Override
    public byte[] seal(Letter letter, String recipientKey) {
        try {
            byte[] sealed = seals.seal(Frames.deflate(sign(letter)), recipientKey);
            return Frames.join(sealed, Json.FORMAT, postmarks.of(letter.topic(), sealed));
        } catch (JOSEException | GeneralSecurityException e) {
            throw new IllegalArgumentException(
                    "cannot seal to " + letter.topic().to() + ": " + e.getMessage(), e);
        }
    }

    private byte[] sign(Letter letter) throws JOSEException {
        JWSHeader header = new JWSHeader.Builder(JWSAlgorithm.ES256)
                .x509CertChain(
                        chain.stream().map(com.nimbusds.jose.util.Base64::new).toList())
                .customParam("topic", letter.topic().toString())
                .customParam("incarnation", letter.stamp().incarnation())
                .customParam("sequence", Long.toString(letter.stamp().sequence()))
                .build();
        String json = header.toString();
        return Frames.join(letter.body(), json, signer.sign(header, signingInput(json, letter.body())));
    }

    @Override
    public Letter open(Message message) throws IOException {
        try {
            var envelope = new ByteArrayInputStream(message.payload());
            UnknownFormatException.check(Integer.parseInt(Frames.line(envelope)));
            // The postmark is for its sender's colleagues.
            Frames.line(envelope);
            return verify(Topic.parse(message.topic()), Frames.inflate(seals.open(envelope)));
        } catch (JOSEException | GeneralSecurityException | ParseException | RuntimeException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    @Override
    public @Nullable Identity colleagueBehind(Message message) {
        try {
            var envelope = new ByteArrayInputStream(message.payload());
            Frames.line(envelope);
            return postmarks.senderOf(Frames.line(envelope), Topic.parse(message.topic()), envelope.readAllBytes());
        } catch (IOException | GeneralSecurityException | IllegalArgumentException noEnvelope) {
            return null;
        }
    }

    private Letter verify(Topic topic, byte[] signed)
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

    private static byte[] signingInput(String header, byte[] body) {
        return (Frames.base64(header.getBytes(UTF_8)) + "." + Frames.base64(body)).getBytes(US_ASCII);
    }
}
