package dev.tutti.settings;

import dev.tutti.identity.Settings;
import dev.tutti.storage.Disk;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;

/** The copy of one layer of settings, from when it was last sound. */
record LastGood(Disk disk, Path copy, Consumer<String> log) {
    /** Reads the file over the layers below it, and remembers it if it is sound. */
    Settings take(Path file, Settings below) throws IOException, InvalidModelException {
        byte[] content = Files.readAllBytes(file);
        Settings read = SettingsFile.read(file.toString(), content, below);
        remember(content);
        return read;
    }

    void forget() {
        remember(new byte[0]);
    }

    Settings over(Settings below) {
        try {
            return SettingsFile.read(copy.toString(), Files.readAllBytes(copy), below);
        } catch (IOException | InvalidModelException neverGood) {
            return below;
        }
    }

    private void remember(byte[] content) {
        try {
            if (!Arrays.equals(content, Files.exists(copy) ? Files.readAllBytes(copy) : new byte[0])) {
                disk.replace(copy, content);
            }
        } catch (IOException e) {
            log.accept("cannot keep a copy of the settings: " + e);
        }
    }
}
