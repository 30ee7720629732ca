package dev.tutti.itest;

import dev.tutti.identity.Fleet;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Stands between one client and the broker, on loopback. It counts what passes, and can delay or cut the link. */
final class Relay implements AutoCloseable {
    final AtomicLong toAgent = new AtomicLong();
    final AtomicLong fromAgent = new AtomicLong();

    /** The link is cut once, when so much has gone to the agent. */
    final AtomicLong cutAt = new AtomicLong(Long.MAX_VALUE);

    /** The same, for what has come from it. */
    final AtomicLong cutReturnAt = new AtomicLong(Long.MAX_VALUE);

    /** While it is set, no new link is made. */
    final AtomicBoolean barred = new AtomicBoolean();

    /** What each round trip takes longer, also that of TCP's handshake. */
    final AtomicInteger roundTripMillis = new AtomicInteger();

    /** Bytes on their way, until a time in nanoseconds. None stand for the end. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Piece(byte[] bytes, long due) {}

    private final ServerSocket server = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
    private int brokerPort;

    Relay(LocalFleet fleet, String agent) throws IOException {
        Path folder = fleet.folderOf(agent);
        fleet.dev("stop", agent);
        divert(folder);
        fleet.dev("start", agent);
    }

    /** For whoever next dials with the fleet file in this folder. */
    Relay(Path folder) throws IOException {
        divert(folder);
    }

    /** For whoever is told its {@link #port}. */
    Relay(int brokerPort) throws IOException {
        this.brokerPort = brokerPort;
        background(this::accept);
    }

    private void divert(Path folder) throws IOException {
        Fleet direct = Fleet.readFrom(folder);
        brokerPort = URI.create(direct.brokers().get(0)).getPort();
        background(this::accept);
        new Fleet(List.of("mqtts://127.0.0.1:" + port()), direct.brokerRoot(), direct.organisations()).writeTo(folder);
    }

    void countAfresh() {
        toAgent.set(0);
        fromAgent.set(0);
    }

    int port() {
        return server.getLocalPort();
    }

    private void accept() throws IOException, InterruptedException {
        while (!server.isClosed()) {
            Socket agent = server.accept();
            if (barred.get()) {
                agent.close();
                continue;
            }
            Thread.sleep(roundTripMillis.get());
            var broker = new Socket(InetAddress.getLoopbackAddress(), brokerPort);
            background(() -> pass(agent, broker, fromAgent, cutReturnAt));
            background(() -> pass(broker, agent, toAgent, cutAt));
        }
    }

    private void pass(Socket from, Socket to, AtomicLong count, AtomicLong cut)
            throws IOException, InterruptedException {
        BlockingQueue<Piece> underWay = new ArrayBlockingQueue<>(64);
        background(() -> gather(from, underWay));
        try (from;
                to) {
            to.setTcpNoDelay(true);
            while (true) {
                Piece piece = underWay.take();
                TimeUnit.NANOSECONDS.sleep(piece.due() - System.nanoTime());
                to.getOutputStream().write(piece.bytes());
                count.addAndGet(piece.bytes().length);
                long limit = cut.get();
                if (piece.bytes().length == 0 || (count.get() >= limit && cut.compareAndSet(limit, Long.MAX_VALUE))) {
                    return;
                }
            }
        }
    }

    private void gather(Socket from, BlockingQueue<Piece> underWay) throws IOException, InterruptedException {
        byte[] buffer = new byte[16 << 10];
        try {
            for (int size = from.getInputStream().read(buffer);
                    size > 0;
                    size = from.getInputStream().read(buffer)) {
                underWay.put(
                        new Piece(Arrays.copyOf(buffer, size), System.nanoTime() + roundTripMillis.get() * 500_000L));
            }
        } finally {
            underWay.put(new Piece(new byte[0], System.nanoTime()));
        }
    }

    private interface Work {
        void run() throws IOException, InterruptedException;
    }

    private static void background(Work work) {
        var thread = new Thread(() -> {
            try {
                work.run();
            } catch (IOException | InterruptedException closed) {
                Thread.currentThread().interrupt();
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
