package dev.tutti.client.image;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;

/** What goes where on a gateway. */
final class Layout {
    static final String RUNTIME = "/opt/tutti";
    static final String SEEDS = "/etc/tutti";
    static final String STATE = "/var/lib/tutti";

    /** They are made if they are missing, and keep what they hold. */
    static final Map<String, Integer> FOLDERS = Map.of(SEEDS, Item.PRIVATE_FOLDER, STATE, Item.PRIVATE_FOLDER);

    private static final String UNIT = "/etc/systemd/system/tutti-agent.service";

    private Layout() {}

    /** Each replaces what is in its place. */
    static Map<String, Item> items(AgentRuntime runtime, Map<String, byte[]> seeds) {
        Map<String, Item> items = new LinkedHashMap<>();
        items.put(RUNTIME, runtime.tree());
        items.put("/usr/bin/tutti-agent", new Item.Link(RUNTIME + "/" + AgentRuntime.PROGRAM));
        items.put(UNIT, runtime.unit());
        items.put("/etc/systemd/system/multi-user.target.wants/tutti-agent.service", new Item.Link(UNIT));
        long now = Instant.now().getEpochSecond();
        seeds.forEach((name, content) -> items.put(SEEDS + "/" + name, new Item.File(Item.PRIVATE_FILE, now, content)));
        return items;
    }
}
