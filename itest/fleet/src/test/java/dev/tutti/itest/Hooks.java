package dev.tutti.itest;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.http.HttpRequest;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Calls a server's webhook as a repository's host does. */
final class Hooks {
    static final String SECRET = "the webhook's secret";
    static final String BODY = "{\"ref\": \"refs/heads/trunk\"}";

    private Hooks() {}

    /** Returns the status. */
    static int call(Served server, String header, String value, String body) {
        return server.send(server.withoutToken("/hooks/git")
                        .header(header, value)
                        .POST(HttpRequest.BodyPublishers.ofString(body)))
                .statusCode();
    }

    static int asGitHub(Served server) {
        return call(server, "X-Hub-Signature-256", "sha256=" + signature(), BODY);
    }

    static String signature() {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(SECRET.getBytes(UTF_8), "HmacSHA256"));
            return HexFormat.of().formatHex(mac.doFinal(BODY.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new AssertionError(e);
        }
    }
}
