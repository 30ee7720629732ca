package dev.tutti.console.doctor;

import dev.tutti.identity.MutualTls;
import dev.tutti.protocol.transport.OutboundSocket;
import dev.tutti.protocol.transport.ProxyException;
import dev.tutti.protocol.trust.Keyring;
import dev.tutti.settings.FleetFile;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/** The way to one of the broker's URLs, step by step. It stops at the first that fails, since the rest would too. */
final class Route {
    private static final String LOOKUP = "name lookup";
    private static final String PROXY = "proxy";
    private static final String TCP = "tcp";
    private static final String CERTIFICATE = "broker certificate";
    private static final String RENEW = "have the broker's owner restart `tutti broker run`, which renews it";

    private final URI url;
    private final String host;
    private final int port;
    private final @Nullable Keyring keyring;
    private final List<Finding> findings = new ArrayList<>();
    private volatile @Nullable X509Certificate certificate;
    private volatile boolean heard;

    Route(URI url, @Nullable Keyring keyring) {
        this.url = url;
        this.keyring = keyring;
        host = url.getHost();
        port = FleetFile.portOf(url);
    }

    Optional<X509Certificate> certificate() {
        return Optional.ofNullable(certificate);
    }

    /** Whether the keyring has had the broker's directories. */
    boolean wasHeard() {
        return heard;
    }

    List<Finding> walk() throws InterruptedException, GeneralSecurityException {
        URI proxy;
        try {
            proxy = OutboundSocket.proxyFor(host, port);
        } catch (ProxyException e) {
            return List.of(Finding.failed(PROXY, String.valueOf(e.getMessage()), "correct that variable"));
        }
        if (!passes(lookUp(proxy == null ? host : proxy.getHost())) || !passes(connect(proxy))) {
            return findings;
        } else if (keyring == null) {
            findings.add(Finding.skipped("login", "there is no identity to log in to " + url + " with"));
            return findings;
        }
        SSLContext tls = MutualTls.client(keyring.credentials(), keyring.fleet());
        if (passes(greet(tls))) {
            var visit = new Visit(url, tls, keyring);
            findings.addAll(visit.findings());
            heard = visit.wasHeard();
        }
        return findings;
    }

    private boolean passes(Finding finding) {
        findings.add(finding);
        return !finding.isFailure();
    }

    private static Finding lookUp(String name) throws InterruptedException {
        try {
            return Finding.ok(
                    LOOKUP,
                    name + " is "
                            + Errand.briefly(() -> InetAddress.getByName(name)).getHostAddress());
        } catch (IOException e) {
            return Finding.failed(
                    LOOKUP,
                    "cannot look up " + name + ": " + e.getMessage(),
                    "check the name, and the servers in /etc/resolv.conf; or add it to /etc/hosts. If the site lets"
                            + " only a proxy out, set proxy in agent.yaml");
        }
    }

    private Finding connect(@Nullable URI proxy) throws InterruptedException {
        String server = host + ":" + port;
        try {
            Errand.briefly(this::open).close();
            return proxy == null
                    ? Finding.ok(TCP, server + " takes connections, with no proxy")
                    : Finding.ok(PROXY, proxy.getHost() + " opens a tunnel to " + server);
        } catch (IOException e) {
            return proxy == null
                    ? Finding.failed(
                            TCP,
                            "cannot connect to " + server + ": " + e.getMessage(),
                            "check that the broker is running, and that firewalls let this gateway out to port " + port
                                    + ". If the site lets only a proxy out, set proxy in agent.yaml")
                    : Finding.failed(
                            PROXY,
                            e instanceof ProxyException
                                    ? String.valueOf(e.getMessage())
                                    : "the proxy " + proxy.getHost() + ": " + e.getMessage(),
                            "check the proxy's address and password, and have its owner allow CONNECT to " + server
                                    + "; or add " + host + " to no_proxy in agent.yaml");
        }
    }

    private OutboundSocket open() throws IOException {
        var socket = new OutboundSocket();
        socket.connect(InetSocketAddress.createUnresolved(host, port), (int) Errand.PATIENCE.toMillis());
        return socket;
    }

    private Finding greet(SSLContext tls) throws InterruptedException {
        try {
            X509Certificate shown = Errand.briefly(() -> handshake(tls));
            certificate = shown;
            Instant end = shown.getNotAfter().toInstant();
            return end.isBefore(Instant.now().plus(Dates.NOTICE))
                    ? Finding.warning(CERTIFICATE, "that of " + host + " ends on " + end, RENEW)
                    : Finding.ok(CERTIFICATE, "that of " + host + " is trusted, and lasts until " + end);
        } catch (IOException e) {
            return distrust(e);
        }
    }

    private X509Certificate handshake(SSLContext tls) throws IOException {
        try (OutboundSocket plain = open()) {
            var secure = (SSLSocket) tls.getSocketFactory().createSocket(plain, host, port, true);
            SSLParameters parameters = secure.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            secure.setSSLParameters(parameters);
            secure.startHandshake();
            return (X509Certificate) secure.getSession().getPeerCertificates()[0];
        }
    }

    private Finding distrust(IOException failure) {
        List<Throwable> causes = Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
                .toList();
        String message = String.valueOf(failure.getMessage());
        if (causes.stream().anyMatch(CertificateExpiredException.class::isInstance)) {
            return Finding.failed(
                    CERTIFICATE,
                    "that of " + host + " has ended by this gateway's clock",
                    "set the clock if it is ahead; else " + RENEW);
        } else if (message.contains("No subject alternative") || message.contains("No name matching")) {
            return Finding.failed(
                    CERTIFICATE,
                    "it is not for " + host,
                    "have the broker's owner run `tutti broker init --update` with --url " + url);
        } else if (causes.stream().anyMatch(CertificateException.class::isInstance)) {
            return Finding.failed(
                    CERTIFICATE,
                    "that of " + host + " is not under the root in the fleet file",
                    "copy this broker's fleet.json here; or, if a firewall opens TLS, have it exempt " + host);
        } else if (message.contains("Received fatal alert")) {
            return Finding.skipped(CERTIFICATE, host + " broke the handshake off: " + message);
        }
        return Finding.failed(
                CERTIFICATE,
                "no TLS with " + url + ": " + message,
                "check that this is the broker's port, and that no firewall opens TLS");
    }
}
