package dev.tutti.client.catalogue;

import static java.util.Objects.requireNonNull;

import dev.tutti.identity.Address;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Names;
import dev.tutti.protocol.content.ChunkTopics;
import dev.tutti.protocol.content.Content;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * One published version of a profile.
 *
 * @param entry the file that declares it
 * @param types its node types
 * @param content an archive of its files
 * @param salt see {@link ChunkTopics}
 * @param readers the organisations that it is published to
 */
public record Listing(
        ProfileName name,
        String entry,
        List<String> types,
        Content content,
        String salt,
        String publisher,
        long epochSecond,
        List<String> readers) {
    public Listing {
        requireNonNull(name);
        Names.check("file", entry);
        types = List.copyOf(types);
        requireNonNull(content);
        requireNonNull(salt);
        requireNonNull(publisher);
        readers = List.copyOf(readers);
    }

    ChunkTopics chunksFor(String reader) {
        return new ChunkTopics(Address.operatorsOf(reader), new DeploymentId("catalogue", name.organisation()), salt);
    }

    boolean hasTheFilesOf(Listing other) {
        return name.equals(other.name) && content.equals(other.content);
    }

    Listing alsoFor(Collection<String> others) {
        List<String> all = Stream.concat(readers.stream(), others.stream())
                .distinct()
                .sorted()
                .toList();
        return new Listing(name, entry, types, content, salt, publisher, epochSecond, all);
    }

    /** Another organisation does not learn who else has it. */
    Listing onlyFor(String reader) {
        return new Listing(name, entry, types, content, salt, publisher, epochSecond, List.of(reader));
    }
}
