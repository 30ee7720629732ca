package dev.tutti.client.session;

import dev.tutti.protocol.Topic;
import dev.tutti.protocol.content.Download;
import dev.tutti.protocol.transport.Connection;
import java.io.IOException;
import java.util.Objects;

/** Brings content from the broker into a store, across lost connections. */
public final class Fetching {
    private static final long CHUNK_WITHIN = 30_000;

    private Fetching() {}

    /** Returns false if the broker lacks a part. {@code what} names the content for the user. */
    public static boolean complete(Session session, Download download, String what)
            throws IOException, InterruptedException {
        return complete(session, download, what, CHUNK_WITHIN);
    }

    /** The same, with its own patience for each chunk, in milliseconds. */
    public static boolean complete(Session session, Download download, String what, long patience)
            throws IOException, InterruptedException {
        Runnable stop = session.read(
                Topic.Kind.CHUNK,
                (topic, message) ->
                        download.receive(session.keyring().open(message).body()));
        try {
            while (!download.proceed(session.connection())) {
                int remaining = download.remaining();
                Connection used = session.connection();
                Session.Condition progress =
                        () -> download.remaining() < remaining || !Objects.equals(used, session.connection());
                if (!session.await(what, patience, progress) && used != null) {
                    return false;
                } else if (!Objects.equals(used, session.connection())) {
                    download.pause(null);
                }
            }
            return true;
        } finally {
            stop.run();
        }
    }
}
