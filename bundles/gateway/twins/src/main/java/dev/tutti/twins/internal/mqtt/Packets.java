package dev.tutti.twins.internal.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** The packets' layout (MQTT 3.1.1 sections 2 and 3). */
final class Packets {
    static final int CONNACK = 2;
    static final int PUBLISH = 3;
    static final int SUBACK = 9;
    static final int RETAIN = 0x01;
    static final byte[] PING = {(byte) 0xc0, 0};
    static final byte[] DISCONNECT = {(byte) 0xe0, 0};

    private final ByteArrayOutputStream body = new ByteArrayOutputStream();

    private Packets() {}

    /** With a clean session: readings that had waited at the broker would pass for new ones. */
    static byte[] connect(String client, Endpoint endpoint, int keepAliveSeconds) {
        int flags = 0x02 | (endpoint.user() == null ? 0 : 0x80) | (endpoint.password() == null ? 0 : 0x40);
        var packet = new Packets()
                .text("MQTT")
                .word(4 << 8 | flags)
                .word(keepAliveSeconds)
                .text(client);
        Stream.ofNullable(endpoint.user()).forEach(packet::text);
        Stream.ofNullable(endpoint.password()).forEach(packet::text);
        return packet.as(0x10);
    }

    /** At QoS 0, since a clean session has nothing to gain from more. */
    static byte[] subscribe(List<String> filters) {
        var packet = new Packets().word(1);
        filters.forEach(filter -> packet.text(filter).body.write(0));
        return packet.as(0x82);
    }

    /** An id of 0 means QoS 0, and any other QoS 1. */
    static byte[] publish(String topic, byte[] payload, int id) {
        var packet = new Packets().text(topic);
        if (id != 0) {
            packet.word(id);
        }
        packet.body.writeBytes(payload);
        return packet.as(id == 0 ? 0x30 : 0x32);
    }

    /** Of what follows the first byte of a packet. */
    static int readLength(DataInputStream in) throws IOException {
        int length = 0;
        for (int shift = 0; shift < 28; shift += 7) {
            int digit = in.readUnsignedByte();
            length |= (digit & 0x7f) << shift;
            if (digit < 0x80) {
                return length;
            }
        }
        throw new IOException("it does not speak MQTT");
    }

    private Packets word(int value) {
        body.write(value >> 8);
        body.write(value);
        return this;
    }

    private Packets text(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        word(bytes.length).body.writeBytes(bytes);
        return this;
    }

    private byte[] as(int header) {
        var packet = new ByteArrayOutputStream(body.size() + 5);
        packet.write(header);
        int left = body.size();
        for (; left >= 0x80; left >>= 7) {
            packet.write(left | 0x80);
        }
        packet.write(left);
        packet.writeBytes(body.toByteArray());
        return packet.toByteArray();
    }
}
