package dev.tutti.protocol.transport;

/**
 * An MQTT message.
 *
 * @param retained whether the broker is to keep it; on one that arrives, this says nothing
 */
@SuppressWarnings("ArrayRecordComponent") // Payloads are large, and never compared or changed.
public record Message(String topic, byte[] payload, boolean retained) {
    /** No payload is larger, packed or unpacked. The broker is told, so that it sends no larger one. */
    public static final int MAX_BYTES = 4 << 20;

    /** Takes a retained message off the broker. */
    public static Message clearing(String topic) {
        return new Message(topic, new byte[0], true);
    }
}
