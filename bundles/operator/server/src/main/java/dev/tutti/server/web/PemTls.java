package dev.tutti.server.web;

import dev.tutti.client.RefusedException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;

/** A server's TLS, from the PEM files that a certificate authority's client writes. */
public final class PemTls {
    private static final char[] NO_PASSWORD = {};
    private static final Map<String, String> SIGNATURES = Map.of("RSA", "SHA256withRSA", "EC", "SHA256withECDSA");

    private PemTls() {}

    public static SSLContext of(Path certificates, Path keyFile) throws IOException {
        Certificate[] chain = chainIn(certificates);
        PublicKey known = chain[0].getPublicKey();
        try {
            PrivateKey key = KeyFactory.getInstance(known.getAlgorithm())
                    .generatePrivate(new PKCS8EncodedKeySpec(keyIn(keyFile).getEncoded()));
            checkPair(key, known);
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(null, null);
            store.setKeyEntry("server", key, NO_PASSWORD, chain);
            KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
            keys.init(store, NO_PASSWORD);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), null, null);
            return context;
        } catch (InvalidKeySpecException e) {
            throw new RefusedException(keyFile + " is not the key of the first certificate in " + certificates);
        } catch (GeneralSecurityException e) {
            throw new RefusedException(certificates + " and " + keyFile + " cannot be used: " + e.getMessage());
        }
    }

    private static Certificate[] chainIn(Path file) throws IOException {
        try (InputStream pem = Files.newInputStream(file)) {
            Certificate[] chain = CertificateFactory.getInstance("X.509")
                    .generateCertificates(pem)
                    .toArray(Certificate[]::new);
            if (chain.length == 0) {
                throw new CertificateException("it is empty");
            }
            return chain;
        } catch (CertificateException e) {
            throw new RefusedException(file + " must hold certificates in PEM, the server's first: " + e.getMessage());
        }
    }

    private static PrivateKeyInfo keyIn(Path file) throws IOException {
        try (var pem = new PEMParser(Files.newBufferedReader(file, StandardCharsets.ISO_8859_1))) {
            for (Object block = pem.readObject(); block != null; block = pem.readObject()) {
                if (block instanceof PrivateKeyInfo key) {
                    return key;
                } else if (block instanceof PEMKeyPair pair) {
                    return pair.getPrivateKeyInfo();
                }
            }
        }
        throw new RefusedException(file + " must hold a private key in PEM, with no passphrase");
    }

    /** A key store takes any key, and then every handshake fails with no word of why. */
    private static void checkPair(PrivateKey key, PublicKey known) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(SIGNATURES.getOrDefault(key.getAlgorithm(), key.getAlgorithm()));
        signature.initSign(key);
        byte[] signed = signature.sign();
        signature.initVerify(known);
        if (!signature.verify(signed)) {
            throw new InvalidKeySpecException();
        }
    }
}
