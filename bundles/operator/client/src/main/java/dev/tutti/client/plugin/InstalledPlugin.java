package dev.tutti.client.plugin;

import dev.tutti.client.session.Inventory;
import dev.tutti.identity.Instance;
import java.util.List;

/** A plugin that an instance runs, or ran when it was last heard of. */
public record InstalledPlugin(Instance instance, boolean online, String name, String version) {
    /** Begins the name of the fact that holds a plugin's version. */
    public static final String FACT = "plugin.";

    public static List<InstalledPlugin> of(Inventory.Item item) {
        return item.facts().entrySet().stream()
                .filter(fact -> fact.getKey().startsWith(FACT))
                .map(fact -> new InstalledPlugin(
                        item.instance(), item.online(), fact.getKey().substring(FACT.length()), fact.getValue()))
                .toList();
    }
}
