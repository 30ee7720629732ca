package dev.tutti.itest;

import dev.tutti.broker.LoopbackPort;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** OpenSSH's server on loopback. Its folder gets the key {@code user}, which it lets in, and {@code known_hosts}. */
final class Sshd implements AutoCloseable {
    final int port;

    private final Process process;

    Sshd(Path folder) throws IOException {
        for (String key : List.of("host", "user")) {
            new Command(folder, List.of("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key))
                    .result()
                    .ok();
        }
        port = LoopbackPort.free();
        Files.writeString(folder.resolve("sshd_config"), """
                ListenAddress 127.0.0.1:%d
                HostKey %2$s/host
                AuthorizedKeysFile %2$s/user.pub
                PidFile none
                StrictModes no
                PasswordAuthentication no
                Subsystem sftp internal-sftp
                """.formatted(port, folder));
        Files.writeString(
                folder.resolve("known_hosts"),
                "[127.0.0.1]:" + port + " " + Files.readString(folder.resolve("host.pub")));
        if (System.getProperty("user.name").equals("root")) {
            Files.createDirectories(Path.of("/run/sshd"));
        }
        process = new ProcessBuilder(
                        "/usr/sbin/sshd",
                        "-D",
                        "-f",
                        folder.resolve("sshd_config").toString())
                .inheritIO()
                .start();
        Await.until(() -> new Socket(InetAddress.getLoopbackAddress(), port).close());
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }
}
