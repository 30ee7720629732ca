package dev.tutti.client.session;

import dev.tutti.protocol.transport.Link;
import dev.tutti.protocol.transport.LinkEvent;
import dev.tutti.protocol.transport.Transport;
import dev.tutti.protocol.trust.Keyring;
import dev.tutti.protocol.trust.Login;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A real line. It dials in the background, while its caller gets on with reading a model. */
public final class BrokerLine implements Line {
    private final BlockingQueue<Optional<LinkEvent>> events = new LinkedBlockingQueue<>();
    private final long origin = System.nanoTime();
    private final Link link;

    public BrokerLine(Transport transport, Keyring keyring) {
        // Else its upload would grow with the fleet, and a round trip would bring only 32 instances' reports.
        Transport quiet = (dial, listener) -> transport.connect(dial.withoutAcknowledging(), listener);
        link = new Link(
                new Login(quiet, keyring, () -> null),
                keyring.fleet().brokers(),
                event -> events.add(Optional.of(event)));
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
        link.close();
    }
}
