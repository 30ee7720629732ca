package dev.tutti.identity;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** TLS in which each side proves who it is, and trusts no root outside the fleet file. */
public final class MutualTls {
    private static final char[] NO_PASSWORD = {};

    private MutualTls() {}

    public static SSLContext client(Credentials credentials, Fleet fleet) throws GeneralSecurityException {
        return client(credentials.signing(), fleet);
    }

    public static SSLContext client(Certified own, Fleet fleet) throws GeneralSecurityException {
        return context(own, List.of(fleet.brokerRoot()));
    }

    public static SSLContext broker(Certified broker, Fleet fleet) throws GeneralSecurityException {
        return context(broker, fleet.organisations().values());
    }

    private static SSLContext context(Certified own, Collection<String> roots) throws GeneralSecurityException {
        KeyStore keys = emptyStore();
        keys.setKeyEntry(
                "own",
                Keys.decodePrivate(own.keys().privateKey()),
                NO_PASSWORD,
                Certified.decode(own.chain()).toArray(X509Certificate[]::new));
        var keyManagers = KeyManagerFactory.getInstance("SunX509");
        keyManagers.init(keys, NO_PASSWORD);

        KeyStore trusted = emptyStore();
        for (String root : roots) {
            trusted.setCertificateEntry("root" + trusted.size(), Keys.decodeCertificate(root));
        }

        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keyManagers.getKeyManagers(), new ServerTrust(trusted).alone(), null);
        return context;
    }

    // The store lives in memory only. PKCS12 would spend thousands of hash rounds on protecting it.
    private static KeyStore emptyStore() throws GeneralSecurityException {
        KeyStore store = KeyStore.getInstance("JKS");
        try {
            store.load(null, null);
        } catch (IOException e) {
            throw new GeneralSecurityException(e);
        }
        return store;
    }
}
