package dev.tutti.broker;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The brokers that Tutti can run from a folder with a fleet file and {@link BrokerSettings}. */
public enum Broker {
    EMBEDDED,
    MOSQUITTO;

    /** Prepares the folder, and returns the command that runs this broker in the foreground. */
    public List<String> command(Path folder, String embeddedClassPath) throws IOException {
        return switch (this) {
            case EMBEDDED ->
                List.of(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-Xms64m",
                        "-cp",
                        embeddedClassPath,
                        // By name, because the caller has no Artemis with which to load the class.
                        "dev.tutti.broker.EmbeddedBroker",
                        folder.toString());
            case MOSQUITTO ->
                List.of(
                        Mosquitto.program().toString(),
                        "-c",
                        Mosquitto.configure(folder).toString());
        };
    }
}
