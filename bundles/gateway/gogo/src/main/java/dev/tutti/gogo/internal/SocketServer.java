package dev.tutti.gogo.internal;

import dev.tutti.terminal.wire.Answer;
import dev.tutti.terminal.wire.Call;
import dev.tutti.terminal.wire.ShellSocket;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import jdk.net.ExtendedSocketOptions;

/** Takes calls on the gateway itself. */
final class SocketServer {
    private static final int MOST_AT_ONCE = 16;
    private static final long PAUSE_NANOS = 1_000_000_000;

    interface Handler {
        Answer answer(String user, Call call) throws IOException, InterruptedException;
    }

    private final ShellSocket socket;
    private final ServerSocketChannel listener;
    private final Handler handler;
    private final Thread acceptor = Threads.daemon("socket", this::accept);
    private final List<Thread> callers = new ArrayList<>();

    private SocketServer(ShellSocket socket, ServerSocketChannel listener, Handler handler) {
        this.socket = socket;
        this.listener = listener;
        this.handler = handler;
    }

    static SocketServer open(ShellSocket socket, Handler handler) throws IOException {
        // The folder keeps others out from the start, before the socket can be given its own mode.
        Files.setPosixFilePermissions(
                Files.createDirectories(socket.folder()), PosixFilePermissions.fromString("rwx------"));
        Files.deleteIfExists(socket.file());
        ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        try {
            socket.reach(listener::bind);
            Files.setPosixFilePermissions(socket.file(), PosixFilePermissions.fromString("rw-------"));
        } catch (IOException e) {
            listener.close();
            throw e;
        }
        var server = new SocketServer(socket, listener, handler);
        server.acceptor.start();
        return server;
    }

    private void accept() {
        while (listener.isOpen()) {
            try {
                SocketChannel channel = listener.accept();
                callers.removeIf(caller -> !caller.isAlive());
                if (callers.size() < MOST_AT_ONCE) {
                    Thread caller = Threads.daemon("caller", () -> serve(channel));
                    callers.add(caller);
                    caller.start();
                } else {
                    channel.close();
                }
            } catch (IOException e) {
                // Closed, or out of descriptors for now.
                LockSupport.parkNanos(PAUSE_NANOS);
            }
        }
    }

    private void serve(SocketChannel channel) {
        try (channel) {
            Answer answer;
            try {
                String user = channel.getOption(ExtendedSocketOptions.SO_PEERCRED)
                        .user()
                        .getName();
                answer = handler.answer(user, ShellSocket.receive(channel, Call.class));
            } catch (IOException e) {
                answer = Answer.failed(String.valueOf(e.getMessage()));
            }
            ShellSocket.send(channel, answer);
        } catch (IOException | InterruptedException e) {
            // The caller has gone, or the agent is stopping: there is nobody to tell.
        }
    }

    void close() throws IOException, InterruptedException {
        listener.close();
        Files.deleteIfExists(socket.file());
        Threads.end(List.of(acceptor));
        Threads.end(callers);
    }
}
