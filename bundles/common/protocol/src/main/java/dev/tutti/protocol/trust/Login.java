package dev.tutti.protocol.trust;

import dev.tutti.identity.Address;
import dev.tutti.identity.Certified;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.Keys;
import dev.tutti.identity.MutualTls;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.transport.Connection;
import dev.tutti.protocol.transport.Link;
import dev.tutti.protocol.transport.Message;
import dev.tutti.protocol.transport.ProxyException;
import dev.tutti.protocol.transport.Transport;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Dials with the newest certificate. Where the broker refuses that, as after a long time on a shelf, it looks for a
 * renewal in its organisation's lobby: an address at which it can do nothing else.
 */
public final class Login implements Link.Dialler {
    private static final Duration BETWEEN_VISITS = Duration.ofSeconds(10);
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final List<Class<? extends Exception>> NO_REFUSAL = List.of(
            ConnectException.class,
            NoRouteToHostException.class,
            UnknownHostException.class,
            SocketTimeoutException.class,
            ProxyException.class,
            CertificateException.class);

    private final Transport transport;
    private final Keyring keyring;
    private final Supplier<@Nullable Message> wills;
    private long visitAt = System.nanoTime();
    private @Nullable Certified proved;
    private @Nullable SSLContext tls;

    /** {@code wills} gives the will for each attempt. */
    public Login(Transport transport, Keyring keyring, Supplier<@Nullable Message> wills) {
        this.transport = transport;
        this.keyring = keyring;
        this.wills = wills;
    }

    @Override
    public Connection connect(URI broker, Transport.Listener listener) throws IOException, InterruptedException {
        try {
            return logIn(broker, listener);
        } catch (IOException failure) {
            if (mayBeRefusal(failure) && System.nanoTime() - visitAt >= 0 && isRenewedInLobby(broker)) {
                return logIn(broker, listener);
            }
            throw failure;
        }
    }

    private Connection logIn(URI broker, Transport.Listener listener) throws IOException, InterruptedException {
        Certified current = keyring.credentials().signing();
        if (tls == null || !current.equals(proved)) {
            tls = tlsAs(current);
            proved = current;
        }
        return transport.connect(new Transport.Dial(broker, tls, wills.get()), listener);
    }

    /** Its own clock may be years out, and a refusal may show as no more than a broken pipe. */
    private static boolean mayBeRefusal(IOException failure) {
        return Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
                .noneMatch(cause -> NO_REFUSAL.stream().anyMatch(kind -> kind.isInstance(cause)));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failure ends the connection.
    private boolean isRenewedInLobby(URI broker) throws InterruptedException {
        Credentials before = keyring.credentials();
        if (before.lobby().isEmpty()) {
            return false;
        }
        visitAt = System.nanoTime() + BETWEEN_VISITS.toNanos();
        Address own = keyring.self().address();
        String filter = Topic.filter(
                own.lobby(), Keys.idOf(before.signing().keys().publicKey()), own.operators(), Topic.Kind.GRANT, "#");
        // It comes back after all that the broker keeps for the filter.
        String end = filter.replaceAll("[+#]", "end");
        var visit = new Visit(end);
        try (Connection lobby = transport.connect(
                new Transport.Dial(broker, tlsAs(new Certified(before.signing().keys(), before.lobby())), null),
                visit)) {
            lobby.subscribe(List.of(Topic.DIRECTORY, filter));
            lobby.publish(new Message(end, new byte[1], false));
            return visit.over.await(PATIENCE.toSeconds(), TimeUnit.SECONDS)
                    && !keyring.credentials().signing().equals(before.signing());
        } catch (IOException refusedThereToo) {
            return false;
        }
    }

    private SSLContext tlsAs(Certified own) throws IOException {
        try {
            return MutualTls.client(own, keyring.fleet());
        } catch (GeneralSecurityException e) {
            throw new IOException("the credentials cannot be used: " + e.getMessage(), e);
        }
    }

    private final class Visit implements Transport.Listener {
        private final String end;
        private final CountDownLatch over = new CountDownLatch(1);

        Visit(String end) {
            this.end = end;
        }

        @Override
        public void received(Message message) {
            try {
                if (message.topic().equals(end)) {
                    over.countDown();
                } else if (!keyring.hear(message)) {
                    keyring.take(message);
                }
            } catch (IOException | IllegalArgumentException notForIt) {
                // Any of the organisation's gateways can write here.
            }
        }

        @Override
        public void lost(String reason) {
            over.countDown();
        }
    }
}
