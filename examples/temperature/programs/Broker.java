package dev.tutti.temperature;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import io.moquette.broker.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The application's own MQTT broker, on loopback. It has nothing to do with the one that Tutti's agents use. */
public final class Broker {
    private Broker() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "warn");
        Path data = Path.of(System.getenv("TUTTI_DATA"));

        // Any free port the first time, and the same one after that, so that the URL stays true.
        Path kept = data.resolve("port");
        Server server = new Server()
                .withConfig()
                .host("127.0.0.1")
                .port(Files.exists(kept) ? Integer.parseInt(Files.readString(kept)) : 0)
                .dataPath(data)
                .disablePersistence()
                .disableTelemetry()
                .startServer();
        // Moquette learns its port on another thread, a moment after it has started.
        while (server.getPort() == 0) {
            Thread.sleep(10);
        }
        Files.writeString(kept, Integer.toString(server.getPort()));

        String url = "tcp://127.0.0.1:" + server.getPort();
        System.out.println("Serving " + url);
        Files.writeString(Path.of(System.getenv("TUTTI_OUTPUTS")), "url=" + url + "\n", CREATE, APPEND);
    }
}
