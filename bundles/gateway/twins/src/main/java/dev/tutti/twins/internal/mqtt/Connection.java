package dev.tutti.twins.internal.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.util.HexFormat;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/** One connection. Nobody who publishes waits for the broker. */
final class Connection implements Closeable {
    private static final int KEEP_ALIVE_SECONDS = 60;
    private static final int GREETING_MILLIS = 5_000;
    private static final int LOOK_EVERY_SECONDS = 2;
    private static final int MOST_UNSENT_BYTES = 4 << 20;

    private final Socket socket = new Socket(Proxy.NO_PROXY);
    private final BlockingQueue<byte[]> unsent = new LinkedBlockingQueue<>();
    private final AtomicInteger unsentBytes = new AtomicInteger();
    private final AtomicInteger ids = new AtomicInteger();

    /** Blocks until the connection is lost. It is given up once {@code current} no longer holds. */
    void run(Endpoint endpoint, BooleanSupplier current, Client.Listener listener) throws IOException {
        var address = new InetSocketAddress(endpoint.host(), endpoint.port());
        if (address.isUnresolved()) {
            throw new IOException("its name is unknown");
        } else if (endpoint.secret() != null && endpoint.password() == null) {
            throw new IOException("its password is missing; give it with `tutti secret set " + endpoint.secret() + "`");
        } else if (endpoint.password() != null && !address.getAddress().isLoopbackAddress()) {
            throw new IOException("the password would cross a network in the clear; use a loopback address");
        }
        socket.connect(address, GREETING_MILLIS);
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(GREETING_MILLIS);
        var in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        String name =
                "tutti" + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
        socket.getOutputStream().write(Packets.connect(name, endpoint, KEEP_ALIVE_SECONDS));
        checkAccepted(in);
        socket.setSoTimeout(KEEP_ALIVE_SECONDS * 1000);
        send(Packets.subscribe(listener.filters()));
        Client.daemon("tutti-twins-out", () -> write(current));
        while (!socket.isClosed()) {
            read(in, listener);
        }
    }

    private static void checkAccepted(DataInputStream in) throws IOException {
        int connack = in.readInt();
        if (connack >>> 16 != (Packets.CONNACK << 12 | 2)) {
            throw new IOException("it does not speak MQTT");
        }
        int code = connack & 0xff;
        if (code != 0) {
            throw new IOException(
                    code == 4 || code == 5
                            ? "it refuses the login; see twins.user and twins.password_secret in agent.yaml"
                            : "it refuses the connection, with code " + code);
        }
    }

    private static void read(DataInputStream in, Client.Listener listener) throws IOException {
        int header = in.readUnsignedByte();
        int length = Packets.readLength(in);
        if (header >> 4 == Packets.PUBLISH) {
            byte[] topic = in.readNBytes(in.readUnsignedShort());
            int size = length - 2 - topic.length;
            if (size < 0 || (header & 0x06) != 0) {
                throw new IOException("it has sent a malformed message");
            } else if (size > Client.LARGEST_PAYLOAD) {
                listener.oversized(new String(topic, UTF_8));
                in.skipNBytes(size);
            } else {
                byte[] payload = new byte[size];
                in.readFully(payload);
                listener.received(new String(topic, UTF_8), payload, (header & Packets.RETAIN) != 0);
            }
        } else if (header >> 4 == Packets.SUBACK) {
            in.readUnsignedShort();
            for (int answer = 2; answer < length; answer++) {
                if (in.readUnsignedByte() != 0) {
                    throw new IOException("it refuses a subscription; let the agent read and write $hw/events/#");
                }
            }
            listener.connected();
        } else {
            in.skipNBytes(length);
        }
    }

    /** Past the cap, the message is dropped. */
    void publish(String topic, byte[] payload, boolean assured) {
        if (unsentBytes.get() < MOST_UNSENT_BYTES) {
            send(Packets.publish(topic, payload, assured ? 1 + Math.floorMod(ids.getAndIncrement(), 0xffff) : 0));
        }
    }

    /** Ends the connection, after all that has been published. */
    void finish() {
        send(Packets.DISCONNECT);
    }

    private void send(byte[] packet) {
        unsentBytes.addAndGet(packet.length);
        unsent.add(packet);
    }

    @SuppressWarnings("ReferenceEquality") // The constant marks the end.
    private void write(BooleanSupplier current) {
        try (socket) {
            var out = new BufferedOutputStream(socket.getOutputStream());
            long looked = System.nanoTime();
            for (int looks = 0; !socket.isClosed(); ) {
                byte[] packet = unsent.poll(LOOK_EVERY_SECONDS, TimeUnit.SECONDS);
                if (packet != null) {
                    unsentBytes.addAndGet(-packet.length);
                    out.write(packet);
                }
                if (System.nanoTime() - looked >= TimeUnit.SECONDS.toNanos(LOOK_EVERY_SECONDS)) {
                    looked = System.nanoTime();
                    if (!current.getAsBoolean()) {
                        finish();
                    } else if (++looks % (KEEP_ALIVE_SECONDS / LOOK_EVERY_SECONDS / 5) == 0) {
                        out.write(Packets.PING);
                    }
                }
                if (packet == Packets.DISCONNECT) {
                    out.flush();
                    // Closing with unread input would reset the connection, and might lose the last messages.
                    Thread.sleep(TimeUnit.SECONDS.toMillis(1));
                    return;
                } else if (unsent.isEmpty()) {
                    out.flush();
                }
            }
        } catch (IOException | InterruptedException lost) {
            // The socket is closed, which the reader reports.
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
