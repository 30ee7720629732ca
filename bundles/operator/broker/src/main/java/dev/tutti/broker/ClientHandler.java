package dev.tutti.broker;

import dev.tutti.protocol.transport.Message;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.mqtt.MqttConnectMessage;
import io.netty.handler.codec.mqtt.MqttConnectReturnCode;
import io.netty.handler.codec.mqtt.MqttFixedHeader;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageBuilders;
import io.netty.handler.codec.mqtt.MqttMessageType;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import io.netty.handler.codec.mqtt.MqttPublishVariableHeader;
import io.netty.handler.codec.mqtt.MqttQoS;
import io.netty.handler.codec.mqtt.MqttReasonCodeAndPropertiesVariableHeader;
import io.netty.handler.codec.mqtt.MqttReasonCodes.Disconnect;
import io.netty.handler.codec.mqtt.MqttSubscribeMessage;
import io.netty.handler.codec.mqtt.MqttTopicSubscription;
import io.netty.handler.codec.mqtt.MqttUnsubscribeMessage;
import io.netty.handler.codec.mqtt.MqttVersion;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.apache.activemq.artemis.core.protocol.mqtt.MQTTProtocolHandler;
import org.apache.activemq.artemis.core.protocol.mqtt.MQTTProtocolManager;
import org.apache.activemq.artemis.core.protocol.mqtt.MQTTUtil;
import org.apache.activemq.artemis.core.server.Queue;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sees each of a client's packets before Artemis does. It applies the {@link Rules}, and takes over retained messages
 * and wills: Artemis deletes a retained message before it stores the next, and hides both from a new subscriber meanwhile.
 */
final class ClientHandler extends MQTTProtocolHandler {
    private static final Logger LOG = LoggerFactory.getLogger(ClientHandler.class);

    private final Exchange exchange;
    private final Channel channel;

    /** Not the client's own choice, so that nobody can take over another's session. */
    private final String id = UUID.randomUUID().toString();

    private final Map<String, Queue> subscriptions = new HashMap<>();
    private @Nullable Rules rules;
    private @Nullable Message will;
    private boolean ended;

    ClientHandler(Exchange exchange, MQTTProtocolManager protocol, Channel channel) {
        super(exchange.server(), protocol);
        this.exchange = exchange;
        this.channel = channel;
    }

    @Override
    public void act(MqttMessage packet) {
        exchange.thread().execute(() -> take(packet));
    }

    private void take(MqttMessage packet) {
        try {
            if (ended) {
                return;
            } else if (rules != null) {
                handle(packet, rules);
            } else if (packet instanceof MqttConnectMessage connect) {
                logIn(connect);
            } else {
                disconnect(Disconnect.PROTOCOL_ERROR, "it did not log in");
            }
        } catch (IOException | RuntimeException e) {
            disconnect(Disconnect.UNSPECIFIED_ERROR, e.toString());
        } finally {
            ReferenceCountUtil.release(packet);
        }
    }

    private void handle(MqttMessage packet, Rules client) throws IOException {
        switch (packet.fixedHeader().messageType()) {
            case PUBLISH -> publish((MqttPublishMessage) packet, client);
            case SUBSCRIBE -> subscribe((MqttSubscribeMessage) packet, client);
            case UNSUBSCRIBE -> {
                ((MqttUnsubscribeMessage) packet).payload().topics().forEach(subscriptions::remove);
                super.act(packet);
            }
            case PUBACK, PUBREC, PUBREL, PUBCOMP -> {
                super.act(packet);
                resumeDeliveries();
            }
            case DISCONNECT -> {
                if (((MqttReasonCodeAndPropertiesVariableHeader) packet.variableHeader()).reasonCode() == 0) {
                    will = null;
                }
                ended = true;
                channel.close().addListener(ChannelFutureListener.CLOSE);
            }
            default ->
                disconnect(
                        Disconnect.PROTOCOL_ERROR,
                        "it sent " + packet.fixedHeader().messageType());
        }
    }

    private void logIn(MqttConnectMessage connect) throws SSLPeerUnverifiedException {
        if (connect.variableHeader().version() != MqttVersion.MQTT_5.protocolLevel()) {
            refuse(MqttConnectReturnCode.CONNECTION_REFUSED_UNACCEPTABLE_PROTOCOL_VERSION, "it does not speak MQTT 5");
            return;
        }
        Rules client;
        try {
            client = new Rules(exchange.fleet().identify(chain()).instance().address());
        } catch (GeneralSecurityException e) {
            refuse(MqttConnectReturnCode.CONNECTION_REFUSED_NOT_AUTHORIZED_5, e.toString());
            return;
        }
        if (connect.variableHeader().isWillFlag()) {
            String topic = connect.payload().willTopic();
            if (topic == null || !client.mayPublish(topic)) {
                refuse(MqttConnectReturnCode.CONNECTION_REFUSED_NOT_AUTHORIZED_5, "its will is for " + topic);
                return;
            }
            will = new Message(
                    topic,
                    connect.payload().willMessageInBytes(),
                    connect.variableHeader().isWillRetain());
        }
        rules = client;
        super.act(withoutWillOrSession(connect));
    }

    private List<X509Certificate> chain() throws SSLPeerUnverifiedException {
        return Arrays.stream(channel.pipeline()
                        .get(SslHandler.class)
                        .engine()
                        .getSession()
                        .getPeerCertificates())
                .map(X509Certificate.class::cast)
                .toList();
    }

    private MqttConnectMessage withoutWillOrSession(MqttConnectMessage connect) {
        var limits = new MqttProperties();
        Stream.of(MqttPropertyType.RECEIVE_MAXIMUM, MqttPropertyType.MAXIMUM_PACKET_SIZE)
                .flatMap(limit -> connect.variableHeader().properties().getProperties(limit.value()).stream())
                .forEach(limits::add);
        return MqttMessageBuilders.connect()
                .protocolVersion(MqttVersion.MQTT_5)
                .clientId(id)
                .cleanSession(true)
                .keepAlive(connect.variableHeader().keepAliveTimeSeconds())
                .properties(limits)
                .build();
    }

    private void publish(MqttPublishMessage publish, Rules client) throws IOException {
        String topic = publish.variableHeader().topicName();
        MqttFixedHeader header = publish.fixedHeader();
        if (!client.mayPublish(topic)) {
            disconnect(Disconnect.NOT_AUTHORIZED, "it published to " + topic);
        } else if (publish.payload().readableBytes() > Message.MAX_BYTES) {
            disconnect(Disconnect.PACKET_TOO_LARGE, "it published too much to " + topic);
        } else {
            if (header.isRetain()) {
                exchange.retained().put(new Message(topic, ByteBufUtil.getBytes(publish.payload()), true));
            }
            super.act(new MqttPublishMessage(
                    new MqttFixedHeader(
                            MqttMessageType.PUBLISH,
                            header.isDup(),
                            header.qosLevel(),
                            false,
                            header.remainingLength()),
                    publish.variableHeader(),
                    publish.payload().retain()));
        }
    }

    private void subscribe(MqttSubscribeMessage subscribe, Rules client) throws IOException {
        List<String> filters = subscribe.payload().topicSubscriptions().stream()
                .map(MqttTopicSubscription::topicFilter)
                .toList();
        if (!filters.stream().allMatch(client::maySubscribe)) {
            disconnect(Disconnect.NOT_AUTHORIZED, "it subscribed to " + filters);
            return;
        }
        super.act(subscribe);
        for (String filter : filters) {
            String name = MQTTUtil.getCoreQueueFromMqttTopic(
                    filter, id, exchange.server().getConfiguration().getWildcardConfiguration());
            Optional.ofNullable(exchange.server().locateQueue(name))
                    .ifPresent(queue -> subscriptions.put(filter, queue));
            exchange.retained().matching(filter).forEach(this::sendRetained);
        }
        channel.flush();
    }

    /** Goes straight onto the socket, ahead of all that is published later. With no session to resume, QoS 0 is as safe. */
    private void sendRetained(Message message) {
        var packet = new MqttPublishMessage(
                new MqttFixedHeader(MqttMessageType.PUBLISH, false, MqttQoS.AT_MOST_ONCE, true, 0),
                new MqttPublishVariableHeader(message.topic(), 0),
                Unpooled.wrappedBuffer(message.payload()));
        channel.write(packet).addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
    }

    /** A client's subscriptions share one window, but Artemis wakes only the one whose message was acknowledged. */
    private void resumeDeliveries() {
        for (Queue queue : subscriptions.values()) {
            if (queue.getPendingMessageCount() > 0) {
                queue.deliverAsync();
            }
        }
    }

    private void refuse(MqttConnectReturnCode code, String why) {
        end(MqttMessageBuilders.connAck().returnCode(code).build(), why);
    }

    private void disconnect(Disconnect code, String why) {
        end(MqttMessageBuilders.disconnect().reasonCode(code.byteValue()).build(), why);
    }

    private void end(MqttMessage lastWord, String why) {
        LOG.warn("Dropped {}: {}", rules == null ? channel.remoteAddress() : rules.client(), why);
        ended = true;
        channel.writeAndFlush(lastWord).addListener(ChannelFutureListener.CLOSE);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) throws Exception {
        super.channelInactive(context);
        exchange.thread().execute(this::publishWill);
    }

    private void publishWill() {
        // A packet that is still queued must not overwrite the will.
        ended = true;
        try {
            if (will != null) {
                exchange.publishWill(will);
            }
        } catch (Exception e) {
            LOG.warn("Could not publish a will", e);
        }
    }
}
