package dev.tutti.settings;

import dev.tutti.tosca.Yaml;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The keys of {@code agent.yaml} that say how the twins plugin reaches the mappers' broker. */
final class TwinKeys {
    private static final Pattern BROKER =
            Pattern.compile("(mqtt|tcp)://([A-Za-z0-9.-]+|\\[[0-9A-Fa-f:]+])(:(?<port>[1-9]\\d{0,4}))?");
    private static final int LAST_PORT = 0xffff;

    private TwinKeys() {}

    /** By keys such as {@code twins.broker}. A section counts as a whole, so no password goes to another's broker. */
    static Map<String, String> read(Yaml section) {
        section.allowOnly(List.of("broker", "user", "password_secret", "node"));
        Map<String, String> keys = new HashMap<>(Map.of("twins", ""));
        for (Yaml entry : section.entries()) {
            entry.text().ifPresent(text -> {
                check(entry, text);
                keys.put("twins." + entry.name(), text);
            });
        }
        if (section.get("password_secret").exists() && !section.get("user").exists()) {
            section.get("password_secret").key().problem("a password needs a user; add one");
        }
        return keys;
    }

    /** No message quotes the broker, as it may hold a password. */
    private static void check(Yaml entry, String text) {
        if (entry.name().equals("broker") && !isBroker(text)) {
            entry.problem("broker must be of the form mqtt://127.0.0.1:1883; a login goes in user and password_secret");
        } else if (entry.name().equals("password_secret")) {
            SettingsFile.checkName("secret", text, entry);
        } else if (entry.name().equals("node") && !text.matches("[A-Za-z0-9_.-]{1,253}")) {
            entry.problem("node must be a name of letters, digits, dots, hyphens and underscores");
        }
    }

    private static boolean isBroker(String text) {
        Matcher url = BROKER.matcher(text);
        try {
            return url.matches()
                    && (url.group("port") == null || Integer.parseInt(url.group("port")) <= LAST_PORT)
                    && new URI(text).getHost() != null;
        } catch (URISyntaxException e) {
            return false;
        }
    }
}
