package dev.tutti.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.EncryptionMethod;
import com.nimbusds.jose.JWEAlgorithm;
import com.nimbusds.jose.JWEHeader;
import com.nimbusds.jose.JWEObject;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.ECDHDecrypter;
import com.nimbusds.jose.crypto.ECDHEncrypter;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.crypto.ECDSAVerifier;
import dev.tutti.identity.Keys;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What Tutti writes is JOSE to a library that reads all of it, and the other way round. */
class JoseTest {
    private static final Keys KEYS = Keys.generate();
    private static final byte[] CONTENT = "grüße".getBytes(UTF_8);

    @Test
    void aSignatureIsAStandardJws() throws Exception {
        var signer = new ECDSASigner(Keys.decodePrivate(KEYS.privateKey()));
        var verifier = new ECDSAVerifier(Keys.decodePublic(KEYS.publicKey()));
        JWSObject ours = JWSObject.parse(
                Jws.sign(Jws.Header.of(List.of("AAAA")), CONTENT, signer).compact());
        assertThat(ours.verify(verifier)).isTrue();
        assertThat(ours.getHeader().getIncludedParams()).containsOnly("alg", "x5c");

        Jws theirs = Jws.ofCompact(signed(new JWSHeader(JWSAlgorithm.ES256)));
        assertThat(theirs.payload()).isEqualTo(CONTENT);
        assertThat(theirs.isSignedBy(verifier)).isTrue();
        assertThat(theirs.isSignedBy(
                        new ECDSAVerifier(Keys.decodePublic(Keys.generate().publicKey()))))
                .isFalse();
    }

    @Test
    void aCriticalParameterIsRefused() throws Exception {
        String jws = signed(new JWSHeader.Builder(JWSAlgorithm.ES256)
                .criticalParams(Set.of("exp"))
                .build());
        assertThatThrownBy(() -> Jws.ofCompact(jws)).hasMessageContaining("another algorithm");
    }

    @Test
    void anOverlongHeaderIsRefusedUnread() throws Exception {
        var header = Jws.Header.of(Collections.nCopies(50, "A".repeat(500)));
        Jws jws = Jws.sign(header, CONTENT, new ECDSASigner(Keys.decodePrivate(KEYS.privateKey())));
        String jwe = jws.compact().split("\\.", 2)[0] + "....";

        assertThatThrownBy(() -> Jws.ofFrame(jws.frame())).hasMessageContaining("over the limit of 20000 bytes");
        assertThatThrownBy(() -> Jws.ofCompact(jws.compact())).hasMessageContaining("over the limit");
        assertThatThrownBy(() -> unwrap(jwe)).hasMessageContaining("over the limit");
    }

    @Test
    void aWrappedKeyIsAStandardJwe() throws Exception {
        JWEObject ours = JWEObject.parse(WrappedKey.wrap(CONTENT, KEYS.publicKey()));
        ours.decrypt(new ECDHDecrypter(Keys.decodePrivate(KEYS.privateKey())));
        assertThat(ours.getPayload().toBytes()).isEqualTo(CONTENT);
        assertThat(unwrap(wrapped(EncryptionMethod.A256GCM))).isEqualTo(CONTENT);
    }

    @Test
    void anotherCipherOrAPointOffTheCurveIsRefused() throws Exception {
        assertThatThrownBy(() -> unwrap(wrapped(EncryptionMethod.A128GCM))).hasMessageContaining("another algorithm");

        String[] parts = wrapped(EncryptionMethod.A256GCM).split("\\.", 2);
        String header = new String(Base64.getUrlDecoder().decode(parts[0]), UTF_8)
                .replaceFirst("\"y\":\"[^\"]+", "\"y\":\"" + "B".repeat(42) + "A");
        assertThatThrownBy(() -> unwrap(Frames.base64(header.getBytes(UTF_8)) + "." + parts[1]))
                .hasMessageContaining("not on the P-256 curve");
    }

    private static String signed(JWSHeader header) throws Exception {
        var jws = new JWSObject(header, new Payload(CONTENT));
        jws.sign(new ECDSASigner(Keys.decodePrivate(KEYS.privateKey())));
        return jws.serialize();
    }

    private static String wrapped(EncryptionMethod cipher) throws Exception {
        var header = new JWEHeader.Builder(JWEAlgorithm.ECDH_ES, cipher).keyID(Keys.idOf(KEYS.publicKey()));
        var jwe = new JWEObject(header.build(), new Payload(CONTENT));
        jwe.encrypt(new ECDHEncrypter(Keys.decodePublic(KEYS.publicKey())));
        return jwe.serialize();
    }

    private static byte[] unwrap(String jwe) throws Exception {
        return WrappedKey.unwrap(
                jwe, Map.of(Keys.idOf(KEYS.publicKey()), new ECDHDecrypter(Keys.decodePrivate(KEYS.privateKey()))));
    }
}
