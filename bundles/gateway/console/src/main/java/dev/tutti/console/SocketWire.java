package dev.tutti.console;

import dev.tutti.terminal.Wire;
import dev.tutti.terminal.wire.Answer;
import dev.tutti.terminal.wire.Call;
import dev.tutti.terminal.wire.ShellSocket;
import java.io.IOException;
import java.net.ConnectException;
import java.net.StandardProtocolFamily;
import java.nio.channels.SocketChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;

/** The way to an agent on this machine. It needs no broker. */
record SocketWire(ShellSocket socket) implements Wire {
    @Override
    public Answer exchange(Call call) throws IOException {
        try (SocketChannel channel = SocketChannel.open(StandardProtocolFamily.UNIX)) {
            socket.reach(address -> {
                if (Files.notExists(socket.file())) {
                    throw new NoSuchFileException(socket.file().toString());
                }
                channel.connect(address);
            });
            ShellSocket.send(channel, call);
            return ShellSocket.receive(channel, Answer.class);
        } catch (AccessDeniedException e) {
            throw new IOException("only the user who runs the agent in " + socket.agent() + " may open its shell", e);
        } catch (NoSuchFileException | ConnectException e) {
            throw new IOException("no agent is running in " + socket.agent(), e);
        } catch (IOException e) {
            throw new IOException("the agent in " + socket.agent() + " has not answered: " + e.getMessage(), e);
        }
    }
}
