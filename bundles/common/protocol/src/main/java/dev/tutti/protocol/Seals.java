package dev.tutti.protocol;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.nimbusds.jose.EncryptionMethod;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWEAlgorithm;
import com.nimbusds.jose.JWECryptoParts;
import com.nimbusds.jose.JWEHeader;
import com.nimbusds.jose.crypto.DirectDecrypter;
import com.nimbusds.jose.crypto.DirectEncrypter;
import com.nimbusds.jose.crypto.ECDHDecrypter;
import com.nimbusds.jose.util.Base64URL;
import dev.tutti.identity.Keys;
import java.io.IOException;
import java.io.InputStream;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Seals bytes in a JWE (dir, A256GCM) whose key travels with it, as a {@link WrappedKey}. A sender
 * keeps using one key for a recipient, since the key agreement is the costly part on a small gateway.
 *
 * <pre>sealed = key-jwe LF iv LF tag LF ciphertext</pre>
 */
final class Seals {
    /** Far below the number of random IVs that one GCM key can bear. */
    private static final int USES_PER_KEY = 1 << 20;

    private static final int KEY_BYTES = 32;
    static final JWEHeader CONTENT = new JWEHeader(JWEAlgorithm.DIR, EncryptionMethod.A256GCM);
    private static final byte[] CONTENT_AAD = Frames.base64("{\"enc\":\"A256GCM\",\"alg\":\"dir\"}".getBytes(US_ASCII))
            .getBytes(US_ASCII);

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
        return new Outgoing(WrappedKey.wrap(secret, recipientKey), new DirectEncrypter(secret), new AtomicInteger());
    }

    byte[] open(InputStream sealed) throws IOException, JOSEException {
        String wrapped = Frames.line(sealed);
        DirectDecrypter key = incoming.get(wrapped);
        key = key != null ? key : incoming.put(wrapped, new DirectDecrypter(WrappedKey.unwrap(wrapped, ownKeys)));
        var iv = new Base64URL(Frames.line(sealed));
        var tag = new Base64URL(Frames.line(sealed));
        return key.decrypt(CONTENT, null, iv, new Base64URL(Frames.base64(sealed.readAllBytes())), tag, CONTENT_AAD);
    }
}
