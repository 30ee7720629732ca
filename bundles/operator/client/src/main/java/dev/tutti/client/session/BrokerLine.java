package dev.tutti.client.session;

import dev.tutti.identity.Credentials;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.MutualTls;
import dev.tutti.protocol.Envelopes;
import dev.tutti.protocol.JoseEnvelopes;
import dev.tutti.protocol.transport.Link;
import dev.tutti.protocol.transport.LinkEvent;
import dev.tutti.protocol.transport.Transport;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** A real line. It dials in the background, while its caller gets on with reading a model. */
public final class BrokerLine implements Line {
    private final BlockingQueue<Optional<LinkEvent>> events = new LinkedBlockingQueue<>();
    private final CompletableFuture<@Nullable Link> link = new CompletableFuture<>();
    private final CompletableFuture<Envelopes> envelopes = new CompletableFuture<>();
    private final long origin = System.nanoTime();

    public BrokerLine(Transport transport, Credentials credentials, Fleet fleet) {
        var dialler = new Thread(() -> link.complete(dial(transport, credentials, fleet)), "tutti-dial");
        dialler.setDaemon(true);
        dialler.start();
    }

    private @Nullable Link dial(Transport transport, Credentials credentials, Fleet fleet) {
        try {
            envelopes.complete(new JoseEnvelopes(credentials, fleet));
            SSLContext tls = MutualTls.client(credentials, fleet);
            return new Link(transport, fleet.brokers(), tls, () -> null, event -> events.add(Optional.of(event)));
        } catch (GeneralSecurityException e) {
            events.add(Optional.of(new LinkEvent.Down("the credentials cannot be used: " + e.getMessage())));
            return null;
        }
    }

    /** They are ready before the line is up. */
    public Envelopes envelopes() {
        return envelopes.join();
    }

    @Override
    public @Nullable LinkEvent next(long millis) throws InterruptedException {
        Optional<LinkEvent> event = events.poll(millis, TimeUnit.MILLISECONDS);
        return event == null ? null : event.orElse(null);
    }

    @Override
    public void nudge() {
        events.add(Optional.empty());
    }

    @Override
    public long millis() {
        return (System.nanoTime() - origin) / 1_000_000;
    }

    @Override
    public Instant date() {
        return Instant.now();
    }

    @Override
    public void close() {
        Link open = link.join();
        if (open != null) {
            open.close();
        }
    }
}
