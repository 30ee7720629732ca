package dev.tutti.server.notice;

import com.fasterxml.jackson.jr.ob.JSON;
import dev.tutti.client.RefusedException;
import dev.tutti.server.git.Secret;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** An incoming webhook in Slack's format. Its URL is a secret, and is read for each notice so that it can be replaced. */
public final class SlackHook extends Channel {
    private static final int LONGEST = 12_000;

    private final Secret secret;
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(PATIENCE)
            .build();

    public SlackHook(Secret secret) throws IOException {
        this.secret = secret;
        request();
    }

    private HttpRequest.Builder request() throws IOException {
        try {
            var url = new URI(secret.read());
            if ("https".equals(url.getScheme()) || isLoopback(url)) {
                return HttpRequest.newBuilder(url);
            }
        } catch (URISyntaxException | IllegalArgumentException quotesIt) {
            // Its message is not to be shown.
        }
        throw new RefusedException(Objects.toString(secret.file(), "$" + secret.variable())
                + " must hold a webhook's URL, which begins with https:// unless it is on this machine");
    }

    @Override
    String name() {
        return "webhook";
    }

    @Override
    List<String> send(Notice notice) throws IOException, InterruptedException {
        HttpRequest request = request()
                .header("Content-Type", "application/json; charset=utf-8")
                .POST(HttpRequest.BodyPublishers.ofByteArray(JSON.std.asBytes(payloadOf(notice))))
                .build();
        CompletableFuture<HttpResponse<Void>> answer = http.sendAsync(request, HttpResponse.BodyHandlers.discarding());
        try {
            int status = answer.get(PATIENCE.toSeconds(), TimeUnit.SECONDS).statusCode();
            if (status / 100 != 2) {
                throw new IOException("the webhook answered " + status);
            }
            return List.of();
        } catch (ExecutionException | TimeoutException e) {
            answer.cancel(true);
            throw new IOException("the webhook failed with "
                    + Objects.requireNonNullElse(e.getCause(), e).getClass().getSimpleName());
        }
    }

    /** Other chat servers that take this format find mentions and links in plain text too, so those are broken up. */
    static Map<String, Object> payloadOf(Notice notice) {
        String whole = notice.text();
        String text = (whole.length() > LONGEST
                        ? whole.substring(0, whole.lastIndexOf('\n', LONGEST)) + "\n..."
                        : whole)
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replaceAll("(?<![A-Za-z0-9])@|:(?=//)|](?=\\()", "$0\u200b");
        return Map.of("text", text, "mrkdwn", false, "unfurl_links", false, "unfurl_media", false);
    }
}
