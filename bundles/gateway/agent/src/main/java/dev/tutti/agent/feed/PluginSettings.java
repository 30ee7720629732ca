package dev.tutti.agent.feed;

import dev.tutti.agent.secret.Supply;
import dev.tutti.identity.Settings;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** What the settings say to plugins. A key such as {@code password_secret} names the secret that {@code password} is. */
public record PluginSettings(Supplier<Settings> settings, Supply secrets) {
    private static final String SECRET = "_secret";

    public Map<String, String> now() {
        Map<String, String> written = settings.get().plugins();
        Map<String, String> all = new HashMap<>(written);
        written.forEach((key, name) -> {
            if (key.endsWith(SECRET)) {
                all.compute(key.substring(0, key.length() - SECRET.length()), (any, none) -> secrets.valueOf(name));
            }
        });
        return all;
    }
}
