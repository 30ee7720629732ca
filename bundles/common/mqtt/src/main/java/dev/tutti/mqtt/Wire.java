package dev.tutti.mqtt;

import dev.tutti.protocol.transport.Message;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.eclipse.paho.mqttv5.common.MqttException;
import org.eclipse.paho.mqttv5.common.packet.MqttDataTypes;
import org.eclipse.paho.mqttv5.common.packet.MqttWireMessage;

/** Packets on a TLS stream. One thread reads, and one writes. */
final class Wire {
    /** The largest payload, with room for its topic. */
    static final int MAX_PACKET = Message.MAX_BYTES + (64 << 10);

    private static final int DEFAULT_PORT = 8883;
    private static final int TLS_RECORD = 16 << 10;

    private final DataInputStream in;
    private final OutputStream out;

    private Wire(SSLSocket socket) throws IOException {
        in = new DataInputStream(socket.getInputStream());
        out = new BufferedOutputStream(socket.getOutputStream(), TLS_RECORD);
    }

    /** Closing the plain socket ends the wire at once, whereas closing TLS would wait for a blocked writer. */
    static Wire over(Socket socket, URI broker, SSLContext tls) throws IOException {
        int port = broker.getPort() < 0 ? DEFAULT_PORT : broker.getPort();
        socket.setTcpNoDelay(true);
        socket.connect(new InetSocketAddress(broker.getHost(), port));
        var secure = (SSLSocket) tls.getSocketFactory().createSocket(socket, broker.getHost(), port, true);
        SSLParameters parameters = secure.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        secure.setSSLParameters(parameters);
        secure.startHandshake();
        return new Wire(secure);
    }

    MqttWireMessage read() throws IOException, MqttException {
        return read(in);
    }

    static MqttWireMessage read(DataInputStream in) throws IOException, MqttException {
        byte type = in.readByte();
        int length = MqttDataTypes.readVariableByteInteger(in).getValue();
        if (length > MAX_PACKET) {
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
