package dev.tutti.tosca.internal.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.tosca.Fetcher;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Problems;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The files that one model imports by URL. Each is fetched once. No problem quotes a URL, which may hold secrets. */
final class Downloads {
    private final Fetcher fetcher;
    private final Problems problems;
    private final Map<String, Optional<Document>> fetched = new HashMap<>();

    Downloads(Fetcher fetcher, Problems problems) {
        this.fetcher = fetcher;
        this.problems = problems;
    }

    /** Null once a problem says why there is none. */
    @Nullable
    Document get(String url, Document importer, Element named, Element repository) {
        return fetched.computeIfAbsent(url, first -> {
                    try {
                        URI parsed = new URI(url).normalize();
                        if (importer.url != null && !mayLeadTo(importer.url, parsed)) {
                            throw new IOException("a fetched file can import only from its own server, or over HTTPS");
                        }
                        return Optional.of(Document.fetched(
                                fetcher.fetch(parsed, authorization(repository.get("credential"))), problems));
                    } catch (URISyntaxException e) {
                        named.problem("this is not a valid URL; percent-encode spaces and other special characters");
                    } catch (IOException e) {
                        named.problem("this import cannot be fetched: " + e.getMessage()
                                + "; check its URL, or copy the file into the model");
                    }
                    return Optional.empty();
                })
                .orElse(null);
    }

    private static boolean mayLeadTo(URI from, URI to) {
        return "https".equalsIgnoreCase(to.getScheme())
                || (from.getScheme().equalsIgnoreCase(to.getScheme())
                        && Objects.equals(from.getAuthority(), to.getAuthority()));
    }

    /** Simple Profile 1.3 sections 3.6.6 and 5.3.6. Inputs are not known yet, so only constants will do. */
    private static @Nullable String authorization(Element credential) {
        if (!credential.get("token").isScalar()) {
            return null;
        }
        String token = credential.get("token").text();
        if (credential.has("user")) {
            token = credential.get("user").text() + ":" + token;
        } else if (!credential.get("token_type").text().equals("basic_auth")) {
            return "Bearer " + token;
        }
        return "Basic " + Base64.getEncoder().encodeToString(token.getBytes(UTF_8));
    }
}
