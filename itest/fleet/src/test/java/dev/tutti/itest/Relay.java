package dev.tutti.itest;

import dev.tutti.identity.Fleet;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/** Stands between one agent and the broker, on loopback. It counts what passes, and can cut the link. */
final class Relay implements AutoCloseable {
    final AtomicLong toAgent = new AtomicLong();
    final AtomicLong fromAgent = new AtomicLong();

    /** The link is cut once, when so much has gone to the agent. */
    final AtomicLong cutAt = new AtomicLong(Long.MAX_VALUE);

    /** The same, for what has come from it. */
    final AtomicLong cutReturnAt = new AtomicLong(Long.MAX_VALUE);

    /** While it is set, no new link is made. */
    final AtomicBoolean barred = new AtomicBoolean();

    private final ServerSocket server = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
    private final int brokerPort;

    Relay(LocalFleet fleet, String agent) throws IOException {
        Path folder = fleet.folderOf(agent);
        Fleet direct = Fleet.readFrom(folder);
        brokerPort = URI.create(direct.brokers().get(0)).getPort();
        background(this::accept);
        fleet.dev("stop", agent);
        new Fleet(List.of("mqtts://127.0.0.1:" + port()), direct.brokerRoot(), direct.organisations()).writeTo(folder);
        fleet.dev("start", agent);
    }

    int port() {
        return server.getLocalPort();
    }

    private void accept() throws IOException {
        while (!server.isClosed()) {
            Socket agent = server.accept();
            if (barred.get()) {
                agent.close();
                continue;
            }
            var broker = new Socket(InetAddress.getLoopbackAddress(), brokerPort);
            background(() -> pass(agent, broker, fromAgent, cutReturnAt));
            background(() -> pass(broker, agent, toAgent, cutAt));
        }
    }

    private void pass(Socket from, Socket to, AtomicLong count, AtomicLong cut) throws IOException {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            byte[] buffer = new byte[16 << 10];
            for (int size = from.getInputStream().read(buffer);
                    size > 0;
                    size = from.getInputStream().read(buffer)) {
                to.getOutputStream().write(buffer, 0, size);
                count.addAndGet(size);
                long limit = cut.get();
                if (count.get() >= limit && cut.compareAndSet(limit, Long.MAX_VALUE)) {
                    return;
                }
            }
        }
    }

    private interface Work {
        void run() throws IOException;
    }

    private static void background(Work work) {
        var thread = new Thread(() -> {
            try {
                work.run();
            } catch (IOException closed) {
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
