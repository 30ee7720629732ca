package dev.tutti.protocol;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.crypto.ECDSASigner;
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
    private final Signatures signatures;
    private final ECDSASigner signer;
    private final List<String> chain;
    private final Identity identity;
    private final Seals seals;
    private final Postmarks postmarks;

    public JoseEnvelopes(Credentials credentials, Fleet fleet) throws GeneralSecurityException {
        signatures = new Signatures(fleet);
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

    /** For a document that is handed on by other means than the broker. */
    public Signed signed(Letter letter) throws IOException {
        try {
            return Signed.of(letter.topic().toString(), sign(letter));
        } catch (JOSEException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private byte[] sign(Letter letter) throws JOSEException {
        return Jws.sign(Jws.Header.of(chain).about(letter), letter.body(), signer)
                .frame();
    }

    @Override
    public Letter open(Message message) throws IOException {
        try {
            return signatures.verify(Topic.parse(message.topic()), frameIn(message));
        } catch (JOSEException | GeneralSecurityException | RuntimeException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    /** Takes a document out of its seal, and leaves its signature for {@link Signatures} to check. */
    public Signed unseal(Message message) throws IOException {
        return Signed.of(message.topic(), frameIn(message));
    }

    private byte[] frameIn(Message message) throws IOException {
        try {
            var envelope = new ByteArrayInputStream(message.payload());
            UnknownFormatException.check(Integer.parseInt(Frames.line(envelope)));
            // The postmark is for its sender's colleagues.
            Frames.line(envelope);
            return Frames.inflate(seals.open(envelope));
        } catch (JOSEException | RuntimeException e) {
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
}
