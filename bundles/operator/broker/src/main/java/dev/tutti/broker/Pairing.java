package dev.tutti.broker;

import static java.util.Objects.requireNonNull;

import dev.tutti.identity.Certified;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Makes a broker's folder one of two nodes.
 *
 * @param node 1 or 2
 * @param urls those of the fleet's URLs that lead to this node
 * @param root vouches for both ends of the bridge, and for nothing else
 * @param own the URL at which the partner dials this node
 */
public record Pairing(int node, List<String> urls, Certified root, String own, String partner) {
    public static final String FILE = "pair.json";

    /** Marks a node that has never had a copy. Alone it would become the senior, and empty the other. */
    static final String UNCOPIED = "uncopied";

    public Pairing {
        if (node != 1 && node != 2) {
            throw new IllegalArgumentException("a pair has the nodes 1 and 2, and no " + node);
        }
        urls = List.copyOf(urls);
        requireNonNull(root);
        BrokerUrls.parse(List.of(own, partner));
    }

    public static Optional<Pairing> readFrom(Path folder) throws IOException {
        Path file = folder.resolve(FILE);
        return Files.exists(file) ? Optional.of(Json.read(Pairing.class, file)) : Optional.empty();
    }

    public void writeTo(Path folder) throws IOException {
        Disk.REAL.replace(folder.resolve(FILE), Json.write(this));
    }

    int other() {
        return 3 - node;
    }

    SideDoor ownDoor() {
        return door(own);
    }

    SideDoor partnersDoor() {
        return door(partner);
    }

    private SideDoor door(String url) {
        return new SideDoor(root, URI.create(url));
    }
}
