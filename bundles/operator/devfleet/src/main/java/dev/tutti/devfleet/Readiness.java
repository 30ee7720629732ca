package dev.tutti.devfleet;

import dev.tutti.broker.Bridge;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.MutualTls;
import java.io.IOException;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;

/** Waits for a broker. The test is a TLS handshake, because another program may have taken the port. */
final class Readiness {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final Duration HANDSHAKE = Duration.ofSeconds(5);

    private Readiness() {}

    static void await(Daemon broker, URI url, Fleet fleet, Credentials operator) throws IOException {
        SSLContext tls;
        try {
            tls = MutualTls.client(operator, fleet);
        } catch (GeneralSecurityException e) {
            throw new IOException("the local fleet's keys are damaged: remove it with `tutti dev down`", e);
        }
        Optional<Pid> process = broker.running();
        BooleanSupplier dead = () -> process.filter(Pid::alive).isEmpty();
        if (!Pid.within(PATIENCE, () -> dead.getAsBoolean() || (answers(url, tls) && Bridge.isOpen(broker.folder())))
                || dead.getAsBoolean()) {
            throw new IOException("the broker did not start on " + url + ". Its last output:\n" + broker.lastOutput());
        }
    }

    private static boolean answers(URI url, SSLContext tls) {
        try (var socket = (SSLSocket) tls.getSocketFactory().createSocket(url.getHost(), url.getPort())) {
            socket.setTcpNoDelay(true);
            socket.setSoTimeout((int) HANDSHAKE.toMillis());
            socket.startHandshake();
            // Or closing would wait for the broker's farewell.
            socket.setSoTimeout(1);
            return true;
        } catch (IOException notYet) {
            return false;
        }
    }
}
