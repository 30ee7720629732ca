package dev.tutti.mqtt;

import static java.util.Objects.requireNonNull;

import dev.tutti.protocol.transport.Connection;
import dev.tutti.protocol.transport.Message;
import dev.tutti.protocol.transport.OutboundSocket;
import dev.tutti.protocol.transport.Transport;
import java.io.IOException;
import java.net.Socket;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.eclipse.paho.mqttv5.common.MqttException;
import org.eclipse.paho.mqttv5.common.MqttMessage;
import org.eclipse.paho.mqttv5.common.MqttSubscription;
import org.eclipse.paho.mqttv5.common.packet.MqttDisconnect;
import org.eclipse.paho.mqttv5.common.packet.MqttPingResp;
import org.eclipse.paho.mqttv5.common.packet.MqttPubAck;
import org.eclipse.paho.mqttv5.common.packet.MqttPublish;
import org.eclipse.paho.mqttv5.common.packet.MqttSubscribe;
import org.eclipse.paho.mqttv5.common.packet.MqttUnsubscribe;
import org.eclipse.paho.mqttv5.common.packet.MqttWireMessage;

/** One connection: a thread that dials and then reads, and a thread that writes. Both end with the socket. */
final class Session implements Connection {
    private static final int QOS = 1;

    private final Transport.Dial dial;
    private final Transport.Listener listener;
    private final Socket socket = new OutboundSocket();
    private final Outbox outbox = new Outbox();
    private final CompletableFuture<Void> accepted = new CompletableFuture<>();
    private final Thread reader = daemon("tutti-mqtt-read", this::run);
    private volatile boolean closed;

    Session(Transport.Dial dial, Transport.Listener listener) {
        this.dial = dial;
        this.listener = listener;
    }

    /** Starts dialling. The result completes when the broker has accepted. */
    Future<Void> open() {
        reader.start();
        return accepted;
    }

    @Override
    public CompletableFuture<Void> publish(Message message) {
        var content = new MqttMessage(message.payload(), QOS, message.retained(), null);
        var packet = new MqttPublish(message.topic(), content, null);
        return outbox.add(message.retained() ? message.topic() : packet, packet, "publish to " + message.topic());
    }

    @Override
    public CompletableFuture<Void> subscribe(List<String> filters) {
        MqttSubscription[] subscriptions = new MqttSubscription[filters.size()];
        Arrays.setAll(subscriptions, i -> new MqttSubscription(filters.get(i), dial.acknowledges() ? QOS : 0));
        return request(new MqttSubscribe(subscriptions, null), "subscribe to ", filters);
    }

    @Override
    public CompletableFuture<Void> unsubscribe(List<String> filters) {
        return request(new MqttUnsubscribe(filters.toArray(new String[0]), null), "unsubscribe from ", filters);
    }

    private CompletableFuture<Void> request(MqttWireMessage packet, String verb, List<String> filters) {
        // MQTT forbids a packet with no filter.
        return filters.isEmpty()
                ? CompletableFuture.completedFuture(null)
                : outbox.add(packet, packet, verb + String.join(", ", filters));
    }

    /** Sends no DISCONNECT, so the broker publishes the will. */
    @Override
    public void close() {
        closed = true;
        end(new IOException("the connection is closed"));
        if (!reader.equals(Thread.currentThread())) {
            reader.interrupt();
        }
    }

    private void run() {
        try {
            Wire wire = Wire.over(socket, dial.broker(), dial.tls());
            Terms terms = Terms.negotiate(wire, dial.idPrefix(), dial.will());
            socket.setSoTimeout(terms.longestSilenceMillis());
            daemon("tutti-mqtt-write", () -> write(wire, terms)).start();
            accepted.complete(null);
            while (!closed) {
                handle(wire.read());
            }
        } catch (IOException | MqttException | RuntimeException | Error e) {
            IOException cause = end(Reasons.explain(e, accepted.isDone()));
            if (!accepted.completeExceptionally(cause) && !closed) {
                listener.lost(requireNonNull(cause.getMessage()));
            }
        }
    }

    private void handle(MqttWireMessage packet) throws IOException, MqttException {
        if (packet instanceof MqttPublish publish) {
            if (publish instanceof Publications.Oversized) {
                listener.oversized(publish.getTopicName());
            } else {
                listener.received(new Message(
                        publish.getTopicName(),
                        publish.getPayload(),
                        publish.getMessage().isRetained()));
            }
            if (publish.getQoS() > 0) {
                outbox.acknowledge(new MqttPubAck(0, publish.getMessageId(), null));
            }
        } else if (packet instanceof MqttDisconnect disconnect) {
            throw new IOException("the broker ended the connection: " + Reasons.of(disconnect.getReturnCode()));
        } else if (!(packet instanceof MqttPingResp)) {
            outbox.answer(packet.getMessageId(), packet.getReasonCodes());
        }
    }

    private void write(Wire wire, Terms terms) {
        try {
            while (true) {
                wire.write(outbox.take(terms), terms.maxPacket());
            }
        } catch (IOException | MqttException | InterruptedException | RuntimeException | Error e) {
            end(Reasons.explain(e, true));
        }
    }

    /** Returns the first cause: the failures that follow from it say less. */
    private IOException end(IOException cause) {
        IOException first = outbox.end(cause);
        try {
            socket.close();
        } catch (IOException e) {
            first.addSuppressed(e);
        }
        return first;
    }

    private static Thread daemon(String name, Runnable work) {
        var thread = new Thread(work, name);
        thread.setDaemon(true);
        return thread;
    }
}
