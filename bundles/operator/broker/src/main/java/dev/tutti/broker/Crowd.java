package dev.tutti.broker;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The clients that are logged in, and each organisation's share of the broker's memory. */
final class Crowd {
    /** An organisation's clients. Those in its lobby have a share of their own, since a former admin can get in there. */
    final class Share {
        private final Set<ClientHandler> clients = new HashSet<>();
        private long subscriptions;

        /** Returns whether there was room. */
        boolean add(ClientHandler client) {
            return clients.size() < limits.connections() && clients.add(client);
        }

        void remove(ClientHandler client) {
            clients.remove(client);
        }

        boolean hasRoomFor(int moreSubscriptions) {
            return subscriptions + moreSubscriptions <= limits.subscriptions();
        }

        void countSubscriptions(int more) {
            subscriptions += more;
        }

        private long backlog() {
            return clients.stream().mapToLong(ClientHandler::backlog).sum();
        }
    }

    private final Limits limits;
    private final Map<String, Share> shares = new HashMap<>();

    Crowd(Limits limits) {
        this.limits = limits;
    }

    Share shareOf(Guest guest) {
        return shares.computeIfAbsent(guest.account(), any -> new Share());
    }

    List<ClientHandler> all() {
        return shares.values().stream().flatMap(share -> share.clients.stream()).toList();
    }

    /** When waiting messages take too much memory: the slowest client of the organisation for which most are waiting. */
    Optional<ClientHandler> straggler(long memoryInUse) {
        return memoryInUse <= limits.backlog()
                ? Optional.empty()
                : shares.values().stream()
                        .max(Comparator.comparingLong(Share::backlog))
                        .flatMap(share -> share.clients.stream().max(Comparator.comparingLong(ClientHandler::backlog)))
                        .filter(client -> client.backlog() > 0);
    }
}
