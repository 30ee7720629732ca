package dev.tutti.broker;

import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.mqtt.MqttDecoder;
import io.netty.handler.codec.mqtt.MqttEncoder;
import io.netty.handler.stream.ChunkedWriteHandler;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import org.apache.activemq.artemis.api.core.BaseInterceptor;
import org.apache.activemq.artemis.core.protocol.mqtt.MQTTProtocolManager;
import org.apache.activemq.artemis.core.protocol.mqtt.MQTTProtocolManagerFactory;
import org.apache.activemq.artemis.core.server.ActiveMQServer;
import org.apache.activemq.artemis.spi.core.protocol.ProtocolManager;

/** Artemis's MQTT, with a {@link ClientHandler} on each connection. */
final class FleetProtocol extends MQTTProtocolManagerFactory {
    private static final int LONGEST_KEEP_ALIVE_SECONDS = 300;

    private final Exchange exchange;

    FleetProtocol(Exchange exchange) {
        this.exchange = exchange;
    }

    @Override
    @SuppressWarnings("rawtypes") // The signature is Artemis's.
    public ProtocolManager<?, ?> createProtocolManager(
            ActiveMQServer server,
            Map<String, Object> parameters,
            List<BaseInterceptor> incoming,
            List<BaseInterceptor> outgoing)
            throws Exception {
        var mqtt = (MQTTProtocolManager) super.createProtocolManager(server, parameters, incoming, outgoing);
        // An alias would hide its topic from the rules.
        mqtt.setTopicAliasMaximum(0)
                .setMaximumPacketSize(Rules.MAX_PACKET)
                .setServerKeepAlive(LONGEST_KEEP_ALIVE_SECONDS);
        // A proxy, because the class has no constructor that a subclass could call.
        return (ProtocolManager<?, ?>) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {ProtocolManager.class}, (proxy, method, arguments) -> {
                    if (!method.getName().equals("addChannelHandlers")) {
                        return method.invoke(mqtt, arguments);
                    }
                    var pipeline = (ChannelPipeline) arguments[0];
                    return pipeline.addLast(
                            MqttEncoder.INSTANCE,
                            new MqttDecoder(Rules.MAX_PACKET),
                            new ChunkedWriteHandler(),
                            new ClientHandler(exchange, mqtt, pipeline.channel()));
                });
    }
}
