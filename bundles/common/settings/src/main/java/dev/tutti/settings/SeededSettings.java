package dev.tutti.settings;

import dev.tutti.identity.Settings;
import dev.tutti.identity.Site;
import dev.tutti.storage.Digests;
import dev.tutti.storage.Disk;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * What the seeds say together, as of the agent's start. A copy of each stands in while it is broken or its folder is
 * missing: a boot partition that is not mounted must not take away the proxy, or labels that workloads are selected by.
 *
 * @param image what the first of them, which is the image's, says of all its gateways
 * @param sound whether all of them could be read
 */
record SeededSettings(Settings settings, Site image, boolean sound) {
    static SeededSettings read(Sources sources, Disk disk, Consumer<String> log) {
        Site image = null;
        Settings settings = Settings.USUAL;
        boolean sound = true;
        for (Path seed : sources.seeds()) {
            var copy = new LastGood(
                    disk,
                    sources.home()
                            .resolve(
                                    "state/seeds/" + Digests.of(seed.toString()).substring(0, 16) + ".yaml"),
                    log);
            Path file = Sources.settingsIn(seed).orElse(null);
            try {
                if (file != null) {
                    settings = copy.take(file, settings);
                } else if (Files.isDirectory(seed)) {
                    copy.forget();
                } else {
                    settings = copy.over(settings);
                }
            } catch (IOException | InvalidModelException e) {
                log.accept("until " + file + " is mended and the agent is restarted, " + LiveSettings.STRICTEST
                        + LiveSettings.describe(e));
                settings = copy.over(settings);
                sound = false;
            }
            image = image == null ? settings.site() : image;
        }
        return new SeededSettings(settings, image == null ? Site.NONE : image, sound);
    }
}
