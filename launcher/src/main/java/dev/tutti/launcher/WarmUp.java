package dev.tutti.launcher;

import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.cert.CertPathValidator;
import java.security.cert.CertificateFactory;
import java.security.spec.ECGenParameterSpec;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;

/** Sets up the JDK's TLS on another core while the framework starts. The agent would do the same work later, in turn. */
final class WarmUp {
    private WarmUp() {}

    static void begin() {
        var thread = new Thread(WarmUp::run, "tutti-warm-up");
        thread.setDaemon(true);
        thread.start();
    }

    private static void run() {
        try {
            SSLContext tls = SSLContext.getInstance("TLS");
            tls.init(null, new TrustManager[0], null);
            tls.createSSLEngine();
            CertificateFactory.getInstance("X.509");
            CertPathValidator.getInstance("PKIX");
            Signature signature = Signature.getInstance("SHA256withECDSA");
            KeyPairGenerator keys = KeyPairGenerator.getInstance("EC");
            keys.initialize(new ECGenParameterSpec("secp256r1"));
            signature.initSign(keys.generateKeyPair().getPrivate());
        } catch (GeneralSecurityException e) {
            System.err.println("tutti-agent: this Java lacks part of TLS: " + e.getMessage());
        }
    }
}
