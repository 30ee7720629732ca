package dev.tutti.settings;

import dev.tutti.identity.Fleet;
import dev.tutti.identity.Keys;
import dev.tutti.identity.Names;
import dev.tutti.storage.Json;
import dev.tutti.storage.UnknownFormatException;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.security.GeneralSecurityException;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Checks all of a fleet file that can be checked without dialling. {@code name} is the file's, for messages. */
public final class FleetFile {
    private static final Map<String, Integer> PORTS = Map.of("mqtts", 8883, "wss", 443);
    private static final int LAST_PORT = 0xffff;
    private static final String MEND = "; use the fleet.json that `tutti broker admit` writes";

    private FleetFile() {}

    public static Fleet read(String name, byte[] content) throws IOException {
        Fleet fleet;
        try {
            fleet = Json.read(Fleet.class, content);
        } catch (UnknownFormatException e) {
            throw new IOException(name + ": " + e.getMessage(), e);
        } catch (IOException e) {
            throw new IOException(name + " is not a fleet file, or it is damaged" + MEND, e);
        }
        for (String broker : fleet.brokers()) {
            if (!isUrl(broker)) {
                throw new IOException(name + ": '" + broker
                        + "' is not a broker's URL; write mqtts://host:port or wss://host:port/mqtt");
            }
        }
        checkRoot(name, "the broker", fleet.brokerRoot());
        for (Map.Entry<String, String> root : fleet.organisations().entrySet()) {
            try {
                checkRoot(name, Names.check("organisation", root.getKey()), root.getValue());
            } catch (IllegalArgumentException e) {
                throw new IOException(name + ": " + e.getMessage(), e);
            }
        }
        return fleet;
    }

    /** Throws unless a member of {@code own} may go from one fleet to the next. */
    public static void checkSuccession(String name, Fleet now, Fleet next, String own) throws IOException {
        if (!next.organisations().containsKey(own)) {
            throw new IOException(name + " leaves out " + own + ", whose gateways would then obey nobody;"
                    + " have the broker's owner admit the file from `tutti org export`");
        }
        for (Map.Entry<String, String> root : now.organisations().entrySet()) {
            if (!root.getValue().equals(next.organisations().getOrDefault(root.getKey(), root.getValue()))) {
                throw new IOException(name + " has another root for " + root.getKey()
                        + " than the one that is trusted here, so it is another fleet's or has been tampered with");
            }
        }
    }

    /** Whether two fleets are reached in the same way. */
    public static boolean haveOneBroker(Fleet one, Fleet other) {
        return one.brokers().equals(other.brokers()) && one.brokerRoot().equals(other.brokerRoot());
    }

    /** Of a URL that has passed {@link #read}. */
    public static int portOf(URI broker) {
        return broker.getPort() > 0 ? broker.getPort() : Objects.requireNonNull(PORTS.get(broker.getScheme()));
    }

    private static boolean isUrl(String text) {
        try {
            var url = new URI(text);
            return PORTS.containsKey(String.valueOf(url.getScheme()))
                    && url.getHost() != null
                    && url.getPort() != 0
                    && url.getPort() <= LAST_PORT;
        } catch (URISyntaxException e) {
            return false;
        }
    }

    private static void checkRoot(String name, String whose, @Nullable String root) throws IOException {
        try {
            Keys.decodeCertificate(Objects.requireNonNullElse(root, ""));
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new IOException(name + ": the root of " + whose + " is not a certificate" + MEND, e);
        }
    }
}
