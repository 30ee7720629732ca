package dev.tutti.twins.internal.mqtt;

import java.net.URI;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A broker and the login there.
 *
 * @param secret the name of the secret that holds the password
 */
public record Endpoint(
        String host,
        int port,
        @Nullable String user,
        @Nullable String secret,
        @Nullable String password) {
    private static final int USUAL_PORT = 1883;

    public static Endpoint in(Map<String, String> settings) {
        URI broker = URI.create(settings.getOrDefault("twins.broker", "mqtt://127.0.0.1"));
        return new Endpoint(
                String.valueOf(broker.getHost()),
                broker.getPort() < 0 ? USUAL_PORT : broker.getPort(),
                settings.get("twins.user"),
                settings.get("twins.password_secret"),
                settings.get("twins.password"));
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
