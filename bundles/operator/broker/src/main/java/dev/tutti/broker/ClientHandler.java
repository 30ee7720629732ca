package dev.tutti.broker;

import dev.tutti.protocol.Topic;
import dev.tutti.protocol.transport.Message;
import io.netty.buffer.ByteBufUtil;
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
import io.netty.handler.codec.mqtt.MqttQoS;
import io.netty.handler.codec.mqtt.MqttReasonCodeAndPropertiesVariableHeader;
import io.netty.handler.codec.mqtt.MqttReasonCodes.Disconnect;
import io.netty.handler.codec.mqtt.MqttSubscribeMessage;
import io.netty.handler.codec.mqtt.MqttTopicSubscription;
import io.netty.handler.codec.mqtt.MqttUnsubscribeMessage;
import io.netty.handler.codec.mqtt.MqttVersion;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.ReferenceCountUtil;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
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

    private static final String ENDED = "its certificate has ended, or its time in the lobby";

    /** For a client that has to go, to take what was published to it before. */
    private static final Duration GRACE = Duration.ofSeconds(1);

    /** All that follows from a login. */
    private record Seat(Guest guest, Rules rules, Crowd.Share share) {
        String account() {
            return guest.account();
        }
    }

    private final Exchange exchange;
    private final Channel channel;
    private final Throttle throttle;

    /** Not the client's own choice, so that nobody can take over another's session. */
    private final String id = UUID.randomUUID().toString();

    private final Map<String, Queue> subscriptions = new HashMap<>();
    private @Nullable Seat seat;
    private @Nullable Message will;
    private boolean dismissed;
    private boolean ended;

    ClientHandler(Exchange exchange, MQTTProtocolManager protocol, Channel channel) {
        super(exchange.server(), protocol);
        this.exchange = exchange;
        this.channel = channel;
        throttle = new Throttle(channel);
    }

    @Override
    public void act(MqttMessage packet) {
        int bytes = packet.fixedHeader().remainingLength();
        throttle.arrived(bytes);
        exchange.thread().execute(() -> {
            take(packet);
            throttle.handled(bytes);
        });
    }

    private void take(MqttMessage packet) {
        try {
            if (ended) {
                return;
            } else if (throttle.isCloggedBy(1)) {
                dropAsTooSlow();
            } else if (dismissed) {
                seeOff(packet);
            } else if (seat != null) {
                handle(packet, seat);
            } else if (packet instanceof MqttConnectMessage connect) {
                logIn(connect);
            } else {
                disconnect(Disconnect.PROTOCOL_ERROR, "it did not log in");
            }
        } catch (Exception e) {
            disconnect(Disconnect.UNSPECIFIED_ERROR, e.toString());
        } finally {
            ReferenceCountUtil.release(packet);
        }
    }

    private void handle(MqttMessage packet, Seat client) throws Exception {
        switch (packet.fixedHeader().messageType()) {
            case PUBLISH -> publish((MqttPublishMessage) packet, client);
            case SUBSCRIBE -> subscribe((MqttSubscribeMessage) packet, client);
            case UNSUBSCRIBE -> {
                for (String filter : ((MqttUnsubscribeMessage) packet).payload().topics()) {
                    client.share().countSubscriptions(subscriptions.remove(filter) != null ? -1 : 0);
                }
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
        Guest guest;
        try {
            guest = Guest.of(chain(), exchange.admissions().fleet());
        } catch (GeneralSecurityException e) {
            refuse(MqttConnectReturnCode.CONNECTION_REFUSED_NOT_AUTHORIZED_5, e.toString());
            return;
        }
        var client = new Seat(guest, Rules.of(guest), exchange.crowd().shareOf(guest));
        Message left = connect.variableHeader().isWillFlag()
                ? new Message(
                        String.valueOf(connect.payload().willTopic()),
                        connect.payload().willMessageInBytes(),
                        connect.variableHeader().isWillRetain())
                : null;
        // A TLS session can be resumed after its certificate has ended.
        String objection = guest.isOverdue() ? ENDED : exchange.admissions().objectionTo(guest);
        String name = guest.identity().name();
        if (objection != null) {
            refuse(MqttConnectReturnCode.CONNECTION_REFUSED_NOT_AUTHORIZED_5, name + ": " + objection);
        } else if (left != null && !client.rules().mayLeave(left)) {
            refuse(
                    MqttConnectReturnCode.CONNECTION_REFUSED_NOT_AUTHORIZED_5,
                    name + ": its will is for " + left.topic());
        } else if (!client.share().add(this)) {
            refuse(
                    MqttConnectReturnCode.CONNECTION_REFUSED_QUOTA_EXCEEDED,
                    name + ": its organisation has too many connections");
        } else {
            seat = client;
            will = left;
            super.act(withoutWillOrSession(connect));
        }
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

    private void publish(MqttPublishMessage publish, Seat client) throws Exception {
        String topic = publish.variableHeader().topicName();
        MqttFixedHeader header = publish.fixedHeader();
        if (!client.rules().mayPublish(topic, header.isRetain())) {
            disconnect(Disconnect.NOT_AUTHORIZED, "it published to " + topic);
        } else if (publish.payload().readableBytes() > Message.MAX_BYTES) {
            disconnect(Disconnect.PACKET_TOO_LARGE, "it published too much to " + topic);
        } else if (Topic.isDirectory(topic)) {
            takeDirectory(publish);
        } else if (header.isRetain()
                && !exchange.retained()
                        .put(new Message(topic, ByteBufUtil.getBytes(publish.payload()), true), client.account())) {
            disconnect(
                    Disconnect.QUOTA_EXCEEDED,
                    "its organisation has used up its storage; see `tutti broker run --storage`");
        } else {
            exchange.relieve();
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

    /** It is in force before it is acknowledged. */
    private void takeDirectory(MqttPublishMessage publish) throws Exception {
        if (publish.fixedHeader().qosLevel() != MqttQoS.AT_LEAST_ONCE) {
            disconnect(Disconnect.QOS_NOT_SUPPORTED, "it published a directory with another QoS than 1");
            return;
        }
        exchange.takeDirectory(ByteBufUtil.getBytes(publish.payload()));
        channel.writeAndFlush(MqttMessageBuilders.pubAck()
                        .packetId(publish.variableHeader().packetId())
                        .build())
                .addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
    }

    private void subscribe(MqttSubscribeMessage subscribe, Seat client) {
        List<String> filters = subscribe.payload().topicSubscriptions().stream()
                .map(MqttTopicSubscription::topicFilter)
                .toList();
        if (!filters.stream().allMatch(client.rules()::maySubscribe)) {
            disconnect(Disconnect.NOT_AUTHORIZED, "it subscribed to " + filters);
            return;
        } else if (!client.share().hasRoomFor(filters.size())) {
            disconnect(Disconnect.QUOTA_EXCEEDED, "its organisation has too many subscriptions");
            return;
        }
        super.act(subscribe);
        for (String filter : filters) {
            String name = MQTTUtil.getCoreQueueFromMqttTopic(
                    filter, id, exchange.server().getConfiguration().getWildcardConfiguration());
            Queue queue = exchange.server().locateQueue(name);
            if (queue != null && subscriptions.put(filter, queue) == null) {
                client.share().countSubscriptions(1);
            }
            List<Replay.Kept> kept = exchange.keptFor(filter);
            if (throttle.isCloggedBy(kept.size())) {
                dropAsTooSlow();
                return;
            } else if (!kept.isEmpty()) {
                channel.writeAndFlush(new Replay(kept)).addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
            }
        }
    }

    /** Ends the connection if the client may not stay. It is heard no more, but gets what was waiting for it. */
    void review() {
        if (seat == null || ended || dismissed) {
            return;
        }
        String objection = exchange.admissions().objectionTo(seat.guest());
        if (objection != null) {
            dismissed = true;
            afterGrace(() -> exchange.thread().execute(() -> disconnect(Disconnect.NOT_AUTHORIZED, objection)));
        } else if (seat.guest().isOverdue()) {
            disconnect(Disconnect.MAXIMUM_CONNECT_TIME, ENDED);
        }
    }

    private void seeOff(MqttMessage packet) {
        if (packet.fixedHeader().messageType() == MqttMessageType.PUBACK) {
            super.act(packet);
            resumeDeliveries();
        }
    }

    /** The bytes that are waiting for it, or that it has not acknowledged. */
    long backlog() {
        return subscriptions.values().stream()
                .mapToLong(Queue::getPersistentSize)
                .sum();
    }

    void dropAsTooSlow() {
        disconnect(Disconnect.QUOTA_EXCEEDED, "too much is waiting for it");
        // Below TLS, which would spend seconds on a farewell while the memory stays in use.
        ChannelHandlerContext tls = channel.pipeline().context(SslHandler.class);
        if (tls != null) {
            tls.close().addListener(ChannelFutureListener.CLOSE);
        }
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
        if (!ended) {
            LOG.warn(
                    "Dropped {}: {}",
                    seat == null
                            ? channel.remoteAddress()
                            : seat.guest().identity().name(),
                    why);
            ended = true;
            channel.writeAndFlush(lastWord).addListener(ChannelFutureListener.CLOSE);
            // It may never read the last word.
            afterGrace(() -> channel.close().addListener(ChannelFutureListener.CLOSE));
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Neither action can fail.
    private void afterGrace(Runnable action) {
        channel.eventLoop().schedule(action, GRACE.toMillis(), TimeUnit.MILLISECONDS);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) throws Exception {
        super.channelInactive(context);
        exchange.thread().execute(this::leave);
    }

    private void leave() {
        // A packet that is still queued must not overwrite the will.
        ended = true;
        if (seat == null) {
            return;
        }
        seat.share().remove(this);
        seat.share().countSubscriptions(-subscriptions.size());
        try {
            // A revoked gateway's name may be its replacement's by now, whose presence the will would overwrite.
            if (will != null && exchange.admissions().objectionTo(seat.guest()) == null) {
                exchange.publishWill(will, seat.account());
            }
        } catch (Exception e) {
            LOG.warn("Could not publish a will", e);
        }
    }
}
