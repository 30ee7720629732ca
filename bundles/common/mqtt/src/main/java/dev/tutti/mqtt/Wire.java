package dev.tutti.mqtt;

import static java.util.Objects.requireNonNull;

import dev.tutti.protocol.transport.Message;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.eclipse.paho.mqttv5.common.MqttException;
import org.eclipse.paho.mqttv5.common.packet.MqttDataTypes;
import org.eclipse.paho.mqttv5.common.packet.MqttWireMessage;

/** Packets on a TLS stream, or on a WebSocket over one. One thread reads, and one writes. */
final class Wire {
    /** The largest payload, with room for its topic. */
    static final int MAX_PACKET = Message.MAX_BYTES + (64 << 10);

    /** The schemes of a broker's URL, with their usual ports. */
    static final Map<String, Integer> PORTS = Map.of("mqtts", 8883, "wss", 443);

    private static final int TLS_RECORD = 16 << 10;

    private final DataInputStream in;
    private final OutputStream out;

    private Wire(InputStream in, OutputStream out) {
        this.in = new DataInputStream(in);
        this.out = new BufferedOutputStream(out, TLS_RECORD);
    }

    /** Closing the plain socket ends the wire at once, whereas closing TLS would wait for a blocked writer. */
    static Wire over(Socket socket, URI broker, SSLContext tls) throws IOException {
        int port = broker.getPort() < 0 ? requireNonNull(PORTS.get(broker.getScheme())) : broker.getPort();
        socket.setTcpNoDelay(true);
        socket.connect(InetSocketAddress.createUnresolved(broker.getHost(), port));
        var secure = (SSLSocket) tls.getSocketFactory().createSocket(socket, broker.getHost(), port, true);
        SSLParameters parameters = secure.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        secure.setSSLParameters(parameters);
        secure.startHandshake();
        if (broker.getScheme().equals("wss")) {
            WebSocket frames = WebSocket.open(secure, broker);
            return new Wire(frames.input(), frames.output());
        }
        return new Wire(secure.getInputStream(), secure.getOutputStream());
    }

    MqttWireMessage read() throws IOException, MqttException {
        return read(in);
    }

    static MqttWireMessage read(DataInputStream in) throws IOException, MqttException {
        byte type = in.readByte();
        int length = MqttDataTypes.readVariableByteInteger(in).getValue();
        if ((type & 0xff) >> 4 == MqttWireMessage.MESSAGE_TYPE_PUBLISH) {
            return Publications.read(in, type, length);
        } else if (length > MAX_PACKET) {
            throw new IOException("the broker sent a packet of " + length + " bytes, which is too large");
        }
        byte[] prefix = MqttDataTypes.encodeVariableByteInteger(length);
        ByteBuffer packet =
                ByteBuffer.allocate(1 + prefix.length + length).put(type).put(prefix);
        in.readFully(packet.array(), packet.position(), length);
        return MqttWireMessage.createWireMessage(packet.array());
    }

    /** Sends the packets together, provided that none is larger than the limit. */
    void write(List<MqttWireMessage> packets, long limit) throws IOException, MqttException {
        for (MqttWireMessage packet : packets) {
            byte[] header = packet.getHeader();
            byte[] payload = packet.getPayload();
            if (header.length + payload.length > limit) {
                throw new IOException(
                        "a message of " + payload.length + " bytes is too large: the limit is " + limit + " bytes");
            }
            out.write(header);
            out.write(payload);
        }
        out.flush();
    }
}
