package dev.tutti.broker;

import static java.util.Objects.requireNonNull;

import dev.tutti.storage.Disk;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The brokers that Tutti can run from a folder with a fleet file and {@link BrokerSettings}. */
public enum Broker {
    EMBEDDED,
    MOSQUITTO,
    MOSQUITTO_PAIR;

    /** By name, because the caller has no Artemis with which to load the class. */
    private static final String EMBEDDED_CLASS = "dev.tutti.broker.EmbeddedBroker";

    /** Runs the embedded broker in this JVM, from a folder of jars, until the JVM ends. */
    public static void runEmbedded(Path folder, Path jars, Limits limits) throws IOException {
        List<URL> classPath = new ArrayList<>();
        for (Path jar : Disk.list(jars)) {
            classPath.add(jar.toUri().toURL());
        }
        var loader = new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
        Thread.currentThread().setContextClassLoader(loader);
        try {
            loader.loadClass(EMBEDDED_CLASS)
                    .getMethod("run", Path.class, long.class, int.class)
                    .invoke(null, folder, limits.storage(), limits.connections());
        } catch (InvocationTargetException e) {
            throw new IOException(
                    "the broker cannot run: " + requireNonNull(e.getCause()).getMessage(), e);
        } catch (ReflectiveOperationException e) {
            throw new IOException("the embedded broker is not in " + jars + ": build or install Tutti again", e);
        }
    }

    /** As users write it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Prepares the folder, and returns the command that runs this broker or node, as a local fleet does. */
    public List<String> command(Path folder, String embeddedClassPath, Path cli) throws IOException {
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
                        EMBEDDED_CLASS,
                        folder.toString());
            case MOSQUITTO ->
                List.of(
                        Mosquitto.program().toString(),
                        "-c",
                        Mosquitto.configureWithoutRevocation(folder).toString());
            case MOSQUITTO_PAIR -> List.of(cli.toString(), "broker", "run", folder.toString(), "--mosquitto");
        };
    }
}
