package dev.tutti.protocol.transport;

import java.io.IOException;
import java.net.URI;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Dials a broker, once. {@link Link} decides when to dial again. */
public interface Transport {
    /**
     * How to dial. Every connection is a clean MQTT 5 session under an unguessable client id.
     *
     * @param broker {@code mqtts://host:port} or {@code wss://host:port/path}; the broker's certificate must name the host
     * @param will what the broker publishes when the connection ends, however it ends
     * @param acknowledges whether it subscribes with QoS 1, which lets the broker send only a few messages ahead
     * @param idPrefix what the client id begins with
     */
    record Dial(URI broker, SSLContext tls, @Nullable Message will, boolean acknowledges, String idPrefix) {
        public Dial(URI broker, SSLContext tls, @Nullable Message will) {
            this(broker, tls, will, true, "");
        }

        public Dial withoutAcknowledging() {
            return new Dial(broker, tls, will, false, idPrefix);
        }

        public Dial withIdPrefix(String prefix) {
            return new Dial(broker, tls, will, acknowledges, prefix);
        }
    }

    /** Called on the transport's thread, one call at a time. Blocking here holds back what the broker sends. */
    interface Listener {
        void received(Message message);

        /** Called in its place for a message that is over the limit, which a broker may send all the same. */
        default void oversized(String topic) {}

        /** Called once, if the connection ends other than by {@link Connection#close}. */
        void lost(String reason);
    }

    /**
     * Blocks until the broker has accepted the connection, or for a bounded time.
     *
     * @throws IOException with the cause in plain words
     */
    Connection connect(Dial dial, Listener listener) throws IOException, InterruptedException;
}
