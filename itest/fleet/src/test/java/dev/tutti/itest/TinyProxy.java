package dev.tutti.itest;

import static java.util.stream.Collectors.joining;

import dev.tutti.broker.LoopbackPort;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Debian's tinyproxy on loopback. It wants a password, and opens tunnels to some ports only. */
final class TinyProxy implements AutoCloseable {
    final int port = LoopbackPort.free();
    private final Path log;
    private final Process process;

    TinyProxy(Path folder, Integer... allowed) throws IOException {
        log = folder.resolve("proxy.log");
        String settings = "Listen 127.0.0.1\nPort " + port
                + "\nBasicAuth site open-sesame\nLogLevel Connect\nTimeout 600\n"
                + Stream.of(allowed).map(each -> "ConnectPort " + each + "\n").collect(joining());
        Path file = Files.writeString(folder.resolve("proxy.conf"), settings + "LogFile \"" + log + "\"\n");
        process = new ProcessBuilder("tinyproxy", "-d", "-c", file.toString())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("proxy.out").toFile())
                .start();
        Await.until(() -> new Socket(InetAddress.getLoopbackAddress(), port).close());
    }

    String variable(String credentials) {
        return "HTTPS_PROXY=http://" + credentials + "127.0.0.1:" + port;
    }

    String log() throws IOException {
        return Files.readString(log);
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
