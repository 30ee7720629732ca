package dev.tutti.broker;

import static java.util.Objects.requireNonNull;

import dev.tutti.protocol.transport.Message;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.mqtt.MqttFixedHeader;
import io.netty.handler.codec.mqtt.MqttMessageType;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import io.netty.handler.codec.mqtt.MqttPublishVariableHeader;
import io.netty.handler.codec.mqtt.MqttQoS;
import io.netty.handler.stream.ChunkedInput;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The retained messages for a new subscription. Each is read once the socket has room for it, and all go ahead of what
 * is published later. With no session to resume, QoS 0 is as safe as any.
 */
final class Replay implements ChunkedInput<MqttPublishMessage> {
    /** A message that may have been cleared by the time its turn comes. */
    interface Kept {
        Optional<Message> read() throws IOException;
    }

    private final Iterator<Kept> rest;
    private @Nullable Message next;

    Replay(List<Kept> messages) {
        rest = messages.iterator();
    }

    @Override
    public boolean isEndOfInput() throws IOException {
        while (next == null && rest.hasNext()) {
            next = rest.next().read().orElse(null);
        }
        return next == null;
    }

    @Override
    public @Nullable MqttPublishMessage readChunk(ByteBufAllocator unused) throws IOException {
        if (isEndOfInput()) {
            return null;
        }
        Message message = requireNonNull(next);
        next = null;
        return new MqttPublishMessage(
                new MqttFixedHeader(MqttMessageType.PUBLISH, false, MqttQoS.AT_MOST_ONCE, true, 0),
                new MqttPublishVariableHeader(message.topic(), 0),
                Unpooled.wrappedBuffer(message.payload()));
    }

    @Override
    @Deprecated
    @SuppressWarnings("InlineMeSuggester") // Only Netty could call it.
    public @Nullable MqttPublishMessage readChunk(ChannelHandlerContext context) throws IOException {
        return readChunk(context.alloc());
    }

    @Override
    public long length() {
        return -1;
    }

    @Override
    public long progress() {
        return 0;
    }

    @Override
    public void close() {}
}
