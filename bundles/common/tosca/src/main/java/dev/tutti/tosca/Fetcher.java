package dev.tutti.tosca;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/** Gets the files that a model imports by URL. The reader dials nothing by itself, and an agent gives it none of these. */
public interface Fetcher {
    Fetcher NONE = (url, authorization) -> {
        throw new IOException("nothing is fetched here");
    };

    /** A file, and where it was in the end, which is what its own imports are relative to. */
    record Fetched(URI url, InputStream content) {}

    /**
     * Blocks until the whole file is there.
     *
     * @param authorization the value of that HTTP header, from a repository's credential
     * @throws IOException with a message for the user, which does not quote the URL
     */
    Fetched fetch(URI url, @Nullable String authorization) throws IOException;
}
