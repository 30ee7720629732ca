package dev.tutti.agent.sites;

import dev.tutti.protocol.content.Content;
import dev.tutti.protocol.document.Row;
import dev.tutti.protocol.document.Sheet;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import dev.tutti.tosca.Inputs;
import dev.tutti.tosca.model.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** This instance's values of the inputs that differ by instance, on its disk for as long as a revision needs them. */
public final class OwnInputs {
    /**
     * What one sheet says of this instance.
     *
     * @param path the chunks of the index that lead to it, which the next sheet may share
     * @param doubtful whether it has no row, but there is one under its name with other leading zeros
     */
    public record Kept(List<String> path, @Nullable Row row, boolean doubtful) {}

    public static final String FOLDER = "inputs";

    private final Disk disk;
    private final Path folder;

    /** Not among the chunks, which siblings may ask for. */
    public OwnInputs(Disk disk, Path deployment) {
        this.disk = disk;
        folder = deployment.resolve(FOLDER);
    }

    /** One that this instance lacks stays open, and the nodes that read it wait. */
    public Inputs of(Sheet sheet) throws IOException {
        Kept kept = Json.read(Kept.class, fileOf(sheet));
        Map<String, String> json = new HashMap<>(kept.doubtful() ? Map.of() : sheet.common());
        json.putAll(kept.row() == null ? Map.of() : kept.row().values());
        json.keySet().retainAll(sheet.inputs());
        Map<String, Value> values = new HashMap<>();
        json.forEach((name, value) -> values.put(name, Value.fromJson(value)));
        return new Inputs(Map.of(), null, values, false);
    }

    boolean has(Sheet sheet) {
        return Files.exists(fileOf(sheet));
    }

    void keep(Sheet sheet, Kept kept) throws IOException {
        disk.replace(fileOf(sheet), Json.write(kept));
    }

    /** Null unless another sheet has had the same. */
    @Nullable
    Row rowWith(String digest) throws IOException {
        return all().stream()
                .map(Kept::row)
                .filter(row -> row != null && row.digest().equals(digest))
                .findFirst()
                .orElse(null);
    }

    /** Removes those of all other sheets, and returns the chunks that are worth keeping. */
    public Content keepOnly(List<Sheet> sheets) throws IOException {
        List<Path> used = sheets.stream().map(this::fileOf).toList();
        for (Path file : Disk.list(folder)) {
            if (!used.contains(file)) {
                disk.delete(file);
            }
        }
        return new Content(all().stream().flatMap(kept -> kept.path().stream()).toList(), 0);
    }

    private List<Kept> all() throws IOException {
        List<Kept> all = new ArrayList<>();
        for (Path file : Disk.list(folder)) {
            if (file.toString().endsWith(".json")) {
                all.add(Json.read(Kept.class, file));
            }
        }
        return all;
    }

    private Path fileOf(Sheet sheet) {
        return folder.resolve(sheet.digest().substring(0, 32) + ".json");
    }
}
