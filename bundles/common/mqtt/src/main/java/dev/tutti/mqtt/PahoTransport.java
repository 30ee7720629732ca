package dev.tutti.mqtt;

import static java.util.Objects.requireNonNull;

import dev.tutti.protocol.transport.Connection;
import dev.tutti.protocol.transport.Transport;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.osgi.service.component.annotations.Component;

/**
 * MQTT 5 over mutual TLS, with or without WebSocket. Paho writes and reads the packets, but its client is not used: that one sleeps 100 ms at a
 * time while its threads start, wakes every second, and leaves a TLS socket open when it stops.
 */
@Component
public final class PahoTransport implements Transport {
    private final Duration patience;

    public PahoTransport() {
        this(Duration.ofSeconds(20));
    }

    /** Gives up on a broker that has not accepted the connection in this time. */
    PahoTransport(Duration patience) {
        this.patience = patience;
    }

    @Override
    public Connection connect(Dial dial, Listener listener) throws IOException, InterruptedException {
        if (!Wire.PORTS.containsKey(String.valueOf(dial.broker().getScheme()))
                || dial.broker().getHost() == null) {
            throw new IOException("a broker's URL must be of the form mqtts://host:port or wss://host:port/path");
        }
        var session = new Session(dial, listener);
        try {
            session.open().get(patience.toMillis(), TimeUnit.MILLISECONDS);
            return session;
        } catch (ExecutionException e) {
            throw new IOException(requireNonNull(e.getCause()).getMessage(), e);
        } catch (TimeoutException e) {
            session.close();
            throw new IOException("the broker did not answer within " + patience.toSeconds() + " s", e);
        } catch (InterruptedException e) {
            session.close();
            throw e;
        }
    }
}
