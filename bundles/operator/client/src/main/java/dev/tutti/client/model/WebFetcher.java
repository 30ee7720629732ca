package dev.tutti.client.model;

import dev.tutti.client.RefusedException;
import dev.tutti.tosca.Fetcher;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Fetches a model's imports for an operator. Types decide what runs, so plain HTTP will do only on this machine. */
record WebFetcher(Duration patience, int maxBytes) implements Fetcher {
    static final WebFetcher USUAL = new WebFetcher(Duration.ofSeconds(30), 16 << 20);

    private static final int MAX_REDIRECTS = 5;
    private static final Pattern LOOPBACK = Pattern.compile("localhost|127(\\.\\d{1,3}){3}|\\[::1]");

    @Override
    public Fetched fetch(URI url, @Nullable String authorization) throws IOException {
        // A socket's timeout starts anew with each byte, so the whole is timed from outside.
        var task = new FutureTask<>(() -> follow(url, authorization));
        var thread = new Thread(task, "import");
        thread.setDaemon(true);
        thread.start();
        try {
            return task.get(patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            throw new IOException("it took more than " + patience.toSeconds() + " s", e);
        } catch (ExecutionException e) {
            throw new IOException(reason(Objects.requireNonNullElse(e.getCause(), e)), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("it was interrupted");
        }
    }

    /** The messages of other failures may quote the URL. */
    private static String reason(Throwable failure) {
        return failure instanceof RefusedException
                ? String.valueOf(failure.getMessage())
                : "the request failed with " + failure.getClass().getSimpleName();
    }

    private Fetched follow(URI first, @Nullable String authorization) throws IOException {
        URI url = first;
        for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
            boolean ownServer = first.getScheme().equals(url.getScheme())
                    && Objects.equals(first.getAuthority(), url.getAuthority());
            boolean local = ownServer
                    && "http".equals(url.getScheme())
                    && LOOPBACK.matcher(String.valueOf(url.getHost())).matches();
            if (!local && !"https".equalsIgnoreCase(url.getScheme())) {
                throw new RefusedException(
                        redirects == 0 ? "its URL must begin with https://" : "it is redirected away from HTTPS");
            }
            var connection = (HttpURLConnection) url.toURL().openConnection();
            try {
                connection.setInstanceFollowRedirects(false);
                connection.setConnectTimeout(2 * (int) patience.toMillis());
                connection.setReadTimeout(2 * (int) patience.toMillis());
                connection.setRequestProperty("Accept", "*/*");
                if (authorization != null && ownServer) {
                    connection.setRequestProperty("Authorization", authorization);
                }
                int status = connection.getResponseCode();
                String next = connection.getHeaderField("Location");
                if (status / 100 != 3 || next == null) {
                    return new Fetched(url, new ByteArrayInputStream(body(connection, status)));
                }
                url = url.resolve(next);
            } finally {
                connection.disconnect();
            }
        }
        throw new RefusedException("it is redirected more than " + MAX_REDIRECTS + " times");
    }

    private byte[] body(HttpURLConnection connection, int status) throws IOException {
        if (status != HttpURLConnection.HTTP_OK) {
            throw new RefusedException("the server answered " + status);
        }
        byte[] body = connection.getInputStream().readNBytes(maxBytes + 1);
        if (body.length > maxBytes) {
            throw new RefusedException("it is larger than " + (maxBytes >> 20) + " MiB");
        } else if (body.length < connection.getContentLengthLong()) {
            throw new RefusedException("it was cut short");
        }
        return body;
    }
}
