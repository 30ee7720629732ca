package dev.tutti.broker;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tutti.identity.Certified;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a broker listens, and the key with which it proves itself. It lies beside the fleet file.
 *
 * @param webSocketPort for {@code wss://} URLs; null if there is none
 */
public record BrokerSettings(
        String bind, int port, @Nullable Integer webSocketPort, Certified server) {
    public static final String FILE = "broker.json";

    /** TLS 1.3, best first. Agents run without the JIT compiler that speeds up AES, where ChaCha20 is twice as fast. */
    static final List<String> CIPHERS =
            List.of("TLS_CHACHA20_POLY1305_SHA256", "TLS_AES_128_GCM_SHA256", "TLS_AES_256_GCM_SHA384");

    public BrokerSettings {
        requireNonNull(bind);
        requireNonNull(server);
    }

    public static BrokerSettings readFrom(Path folder) throws IOException {
        return Json.read(BrokerSettings.class, folder.resolve(FILE));
    }

    /** The two may be one, which then is for WebSocket. */
    List<Integer> ports() {
        return Stream.concat(Stream.of(port), Stream.ofNullable(webSocketPort))
                .distinct()
                .toList();
    }

    public String listeners() {
        return ports().stream()
                .map(each -> (bind.contains(":") ? "[" + bind + "]" : bind) + ":" + each)
                .collect(joining(" and "));
    }

    public void writeTo(Path folder) throws IOException {
        Disk.REAL.replace(folder.resolve(FILE), Json.write(this));
    }
}
