package dev.tutti.protocol.document;

import dev.tutti.identity.Names;
import java.util.Map;
import java.util.TreeMap;

/** What an organisation's operators get of another's deployment: the heads of their own agents, by name. */
public record Copies(Map<String, Head> heads) {
    public Copies {
        heads = new TreeMap<>(heads);
        heads.keySet().forEach(name -> Names.check("agent", name));
        if (heads.values().stream().map(Head::revision).distinct().count() != 1) {
            throw new IllegalArgumentException("the heads are not of one revision");
        }
    }

    /** For what is the same in all of them. */
    public Head any() {
        return heads.values().iterator().next();
    }
}
