package dev.tutti.identity;

import dev.tutti.storage.Digests;
import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECPrivateKey;
import java.security.interfaces.ECPublicKey;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Base64;

/** P-256, which every broker and secure element knows. Keys and certificates are kept as base64 of their DER. */
public record Keys(String publicKey, String privateKey) {
    public static Keys generate() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(new ECGenParameterSpec("secp256r1"));
            KeyPair pair = generator.generateKeyPair();
            return new Keys(
                    encode(pair.getPublic().getEncoded()),
                    encode(pair.getPrivate().getEncoded()));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    public static String encode(byte[] der) {
        return Base64.getEncoder().encodeToString(der);
    }

    /** Names a public key, in a directory or a topic. */
    public static String idOf(String publicKey) {
        return Digests.of(publicKey).substring(0, 20);
    }

    public static String idOf(X509Certificate certificate) {
        return idOf(encode(certificate.getPublicKey().getEncoded()));
    }

    public static ECPublicKey decodePublic(String key) throws GeneralSecurityException {
        return (ECPublicKey) KeyFactory.getInstance("EC").generatePublic(new X509EncodedKeySpec(decode(key)));
    }

    public static ECPrivateKey decodePrivate(String key) throws GeneralSecurityException {
        return (ECPrivateKey) KeyFactory.getInstance("EC").generatePrivate(new PKCS8EncodedKeySpec(decode(key)));
    }

    public static X509Certificate decodeCertificate(String certificate) throws GeneralSecurityException {
        return (X509Certificate) CertificateFactory.getInstance("X.509")
                .generateCertificate(new ByteArrayInputStream(decode(certificate)));
    }

    private static byte[] decode(String base64) throws GeneralSecurityException {
        try {
            return Base64.getDecoder().decode(base64);
        } catch (IllegalArgumentException e) {
            throw new GeneralSecurityException("a key or certificate is not base64", e);
        }
    }

    @Override
    public String toString() {
        return publicKey;
    }
}
