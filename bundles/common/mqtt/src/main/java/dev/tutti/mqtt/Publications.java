package dev.tutti.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.protocol.transport.Message;
import java.io.DataInputStream;
import java.io.IOException;
import org.eclipse.paho.mqttv5.common.MqttMessage;
import org.eclipse.paho.mqttv5.common.packet.MqttDataTypes;
import org.eclipse.paho.mqttv5.common.packet.MqttPublish;
import org.eclipse.paho.mqttv5.common.packet.util.VariableByteInteger;

/**
 * Reads PUBLISH packets. Their size, topic and properties are the sender's choice, and a retained one that ended the
 * connection would end every later one too. So nothing in them is judged here, as it would be by Paho.
 */
final class Publications {
    /** One whose payload has been passed over. */
    static final class Oversized extends MqttPublish {
        Oversized(String topic, MqttMessage empty) {
            super(topic, empty, null);
        }
    }

    private Publications() {}

    /** Reads the {@code length} bytes that follow the fixed header. */
    static MqttPublish read(DataInputStream in, byte flags, int length) throws IOException {
        int qos = (flags >> 1) & 3;
        byte[] name = in.readNBytes(in.readUnsignedShort());
        int id = qos > 0 ? in.readUnsignedShort() : 0;
        VariableByteInteger properties = MqttDataTypes.readVariableByteInteger(in);
        int size = length
                - Short.BYTES
                - name.length
                - (qos > 0 ? Short.BYTES : 0)
                - properties.getEncodedLength()
                - properties.getValue();
        if (size < 0 || qos > 1) {
            throw new IOException("the broker sent a packet that MQTT does not allow");
        }
        boolean fits = size <= Message.MAX_BYTES;
        byte[] payload = new byte[fits ? size : 0];
        in.skipNBytes((long) properties.getValue() + size - payload.length);
        in.readFully(payload);
        String topic = new String(name, UTF_8);
        var content = new MqttMessage(payload, qos, (flags & 1) != 0, null);
        MqttPublish packet = fits ? new MqttPublish(topic, content, null) : new Oversized(topic, content);
        packet.setMessageId(id);
        return packet;
    }
}
