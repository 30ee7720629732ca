package dev.tutti.server;

import dev.tutti.client.Home;
import dev.tutti.client.Operator;
import dev.tutti.protocol.transport.Transport;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What all parts of one organisation's server share. Safe to use from any thread.
 *
 * @param profilePath where models find profiles, and plugins that bring types
 * @param log takes lines for whoever runs the server
 */
public record Site(Home home, String organisation, Transport transport, List<Path> profilePath, Consumer<String> log) {

    /** A connection for the calling thread alone. No wait goes on past the timeout, if given. */
    public Operator dial(@Nullable Duration timeout) throws IOException {
        return Operator.dial(home, organisation, transport, timeout);
    }

    /** Holds all that only the server writes. */
    public Path folder() {
        return home.folderOf(organisation).resolve("server");
    }

    public void log(String line) {
        log.accept(line);
    }
}
