package dev.tutti.mqtt;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tutti.protocol.transport.HttpHead;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.net.Socket;
import java.net.URI;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.eclipse.paho.mqttv5.client.websocket.WebSocketFrame;

/**
 * A stream of bytes in binary WebSocket frames (RFC 6455). Paho writes the frames. Its reader is not used, because it
 * fails on pings and on continuations, and allocates whatever length it is told.
 */
final class WebSocket {
    private static final String ACCEPT_SALT = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
    private static final int SWITCHING_PROTOCOLS = 101;
    private static final byte CONTINUATION = 0;
    private static final byte BINARY = 2;
    private static final byte CLOSE = 8;
    private static final byte PING = 9;
    private static final byte PONG = 10;
    private static final int LONGEST_SHORT = 125;

    /** With its header, a frame fills one TLS record. */
    private static final int LONGEST_SENT = (16 << 10) - 8;

    private final DataInputStream in;
    private final OutputStream out;
    private long unread;

    WebSocket(InputStream in, OutputStream out) {
        this.in = new DataInputStream(in);
        this.out = out;
    }

    static WebSocket open(Socket socket, URI broker) throws IOException {
        byte[] nonce = new byte[16];
        new SecureRandom().nextBytes(nonce);
        String key = Base64.getEncoder().encodeToString(nonce);
        String path = broker.getRawPath().isEmpty() ? "/" : broker.getRawPath();
        HttpHead answer = HttpHead.exchange(
                socket,
                List.of(
                        "GET " + path + (broker.getRawQuery() == null ? "" : "?" + broker.getRawQuery()) + " HTTP/1.1",
                        "Host: " + broker.getHost() + (broker.getPort() < 0 ? "" : ":" + broker.getPort()),
                        "Upgrade: websocket",
                        "Connection: Upgrade",
                        "Sec-WebSocket-Key: " + key,
                        "Sec-WebSocket-Protocol: mqtt",
                        "Sec-WebSocket-Version: 13"));
        if (answer.status() != SWITCHING_PROTOCOLS
                || !acceptanceOf(key).equals(answer.headers().get("sec-websocket-accept"))) {
            throw new ProtocolException("there is no MQTT over WebSocket at this URL (HTTP " + answer.status() + ")");
        }
        return new WebSocket(socket.getInputStream(), socket.getOutputStream());
    }

    private static String acceptanceOf(String key) {
        try {
            return Base64.getEncoder()
                    .encodeToString(MessageDigest.getInstance("SHA-1").digest((key + ACCEPT_SALT).getBytes(US_ASCII)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    InputStream input() {
        return new InputStream() {
            @Override
            public int read() throws IOException {
                awaitData();
                unread--;
                return in.readUnsignedByte();
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                if (length == 0) {
                    return 0;
                }
                awaitData();
                int count = in.read(bytes, offset, (int) Math.min(length, unread));
                unread -= Math.max(0, count);
                return count;
            }
        };
    }

    OutputStream output() {
        return new OutputStream() {
            @Override
            public void write(int one) throws IOException {
                send(BINARY, new byte[] {(byte) one});
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                for (int from = offset, end = offset + length; from < end; from += LONGEST_SENT) {
                    send(BINARY, Arrays.copyOfRange(bytes, from, Math.min(end, from + LONGEST_SENT)));
                }
            }
        };
    }

    private void awaitData() throws IOException {
        while (unread == 0) {
            int kind = in.readUnsignedByte() & 0x7f;
            // A server masks nothing, so the mask bit shows as a negative length.
            int brief = in.readByte();
            long length = brief <= LONGEST_SHORT
                    ? brief
                    : brief == LONGEST_SHORT + 1 ? in.readUnsignedShort() : in.readLong();
            if (kind == CLOSE) {
                throw new EOFException();
            } else if (length >= 0 && (kind == BINARY || kind == CONTINUATION)) {
                unread = length;
            } else if (length < 0 || length > LONGEST_SHORT || (kind != PING && kind != PONG)) {
                throw new ProtocolException("the broker sent a WebSocket frame that MQTT does not allow");
            } else if (kind == PING) {
                send(PONG, in.readNBytes((int) length));
            } else {
                in.skipNBytes(length);
            }
        }
    }

    /** The reading thread sends too, when it answers a ping. */
    private synchronized void send(byte kind, byte[] payload) throws IOException {
        out.write(new WebSocketFrame(kind, true, payload).encodeFrame());
    }
}
