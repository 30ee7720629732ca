package dev.tutti.identity;

import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What an instance's owner says about it, such as its site. */
public record Labels(Map<String, String> values) {
    public static final String FILE = "labels.json";

    private static final Set<String> FACTS = Set.of("name", "instance", "online", "arch", "os", "cores", "load");
    private static final List<String> FAMILIES =
            List.of("os.", "memory.", "disk.", "plugin.", "runtime.", "left-out.", "capacity.", "price.", "reserved.");

    /** Whether this is the name of something that an agent finds out by itself, which no label may pose as. */
    public static boolean isReserved(String name) {
        String plain = name.toLowerCase(Locale.ROOT);
        return FACTS.contains(plain) || FAMILIES.contains(plain.substring(0, plain.indexOf('.') + 1));
    }

    /** Throws {@link IllegalArgumentException}, with a message for the user, unless a label can be called so. */
    public static void checkName(String name) {
        if (isReserved(Names.check("label", name))) {
            throw new IllegalArgumentException("'" + name
                    + "' is the name of a fact that agents find out themselves; call the label something else");
        }
    }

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
