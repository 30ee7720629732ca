package dev.tutti.tosca.internal.template;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.tosca.internal.yaml.Element;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Checks an artifact's checksum and URL. No problem quotes a URL, which may hold secrets. */
final class ArtifactSource {
    private static final int LONGEST_NAME = 255;
    private static final int LAST_PORT = 0xffff;

    private ArtifactSource() {}

    static @Nullable String checksum(Element definition) {
        Element checksum = definition.get("checksum");
        Element algorithm = definition.get("checksum_algorithm");
        if (!checksum.exists()) {
            if (algorithm.exists()) {
                algorithm.key().problem("there is no checksum to go with this; add checksum, as sha256sum prints it");
            }
            return null;
        } else if (!algorithm.exists()) {
            checksum.key().problem("this checksum names no algorithm; add checksum_algorithm: SHA-256");
        } else if (!algorithm.text().matches("(?i)SHA-?256")) {
            algorithm.problem("checksum_algorithm must be SHA-256; give the checksum that sha256sum prints");
        } else if (!checksum.text().matches("\\p{XDigit}{64}")) {
            checksum.problem("checksum must be 64 hexadecimal digits; give what sha256sum prints");
        }
        return checksum.text().toLowerCase(Locale.ROOT);
    }

    /** The last segment of the URL's path. */
    static String nameIn(String url, Element at, Element definition) {
        URI parsed;
        try {
            parsed = new URI(url).parseServerAuthority();
        } catch (URISyntaxException e) {
            at.problem(
                    "this is not a valid URL; check its host, and percent-encode spaces and other special characters");
            return "";
        }
        String path = Objects.requireNonNullElse(parsed.getPath(), "");
        String name = path.substring(path.lastIndexOf('/') + 1);
        if (!"https".equalsIgnoreCase(parsed.getScheme())) {
            at.problem(
                    "an artifact's URL must begin with https://; serve it over HTTPS, or copy the file into the model");
        } else if (parsed.getHost() == null || parsed.getPort() > LAST_PORT) {
            at.problem("this URL names no server; write it as https://host:port/path");
        } else if (name.matches("\\.{0,2}") || name.indexOf(0) >= 0 || name.getBytes(UTF_8).length > LONGEST_NAME) {
            at.problem("this URL names no file; end its path with the name that the file is to have");
        } else if (!definition.has("checksum") && !definition.has("checksum_algorithm")) {
            at.problem("an artifact at a URL needs a checksum; give it file, checksum (as sha256sum prints it)"
                    + " and checksum_algorithm: SHA-256");
        }
        return name;
    }
}
