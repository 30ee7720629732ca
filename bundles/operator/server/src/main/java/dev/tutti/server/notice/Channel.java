package dev.tutti.server.notice;

import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;

/** A way to people. */
public abstract sealed class Channel permits SlackHook, Mail {
    static final Duration PATIENCE = Duration.ofSeconds(20);

    private static final Pattern LOOPBACK = Pattern.compile("localhost|127(\\.\\d{1,3}){3}|\\[::1]");

    abstract String name();

    /** Returns those whom it has missed, if it has reached others. What it throws is logged, so it holds no secret. */
    abstract List<String> send(Notice notice) throws IOException, InterruptedException;

    static boolean isLoopback(URI url) {
        return LOOPBACK.matcher(String.valueOf(url.getHost())).matches();
    }
}
