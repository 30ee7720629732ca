package dev.tutti.agent.feed;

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

/** What all feeds last supplied, in one compressed file. In memory it has only those that are not attached. */
public final class Keepsakes {
    /** Outputs, by the node's folder within the state folder. */
    public record Stored(Map<String, Map<String, String>> nodes) {}

    private final Path state;
    private final Path file;
    private final Map<Path, Map<String, String>> unattached = new HashMap<>();

    Keepsakes(Path state) {
        this.state = state;
        file = state.resolve("feeds.json.gz");
    }

    void load() throws IOException {
        if (Files.exists(file)) {
            try (InputStream packed = Files.newInputStream(file);
                    var json = new GZIPInputStream(packed)) {
                Json.read(Stored.class, json.readAllBytes())
                        .nodes()
                        .forEach((node, outputs) -> unattached.put(state.resolve(node), outputs));
            }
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

    /** Returns for how many nodes it has written. */
    int save(Map<Path, Map<String, String>> attached) throws IOException {
        unattached.keySet().removeIf(Files::notExists);
        Map<String, Map<String, String>> nodes = new TreeMap<>();
        Stream.of(unattached, attached)
                .forEach(each -> each.forEach(
                        (node, outputs) -> nodes.put(state.relativize(node).toString(), outputs)));
        var packed = new ByteArrayOutputStream();
        try (var json = new GZIPOutputStream(packed)) {
            json.write(Json.write(new Stored(nodes)));
        }
        Disk.REAL.replace(file, packed.toByteArray());
        return nodes.size();
    }
}
