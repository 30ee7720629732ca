package dev.tutti.protocol;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.nimbusds.jose.EncryptionMethod;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWEAlgorithm;
import com.nimbusds.jose.JWECryptoParts;
import com.nimbusds.jose.JWEHeader;
import com.nimbusds.jose.crypto.DirectEncrypter;
import com.nimbusds.jose.crypto.ECDHDecrypter;
import com.nimbusds.jose.crypto.impl.ConcatKDF;
import com.nimbusds.jose.crypto.impl.ECDH;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.util.Base64URL;
import dev.tutti.identity.Keys;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.Map;
import javax.crypto.SecretKey;

/** A secret in a compact JWE (ECDH-ES, A256GCM). As with a {@link Jws}, the header's JSON is not left to Nimbus. */
final class WrappedKey {
    private static final JWEHeader AGREED = new JWEHeader(JWEAlgorithm.ECDH_ES, EncryptionMethod.A256GCM);

    public record Point(String kty, String crv, String x, String y) {}

    public record Header(String alg, String enc, String kid, Point epk) {}

    private WrappedKey() {}

    static String wrap(byte[] secret, String recipientKey) throws GeneralSecurityException, JOSEException {
        Keys ephemeral = Keys.generate();
        ECKey point = new ECKey.Builder(Curve.P_256, Keys.decodePublic(ephemeral.publicKey())).build();
        String header = Frames.base64(Json.writeBare(headerOf(Keys.idOf(recipientKey), point)));
        SecretKey agreed = ECDH.deriveSharedSecret(
                Keys.decodePublic(recipientKey), Keys.decodePrivate(ephemeral.privateKey()), null);
        JWECryptoParts parts = new DirectEncrypter(ECDH.deriveSharedKey(AGREED, agreed, new ConcatKDF("SHA-256")))
                .encrypt(Seals.CONTENT, secret, header.getBytes(US_ASCII));
        return header + ".." + parts.getInitializationVector() + "." + parts.getCipherText() + "."
                + parts.getAuthenticationTag();
    }

    /** @param ownKeys by their ids */
    static byte[] unwrap(String jwe, Map<String, ECDHDecrypter> ownKeys) throws IOException, JOSEException {
        String[] parts = jwe.split("\\.", 6);
        if (parts.length != 5) {
            throw new IOException("its key is not a JWE");
        }
        Header header = Jws.headerIn(Base64.getUrlDecoder().decode(parts[0]), Header.class);
        ECDHDecrypter own = ownKeys.get(header.kid());
        if (own == null) {
            throw new IOException("it is sealed to another key");
        }
        ECKey point = new ECKey.Builder(
                        Curve.P_256,
                        new Base64URL(header.epk().x()),
                        new Base64URL(header.epk().y()))
                .build();
        if (!header.equals(headerOf(header.kid(), point))) {
            throw new IOException("it is sealed with another algorithm");
        }
        return own.decrypt(
                new JWEHeader.Builder(AGREED).ephemeralPublicKey(point).build(),
                null,
                new Base64URL(parts[2]),
                new Base64URL(parts[3]),
                new Base64URL(parts[4]),
                parts[0].getBytes(US_ASCII));
    }

    private static Header headerOf(String recipient, ECKey point) {
        var epk = new Point(
                point.getKeyType().getValue(),
                point.getCurve().getName(),
                point.getX().toString(),
                point.getY().toString());
        return new Header(
                AGREED.getAlgorithm().getName(), AGREED.getEncryptionMethod().getName(), recipient, epk);
    }
}
