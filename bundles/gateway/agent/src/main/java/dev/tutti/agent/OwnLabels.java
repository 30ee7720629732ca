package dev.tutti.agent;

import dev.tutti.identity.Labels;
import dev.tutti.identity.SentLabels;
import dev.tutti.identity.Settings;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** An instance's labels: those of its enrolment, over them those of its settings, and on top those that were sent. */
final class OwnLabels implements Supplier<Map<String, String>> {
    private final Path file;
    private final String instance;
    private final Supplier<Settings> settings;
    private final Labels enrolled;
    private volatile Labels sent = new Labels(Map.of());
    private volatile boolean damaged;

    OwnLabels(Path home, String instance, Supplier<Settings> settings, Consumer<String> log) throws IOException {
        this.instance = instance;
        this.settings = settings;
        file = home.resolve("state").resolve(SentLabels.FILE);
        enrolled = Labels.readFrom(home);
        try {
            sent = Files.exists(file) ? Json.read(Labels.class, file) : sent;
        } catch (IOException e) {
            damaged = true;
            log.accept(file
                    + " counts as empty, and no label stops a node, until `tutti agent label` next changes a label: "
                    + e.getMessage());
        }
    }

    @Override
    public Map<String, String> get() {
        Map<String, String> labels = new TreeMap<>(enrolled.values());
        labels.putAll(settings.get().site().labels());
        sent.values().forEach((name, value) -> labels.compute(name, (any, before) -> value.isEmpty() ? null : value));
        return labels;
    }

    void take(SentLabels all) throws IOException {
        Labels own = all.of(instance);
        if (damaged || !own.equals(sent)) {
            Disk.REAL.replace(file, Json.write(own));
            sent = own;
            damaged = false;
        }
    }

    boolean isDamaged() {
        return damaged;
    }
}
