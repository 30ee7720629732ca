package dev.tutti.settings;

import dev.tutti.identity.Settings;
import dev.tutti.identity.Site;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The settings that an admin has sent to all instances of an agent. Their rules lie over the gateway's. Their labels
 * and proxy take the place of the image's, but never of what sets this one gateway apart.
 *
 * @param image what the image says of all its gateways
 * @param enrolled the names of the labels that this one was enrolled with
 */
record SentLayer(Settings said, boolean decidesFourEyes, Site image, Set<String> enrolled) {
    static SentLayer read(byte[] content, Site image, Set<String> enrolled) throws IOException, InvalidModelException {
        Settings said = SettingsFile.readForAll(SettingsFile.NAME, content);
        Settings overStrict = SettingsFile.read(SettingsFile.NAME, content, Settings.USUAL.strictest());
        return new SentLayer(said, said.fourEyes() == overStrict.fourEyes(), image, enrolled);
    }

    Settings over(Settings local) {
        Map<String, Settings.Terms> terms = new HashMap<>(local.organisations());
        terms.putAll(said.organisations());
        Map<String, String> offer = new HashMap<>(local.offer());
        offer.putAll(said.offer());
        return new Settings(
                decidesFourEyes ? said.fourEyes() : local.fourEyes(),
                terms,
                under(local.site()),
                offer,
                said.plugins().isEmpty() ? local.plugins() : said.plugins());
    }

    private Site under(Site local) {
        Map<String, String> labels = new HashMap<>(local.labels());
        said.site().labels().forEach((name, value) -> {
            if (!enrolled.contains(name)) {
                labels.put(
                        name,
                        Objects.requireNonNull(
                                choose(local.labels().get(name), image.labels().get(name), value)));
            }
        });
        return new Site(
                local.name(),
                labels,
                choose(local.proxy(), image.proxy(), said.site().proxy()),
                choose(local.noProxy(), image.noProxy(), said.site().noProxy()));
    }

    private static @Nullable String choose(@Nullable String local, @Nullable String ofImage, @Nullable String sent) {
        return sent != null && Objects.equals(local, ofImage) ? sent : local;
    }
}
