package dev.tutti.governance.audit;

import dev.tutti.identity.Address;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Names;
import dev.tutti.protocol.Topic;
import java.util.Comparator;

/** One writer's chain. A writer that starts with empty state begins another. */
public record Chain(Instance writer, String name) {
    static final Comparator<Chain> ORDER = Comparator.comparing(Chain::toString);

    public Chain {
        Names.check("chain", name);
    }

    static Chain of(Topic topic) {
        return new Chain(topic.from(), topic.subject());
    }

    /** Reads what {@link #key} has made. */
    static Chain ofKey(String key) {
        String[] parts = key.split("\\+", -1);
        if (parts.length != 4) {
            throw new IllegalArgumentException("not the name of a chain");
        }
        return new Chain(new Instance(new Address(parts[1], parts[0]), parts[2]), parts[3]);
    }

    /** Safe as a file's name. */
    String key() {
        return String.join("+", organisation(), writer.address().name(), writer.name(), name);
    }

    String organisation() {
        return writer.address().organisation();
    }

    @Override
    public String toString() {
        return writer + ", chain " + name;
    }
}
