package dev.tutti.server.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.server.web.Refusal;
import dev.tutti.server.web.Request;
import dev.tutti.server.web.Response;
import dev.tutti.server.web.Web;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Map;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Takes a host's word that something has been pushed. The body is never read for more, so a replay does no harm. */
record Webhook(Secret secret, Runnable wake) implements Web.Handler {
    private static final int LARGEST = 1 << 20;
    private static final String HMAC = "HmacSHA256";

    @Override
    public Response handle(Request request) throws IOException {
        String key = secret.read();
        String signature = signatureOf(request.body(LARGEST), key);
        if (!same(request.header("X-Hub-Signature-256"), "sha256=" + signature)
                && !same(request.header("X-Gitea-Signature"), signature)
                && !same(request.header("X-Gitlab-Token"), key)) {
            throw new Refusal(
                    401,
                    "this needs the webhook's secret: as an HMAC in X-Hub-Signature-256 or X-Gitea-Signature, or as X-Gitlab-Token");
        }
        wake.run();
        return Response.json(Map.of("status", "fetching")).withStatus(202);
    }

    /** Its time depends on the length of what is given alone. */
    private static boolean same(String given, String expected) {
        return MessageDigest.isEqual(given.getBytes(UTF_8), expected.getBytes(UTF_8));
    }

    private static String signatureOf(byte[] body, String key) {
        try {
            Mac mac = Mac.getInstance(HMAC);
            mac.init(new SecretKeySpec(key.getBytes(UTF_8), HMAC));
            return HexFormat.of().formatHex(mac.doFinal(body));
        } catch (GeneralSecurityException e) {
            throw new AssertionError(e);
        }
    }
}
