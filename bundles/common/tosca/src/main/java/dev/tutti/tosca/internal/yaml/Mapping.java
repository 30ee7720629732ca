package dev.tutti.tosca.internal.yaml;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A map's values, which know their keys. Nearly all maps are small, and a hash table would triple their size. */
final class Mapping implements Element.Content {
    private static final int SCANNED = 8;

    final List<Element> entries = new ArrayList<>(2);
    private @Nullable Map<String, Element> index;

    @Nullable
    Element find(String key) {
        if (index != null) {
            return index.get(key);
        }
        int hash = key.hashCode();
        for (int i = 0; i < entries.size(); i++) {
            Element entry = entries.get(i);
            if (entry.name.hashCode() == hash && entry.name.equals(key)) {
                return entry;
            }
        }
        return null;
    }

    /** Its key must be new. */
    void add(Element entry) {
        entries.add(entry);
        if (index != null) {
            index.put(entry.name, entry);
        } else if (entries.size() > SCANNED) {
            index = new HashMap<>();
            for (Element each : entries) {
                index.put(each.name, each);
            }
        }
    }
}
