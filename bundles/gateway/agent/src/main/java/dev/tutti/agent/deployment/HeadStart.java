package dev.tutti.agent.deployment;

import dev.tutti.protocol.content.ChunkStore;
import dev.tutti.protocol.content.Content;
import dev.tutti.storage.RuntimeFolder;
import dev.tutti.tosca.Csar;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;

/** What comes before a runtime is fetched: a look at the room, and at what the factory runtime has of it already. */
record HeadStart(ChunkStore store, Content subgraph) {
    /** A little over the mean. A head does not tell its subgraph's size. */
    private static final long CHUNK_BYTES = 52 << 10;

    /** For journals and logs. */
    private static final long RESERVE = 8 << 20;

    /** Returns whether it is done, which it cannot be before the subgraph's list of chunks is here. */
    boolean take() throws IOException {
        int all = store.chunksOf(subgraph).size();
        if (all == subgraph.chunks().size()) {
            return false;
        }
        Set<String> missing = Set.copyOf(store.missing(subgraph));
        if (missing.isEmpty()) {
            return true;
        }
        // The chunks, and the files that are unpacked from them. A slot only links to those.
        long needed = (missing.size() + all) * CHUNK_BYTES + RESERVE;
        if (store.room() < needed) {
            throw new IOException("the runtime needs about %d MiB in the agent's folder, which has %d MiB free"
                    .formatted(needed >> 20, store.room() >> 20));
        }
        String factory = System.getProperty("tutti.factory");
        if (factory != null) {
            // Packed as the operator has packed the new one, it is cut at the same places.
            store.salvage(out -> Csar.write(new RuntimeFolder(Path.of(factory)).files(), out), missing);
        }
        return true;
    }
}
