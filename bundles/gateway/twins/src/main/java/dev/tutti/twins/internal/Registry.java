package dev.tutti.twins.internal;

import dev.tutti.api.operation.OperationFailedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The gateway's twins, each under an id of its own. Its lock guards them, and the {@link Bus}. */
final class Registry {
    /** A node that has been created and has yet to start. */
    private record Claim(Naming by, Path stateFolder) {}

    private final Map<String, Twin> byId = new TreeMap<>();
    private final Map<Path, Twin> byFolder = new HashMap<>();
    private final Map<String, Claim> claims = new HashMap<>();
    private int values;

    /** Within a deployment an id may be on its way from one node to another, so only another's stands in the way. */
    void claim(String id, Naming by, Path stateFolder) throws OperationFailedException {
        Twin running = byId.get(id);
        Claim holder = running == null
                ? claims.get(id)
                : new Claim(new Naming(running.feed.environment()), running.feed.stateFolder());
        if (holder != null && !holder.by.deployment().equals(by.deployment()) && Files.exists(holder.stateFolder)) {
            throw taken(id, holder.by, by);
        }
        claims.put(id, new Claim(by, stateFolder));
    }

    /** In the place of its node's former one. */
    void add(Twin twin) throws OperationFailedException {
        Twin holder = byId.get(twin.id);
        if (holder != null && !holder.feed.stateFolder().equals(twin.feed.stateFolder())) {
            throw taken(twin.id, new Naming(holder.feed.environment()), new Naming(twin.feed.environment()));
        }
        remove(twin.feed.stateFolder());
        byId.put(twin.id, twin);
        byFolder.put(twin.feed.stateFolder(), twin);
        claims.remove(twin.id);
        values += twin.channels().size();
    }

    private static OperationFailedException taken(String id, Naming holder, Naming asker) {
        boolean mayKnow = asker.guest().isEmpty() || asker.guest().equals(holder.guest());
        return new OperationFailedException("the device id " + id + " is taken on this gateway"
                + (mayKnow ? ", by " + holder.node() + " of " + holder.deployment() : "")
                + "; give it another device_id");
    }

    @Nullable
    Twin remove(Path stateFolder) {
        Twin twin = byFolder.remove(stateFolder);
        if (twin != null) {
            byId.remove(twin.id);
            values -= twin.channels().size();
        }
        return twin;
    }

    @Nullable
    Twin withId(String id) {
        return byId.get(id);
    }

    @Nullable
    Twin of(Path stateFolder) {
        return byFolder.get(stateFolder);
    }

    /** How many all twins have together. */
    int values() {
        return values;
    }

    /** By id. */
    Collection<Twin> all() {
        return byId.values();
    }
}
