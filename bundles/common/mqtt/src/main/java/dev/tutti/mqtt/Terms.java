package dev.tutti.mqtt;

import dev.tutti.protocol.transport.Message;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.eclipse.paho.mqttv5.common.MqttException;
import org.eclipse.paho.mqttv5.common.MqttMessage;
import org.eclipse.paho.mqttv5.common.packet.MqttConnAck;
import org.eclipse.paho.mqttv5.common.packet.MqttConnect;
import org.eclipse.paho.mqttv5.common.packet.MqttProperties;
import org.jspecify.annotations.Nullable;

/**
 * What client and broker agree on when they connect.
 *
 * @param window how many requests may await the broker's answer
 * @param maxPacket the size of the largest packet that may be sent
 */
record Terms(Duration keepAlive, int window, long maxPacket) {
    private static final int VERSION = 5;
    private static final int KEEP_ALIVE_SECONDS = 120;
    private static final int WINDOW = 32;

    static Terms negotiate(Wire wire, String idPrefix, @Nullable Message will) throws IOException, MqttException {
        wire.write(List.of(offer(idPrefix, will)), Wire.MAX_PACKET);
        if (!(wire.read() instanceof MqttConnAck answer)) {
            throw new IOException("the broker does not speak MQTT 5");
        }
        if (Reasons.isRefusal(answer.getReturnCode())) {
            throw new IOException("the broker refused the connection: " + Reasons.of(answer.getReturnCode()));
        }
        MqttProperties limits = answer.getProperties();
        int keepAlive = Objects.requireNonNullElse(limits.getServerKeepAlive(), 0);
        return new Terms(
                Duration.ofSeconds(keepAlive > 0 ? keepAlive : KEEP_ALIVE_SECONDS),
                Math.min(WINDOW, Objects.requireNonNullElse(limits.getReceiveMaximum(), WINDOW)),
                Math.min(Wire.MAX_PACKET, Objects.requireNonNullElse(limits.getMaximumPacketSize(), Long.MAX_VALUE)));
    }

    private static MqttConnect offer(String idPrefix, @Nullable Message will) throws IOException {
        var limits = new MqttProperties();
        limits.setReceiveMaximum(WINDOW);
        limits.setMaximumPacketSize((long) Wire.MAX_PACKET);
        var connect = new MqttConnect(
                idPrefix.concat(UUID.randomUUID().toString()),
                VERSION,
                true,
                KEEP_ALIVE_SECONDS,
                limits,
                new MqttProperties());
        if (will != null) {
            if (will.payload().length > 0xffff) {
                throw new IOException("a will of " + will.payload().length + " bytes is too large for MQTT");
            }
            connect.setWillDestination(will.topic());
            connect.setWillMessage(new MqttMessage(will.payload(), 1, will.retained(), null));
        }
        return connect;
    }

    /** An idle client pings once in each keep-alive period, so a longer silence means a dead link. */
    int longestSilenceMillis() {
        return Math.toIntExact(keepAlive.toMillis() * 3 / 2);
    }
}
