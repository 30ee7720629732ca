package dev.tutti.client.plugin;

import dev.tutti.identity.Instance;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A plugin that an instance runs or should run, as of when it was last heard of.
 *
 * @param version null if none is at work
 * @param trouble why the one that was installed has been left out since the agent started, or null
 */
public record InstalledPlugin(
        Instance instance,
        boolean online,
        String name,
        @Nullable String version,
        @Nullable String trouble) {
    private static final String VERSION = "plugin.";
    private static final String TROUBLE = "left-out.";

    public static boolean isAboutOne(String fact) {
        return fact.startsWith(VERSION) || fact.startsWith(TROUBLE);
    }

    public static List<InstalledPlugin> of(Instance instance, boolean online, Map<String, String> facts) {
        return facts.keySet().stream()
                .filter(InstalledPlugin::isAboutOne)
                .map(fact -> fact.substring(fact.indexOf('.') + 1))
                .distinct()
                .sorted()
                .map(name -> new InstalledPlugin(
                        instance, online, name, facts.get(VERSION + name), facts.get(TROUBLE + name)))
                .toList();
    }
}
