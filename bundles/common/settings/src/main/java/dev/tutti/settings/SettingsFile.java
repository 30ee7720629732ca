package dev.tutti.settings;

import dev.tutti.identity.Names;
import dev.tutti.identity.Settings;
import dev.tutti.identity.Settings.Privilege;
import dev.tutti.identity.Settings.Terms;
import dev.tutti.tosca.Yaml;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The grammar of {@code agent.yaml}. */
public final class SettingsFile {
    public static final String NAME = "agent.yaml";

    /** Labels go into the agent's will, for which MQTT has 64 KiB. */
    private static final int MOST_SENT_BYTES = 32 << 10;

    private static final Pattern USER = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9_.@-]*\\$?");
    private static final List<String> PRIVILEGES =
            Stream.of(Privilege.values()).map(SettingsFile::wordFor).toList();

    private SettingsFile() {}

    public static Settings read(Path file) throws IOException, InvalidModelException {
        return read(file.toString(), Files.readAllBytes(file));
    }

    static Settings read(String name, byte[] content) throws IOException, InvalidModelException {
        return read(name, content, Settings.USUAL);
    }

    /** What a file leaves out is as it is {@code below}. So is each label and organisation that it does not name. */
    static Settings read(String name, byte[] content, Settings below) throws IOException, InvalidModelException {
        return Yaml.read(name, new ByteArrayInputStream(content), file -> settings(file, below));
    }

    /** Reads one that is to be sent to all instances of an agent. */
    public static Settings readForAll(String name, byte[] content) throws IOException, InvalidModelException {
        if (content.length > MOST_SENT_BYTES) {
            throw new IOException(name + " has over 32 KiB, which is more than an agent can be sent");
        }
        return Yaml.read(name, new ByteArrayInputStream(content), file -> {
            if (file.get("name").exists()) {
                file.get("name").key().problem("all instances get this file, so it cannot name one; remove name");
            }
            return settings(file, Settings.USUAL);
        });
    }

    /** As the file spells it. */
    public static String wordFor(Privilege privilege) {
        return privilege.name().toLowerCase(Locale.ROOT);
    }

    private static Settings settings(Yaml file, Settings below) {
        file.allowOnly(List.of(
                "name", "labels", "proxy", "no_proxy", "four_eyes", "organisations", "capacity", "price", "twins"));
        return new Settings(
                file.get("four_eyes").flag(below.fourEyes()),
                organisations(file.get("organisations"), below.organisations()),
                SiteKeys.read(file, below.site()),
                file.get("capacity").exists() || file.get("price").exists()
                        ? OfferKeys.read(file, below.offer())
                        : below.offer(),
                file.get("twins").exists() ? TwinKeys.read(file.get("twins")) : below.plugins());
    }

    private static Map<String, Terms> organisations(Yaml section, Map<String, Terms> below) {
        Map<String, Terms> terms = new HashMap<>(below);
        for (Yaml organisation : section.entries()) {
            checkName("organisation", organisation.name(), organisation.key());
            organisation.allowOnly(List.of("delegate", "user", "grant"));
            terms.put(
                    organisation.name(),
                    new Terms(
                            organisation.get("delegate").flag(false),
                            user(organisation.get("user")),
                            grants(organisation.get("grant"))));
        }
        return terms;
    }

    static void checkName(String what, String name, Yaml place) {
        try {
            Names.check(what, name);
        } catch (IllegalArgumentException e) {
            place.problem(String.valueOf(e.getMessage()));
        }
    }

    private static @Nullable String user(Yaml user) {
        String name = user.text().orElse(null);
        if (name != null && !USER.matcher(name).matches()) {
            user.problem("'" + name + "' cannot be a user; give the name or the number of a user of this gateway");
        }
        return name;
    }

    private static Set<Privilege> grants(Yaml list) {
        Set<Privilege> grants = EnumSet.noneOf(Privilege.class);
        for (Yaml item : list.items()) {
            item.oneOf("grant", PRIVILEGES)
                    .ifPresent(word -> grants.add(Privilege.valueOf(word.toUpperCase(Locale.ROOT))));
        }
        return grants;
    }
}
