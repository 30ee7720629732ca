package dev.tutti.agent.feed;

import dev.tutti.storage.Digests;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * What all feeds last supplied, in one compressed file. A node that cannot wait for its next edition gets an amendment,
 * whose cost does not grow with the others. In memory it has only those that are not attached.
 */
public final class Keepsakes {
    /** Outputs, by the node's folder within the state folder. An amendment counts only for the edition that it names. */
    public record Stored(long edition, Map<String, Map<String, String>> nodes) {}

    private final Path state;
    private final Path file;
    private final Path amendments;
    private final Map<Path, Map<String, String>> unattached = new HashMap<>();
    private long edition;

    Keepsakes(Path state) {
        this.state = state;
        file = state.resolve("feeds.json.gz");
        amendments = state.resolve("feeds");
    }

    void load() throws IOException {
        if (Files.exists(file)) {
            Stored whole = read(file);
            edition = whole.edition();
            take(whole);
        }
        for (Path amendment : Disk.list(amendments)) {
            if (amendment.toString().endsWith(".json.gz")) {
                take(read(amendment));
            }
        }
    }

    private void take(Stored stored) {
        if (stored.edition() == edition) {
            stored.nodes().forEach((node, outputs) -> unattached.put(state.resolve(node), outputs));
        }
    }

    Map<String, String> of(Path node) {
        return unattached.getOrDefault(node, Map.of());
    }

    void put(Path node, Map<String, String> outputs) {
        unattached.put(node, outputs);
    }

    /** Returns whether it had any. */
    boolean remove(Path node) {
        return unattached.remove(node) != null;
    }

    void amend(Path node, Map<String, String> outputs) throws IOException {
        String name = state.relativize(node).toString();
        write(amendments.resolve(Digests.of(name) + ".json.gz"), new Stored(edition, Map.of(name, outputs)));
    }

    /** Returns for how many nodes it has written. */
    int save(Map<Path, Map<String, String>> attached) throws IOException {
        unattached.keySet().removeIf(Files::notExists);
        Map<String, Map<String, String>> nodes = new TreeMap<>();
        Stream.of(unattached, attached)
                .forEach(each -> each.forEach(
                        (node, outputs) -> nodes.put(state.relativize(node).toString(), outputs)));
        write(file, new Stored(edition + 1, nodes));
        edition++;
        Disk.REAL.delete(amendments);
        return nodes.size();
    }

    private static Stored read(Path file) throws IOException {
        try (InputStream packed = Files.newInputStream(file);
                var json = new GZIPInputStream(packed)) {
            return Json.read(Stored.class, json.readAllBytes());
        }
    }

    private static void write(Path file, Stored stored) throws IOException {
        var packed = new ByteArrayOutputStream();
        try (var json = new GZIPOutputStream(packed)) {
            json.write(Json.write(stored));
        }
        Disk.REAL.replace(file, packed.toByteArray());
    }
}
