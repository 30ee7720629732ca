package dev.tutti.identity;

import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/** What an instance's owner says about it, such as its site. */
public record Labels(Map<String, String> values) {
    public static final String FILE = "labels.json";

    public Labels {
        values = Collections.unmodifiableMap(new TreeMap<>(values));
    }

    /** A folder without the file has no labels. */
    public static Labels readFrom(Path folder) throws IOException {
        Path file = folder.resolve(FILE);
        return Files.exists(file) ? Json.read(Labels.class, file) : new Labels(Map.of());
    }

    public void writeTo(Path folder) throws IOException {
        Disk.REAL.replace(folder.resolve(FILE), Json.write(this));
    }
}
