package dev.tutti.protocol;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.nimbusds.jose.EncryptionMethod;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWEAlgorithm;
import com.nimbusds.jose.JWECryptoParts;
import com.nimbusds.jose.JWEHeader;
import com.nimbusds.jose.JWEObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.DirectDecrypter;
import com.nimbusds.jose.crypto.DirectEncrypter;
import com.nimbusds.jose.crypto.ECDHDecrypter;
import com.nimbusds.jose.crypto.ECDHEncrypter;
import com.nimbusds.jose.util.Base64URL;
import dev.tutti.identity.Keys;
import java.io.IOException;
import java.io.InputStream;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.text.ParseException;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Seals bytes in a JWE (dir, A256GCM) whose key travels with it, in a JWE of its own (ECDH-ES, A256GCM). A sender
 * keeps using one key for a recipient, since the key agreement is the costly part on a small gateway.
 *
 * <pre>sealed = key-jwe LF iv LF tag LF ciphertext</pre>
 */
final class Seals {
    /** Far below the number of random IVs that one GCM key can bear. */
    private static final int USES_PER_KEY = 1 << 20;

    private static final int KEY_BYTES = 32;
    private static final JWEHeader CONTENT = new JWEHeader(JWEAlgorithm.DIR, EncryptionMethod.A256GCM);
    private static final byte[] CONTENT_AAD = CONTENT.toBase64URL().toString().getBytes(US_ASCII);

    private record Outgoing(String wrapped, DirectEncrypter encrypter, AtomicInteger uses) {}

    private final SecureRandom random = new SecureRandom();
    private final Map<String, ECDHDecrypter> ownKeys = new HashMap<>();
    private final Recent<Outgoing> outgoing = new Recent<>();
    private final Recent<DirectDecrypter> incoming = new Recent<>();

    Seals(List<Keys> own) throws GeneralSecurityException, JOSEException {
        for (Keys keys : own) {
            ownKeys.put(Keys.idOf(keys.publicKey()), new ECDHDecrypter(Keys.decodePrivate(keys.privateKey())));
        }
    }

    byte[] seal(byte[] plaintext, String recipientKey) throws GeneralSecurityException, JOSEException {
        Outgoing key = outgoing.get(recipientKey);
        if (key == null || key.uses().incrementAndGet() > USES_PER_KEY) {
            key = outgoing.put(recipientKey, newKey(recipientKey));
        }
        JWECryptoParts parts = key.encrypter().encrypt(CONTENT, plaintext, CONTENT_AAD);
        byte[] ciphertext = Base64.getUrlDecoder().decode(parts.getCipherText().toString());
        return Frames.join(ciphertext, key.wrapped(), parts.getInitializationVector(), parts.getAuthenticationTag());
    }

    private Outgoing newKey(String recipientKey) throws GeneralSecurityException, JOSEException {
        byte[] secret = new byte[KEY_BYTES];
        random.nextBytes(secret);
        JWEHeader header = new JWEHeader.Builder(JWEAlgorithm.ECDH_ES, EncryptionMethod.A256GCM)
                .keyID(Keys.idOf(recipientKey))
                .build();
        var wrapped = new JWEObject(header, new Payload(secret));
        wrapped.encrypt(new ECDHEncrypter(Keys.decodePublic(recipientKey)));
        return new Outgoing(wrapped.serialize(), new DirectEncrypter(secret), new AtomicInteger());
    }

    byte[] open(InputStream sealed) throws IOException, ParseException, JOSEException {
        String wrapped = Frames.line(sealed);
        DirectDecrypter key = incoming.get(wrapped);
        key = key != null ? key : incoming.put(wrapped, unwrap(JWEObject.parse(wrapped)));
        var iv = new Base64URL(Frames.line(sealed));
        var tag = new Base64URL(Frames.line(sealed));
        return key.decrypt(CONTENT, null, iv, new Base64URL(Frames.base64(sealed.readAllBytes())), tag, CONTENT_AAD);
    }

    private DirectDecrypter unwrap(JWEObject wrapped) throws IOException, JOSEException {
        JWEHeader header = wrapped.getHeader();
        ECDHDecrypter own = ownKeys.get(header.getKeyID());
        if (own == null) {
            throw new IOException("it is sealed to another key");
        } else if (!JWEAlgorithm.ECDH_ES.equals(header.getAlgorithm())
                || !EncryptionMethod.A256GCM.equals(header.getEncryptionMethod())
                || header.getCompressionAlgorithm() != null) {
            throw new IOException("it is sealed with another algorithm");
        }
        wrapped.decrypt(own);
        return new DirectDecrypter(wrapped.getPayload().toBytes());
    }
}
