package dev.tutti.tosca.internal.load;

import static java.util.Objects.requireNonNull;

import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where an import or an artifact points (TOSCA 2.0 sections 6.8.2.2 and 12.2).
 *
 * @param from the file that a path counts from
 * @param text a path or a URL
 */
record Address(Document from, String text) {
    private static final Pattern URL = Pattern.compile("(?!file:)[A-Za-z][A-Za-z0-9+.-]*+://");

    /** A path within the repository that is at this address. */
    Address within(String path) {
        return new Address(from, text + (text.endsWith("/") ? "" : "/") + path.replaceFirst("^/+", ""));
    }

    boolean hasScheme() {
        return text.startsWith("file:") || URL.matcher(text).lookingAt();
    }

    /** Null for a local file. Whatever a fetched file names is a URL too, so it cannot reach a local one. */
    @Nullable
    String url() {
        URI base = from.url;
        if (base == null || hasScheme()) {
            return base != null || URL.matcher(text).lookingAt() ? text : null;
        }
        try {
            return base.resolve(new URI(null, null, "./".repeat(text.startsWith("/") ? 0 : 1) + text, null))
                    .toString();
        } catch (URISyntaxException e) {
            return text;
        }
    }

    /** Models for 1.x tools also count paths from the root of the CSAR, so that is tried if nothing else is there. */
    Location location() {
        Location here = requireNonNull(from.location);
        String path = text.replaceFirst("^file:(//(localhost)?(?=/))?", "");
        Location near = here.resolve(path);
        Location rooted = here.resolve("/" + path);
        return !near.equals(rooted) && !near.exists() && rooted.exists() && !rooted.escapes() ? rooted : near;
    }
}
