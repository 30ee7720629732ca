package dev.tutti.server.git;

import dev.tutti.client.RefusedException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.List;
import java.util.Objects;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.eclipse.jgit.transport.CredentialItem;
import org.eclipse.jgit.transport.SshTransport;
import org.eclipse.jgit.transport.Transport;
import org.eclipse.jgit.transport.TransportHttp;
import org.eclipse.jgit.transport.URIish;
import org.eclipse.jgit.transport.UsernamePasswordCredentialsProvider;
import org.eclipse.jgit.transport.http.HttpConnection;
import org.eclipse.jgit.transport.http.JDKHttpConnectionFactory;
import org.eclipse.jgit.transport.sshd.SshdSessionFactory;
import org.eclipse.jgit.transport.sshd.SshdSessionFactoryBuilder;
import org.jspecify.annotations.Nullable;

/**
 * How the server and the repository's host know each other. The files are read for each fetch, so they can be replaced.
 *
 * @param authorities PEM certificates to trust in the place of Java's
 * @param sshKey by default, those in {@code ~/.ssh}
 * @param knownHosts by default, the one in {@code ~/.ssh}
 */
public record Access(
        String user,
        Secret token,
        @Nullable Path authorities,
        @Nullable Path sshKey,
        @Nullable Path knownHosts) {

    /** Throws if a file is missing or unusable. */
    public Access checked() throws IOException {
        token.read();
        for (Path file : new Path[] {sshKey, knownHosts}) {
            if (file != null) {
                Files.newInputStream(file).close();
            }
        }
        if (authorities != null) {
            trustIn(authorities);
        }
        return this;
    }

    void grant(Transport transport) throws IOException {
        if (transport instanceof SshTransport ssh) {
            // With no credentials provider to ask, a host that is unknown or has changed its key is refused.
            ssh.setSshSessionFactory(sshSessions());
        } else if (transport instanceof TransportHttp http) {
            if (!token.read().isEmpty()) {
                http.setCredentialsProvider(new Login(http.getURI(), user, token.read()));
            }
            if (authorities != null) {
                http.setHttpConnectionFactory(new Trusting(trustIn(authorities)));
            }
        }
    }

    /** ~/.ssh/config is not read, since it could switch the check of hosts off. */
    private SshdSessionFactory sshSessions() {
        var home = new File(Objects.requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home")));
        var builder = new SshdSessionFactoryBuilder()
                .setHomeDirectory(home)
                .setSshDirectory(new File(home, ".ssh"))
                .setConfigStoreFactory((folder, file, name) -> null)
                .setConnectorFactory(null)
                .setPreferredAuthentications("publickey");
        if (sshKey != null) {
            builder.setDefaultIdentities(folder -> List.of(sshKey));
        }
        if (knownHosts != null) {
            builder.setDefaultKnownHostsFiles(folder -> List.of(knownHosts));
        }
        return builder.build(null);
    }

    private static TrustManager[] trustIn(Path file) throws IOException {
        try (InputStream pem = Files.newInputStream(file)) {
            KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            for (Certificate each : CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
                store.setCertificateEntry("authority " + store.size(), each);
            }
            var factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init(store);
            return factory.getTrustManagers();
        } catch (GeneralSecurityException e) {
            throw new RefusedException(file + " must hold certificates in PEM form");
        }
    }

    /** A redirect does not take the token to another server. */
    private static final class Login extends UsernamePasswordCredentialsProvider {
        private final URIish own;

        Login(URIish own, String user, String token) {
            super(user, token);
            this.own = own;
        }

        @Override
        public boolean get(URIish asker, CredentialItem... items) {
            return own.getHost().equalsIgnoreCase(asker.getHost())
                    && own.getPort() == asker.getPort()
                    && supports(items)
                    && super.get(asker, items);
        }
    }

    private static final class Trusting extends JDKHttpConnectionFactory {
        private final TrustManager[] trust;

        Trusting(TrustManager[] trust) {
            this.trust = trust;
        }

        @Override
        public HttpConnection create(URL url, Proxy proxy) throws IOException {
            HttpConnection connection = super.create(url, proxy);
            try {
                if (url.getProtocol().equals("https")) {
                    connection.configure(null, trust, null);
                }
                return connection;
            } catch (GeneralSecurityException e) {
                throw new IOException(e.getMessage(), e);
            }
        }
    }
}
