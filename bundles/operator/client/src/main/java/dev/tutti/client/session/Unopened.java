package dev.tutti.client.session;

import dev.tutti.identity.Address;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.transport.Message;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Presences that have come. Opening one takes milliseconds, so it is not due until somebody wants to know of its agent. */
final class Unopened {
    private final List<Message> due = new ArrayList<>();
    private final Map<Address, Map<Instance, Message>> shelved = new HashMap<>();
    private final Set<Address> wanted = new HashSet<>();
    private boolean allWanted;

    /** Only opening tells which of two counts, so the one that gives up its place on the shelf is due. */
    void add(Instance sender, Message message) {
        if (allWanted || wanted.contains(sender.address())) {
            due.add(message);
            return;
        }
        Message earlier = shelved.computeIfAbsent(sender.address(), any -> new HashMap<>())
                .put(sender, message);
        if (earlier != null && !Arrays.equals(earlier.payload(), message.payload())) {
            due.add(earlier);
        }
    }

    /** From now on. */
    void want(Address agent) {
        Map<Instance, Message> waiting = wanted.add(agent) ? shelved.remove(agent) : null;
        if (waiting != null) {
            due.addAll(waiting.values());
        }
    }

    void wantAll() {
        allWanted = true;
        List.copyOf(shelved.keySet()).forEach(this::want);
    }

    boolean isAnyDue() {
        return !due.isEmpty();
    }

    List<Message> takeDue() {
        List<Message> all = List.copyOf(due);
        due.clear();
        return all;
    }
}
