package dev.tutti.agent.download;

import dev.tutti.identity.ServerTrust;
import dev.tutti.protocol.transport.HttpHead;
import dev.tutti.protocol.transport.OutboundSocket;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.net.URISyntaxException;
import java.security.GeneralSecurityException;
import java.util.Set;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * Makes HTTPS requests, one at a time. It uses the JDK's older client, which needs no threads and no other module, and
 * hands it sockets: these know the proxy, and closing one ends a request at once.
 */
final class Dialler extends SSLSocketFactory {
    private static final int PATIENCE_MILLIS = 20_000;
    private static final int MOST_REDIRECTS = 10;
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);

    private final SSLSocketFactory tls;
    private volatile Socket socket = new Socket();

    Dialler() throws GeneralSecurityException {
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, new ServerTrust(null).alone(), null);
        tls = context.getSocketFactory();
    }

    /** Asks for a file from an offset on, and follows redirects. Credentials go only to the server they are for. */
    HttpsURLConnection get(URI first, long offset) throws IOException, Setback {
        URI url = first;
        for (int redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
            var request =
                    (HttpsURLConnection) URI.create(url.toASCIIString()).toURL().openConnection(Proxy.NO_PROXY);
            request.setSSLSocketFactory(this);
            request.setInstanceFollowRedirects(false);
            request.setConnectTimeout(PATIENCE_MILLIS);
            request.setReadTimeout(PATIENCE_MILLIS);
            request.setRequestProperty("Connection", "close");
            request.setRequestProperty("Accept", "*/*");
            request.setRequestProperty("Accept-Encoding", "identity");
            if (offset > 0) {
                request.setRequestProperty("Range", "bytes=" + offset + "-");
            }
            boolean sameServer = url.getHost().equalsIgnoreCase(first.getHost()) && url.getPort() == first.getPort();
            String credentials = url.getUserInfo() == null && sameServer ? first.getUserInfo() : url.getUserInfo();
            if (credentials != null) {
                request.setRequestProperty("Authorization", HttpHead.basic(credentials));
            }
            request.connect();
            if (!REDIRECTS.contains(request.getResponseCode())) {
                return request;
            }
            url = follow(url, request.getHeaderField("Location"));
        }
        throw new Setback(Setback.Kind.FAULT, "the server redirects in circles");
    }

    private static URI follow(URI from, @Nullable String location) throws Setback {
        var astray = new Setback(Setback.Kind.FAULT, "the server redirects to something that is not an https:// URL");
        try {
            URI to = location == null ? null : from.resolve(new URI(location));
            if (to == null || !"https".equalsIgnoreCase(to.getScheme()) || to.getHost() == null) {
                throw astray;
            }
            return to;
        } catch (URISyntaxException quotesTheQuery) {
            throw astray;
        }
    }

    /** Safe to call from any thread. */
    void hangUp() {
        try {
            socket.close();
        } catch (IOException alreadyBroken) {
            // Which is all that was wanted.
        }
    }

    /** The client connects this one, and then has it wrapped in TLS. */
    @Override
    public Socket createSocket() throws IOException {
        hangUp();
        socket = new OutboundSocket();
        if (Thread.currentThread().isInterrupted()) {
            throw new InterruptedIOException();
        }
        return socket;
    }

    @Override
    public Socket createSocket(Socket plain, String host, int port, boolean autoClose) throws IOException {
        return tls.createSocket(plain, host, port, autoClose);
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
        throw detour();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort) throws IOException {
        throw detour();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) throws IOException {
        throw detour();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) throws IOException {
        throw detour();
    }

    /** The client falls back on a socket that is connected already, when its first one has failed. */
    private static IOException detour() {
        return new IOException("this would go round the proxy");
    }

    @Override
    public String[] getDefaultCipherSuites() {
        return tls.getDefaultCipherSuites();
    }

    @Override
    public String[] getSupportedCipherSuites() {
        return tls.getSupportedCipherSuites();
    }
}
