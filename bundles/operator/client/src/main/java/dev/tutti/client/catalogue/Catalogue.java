package dev.tutti.client.catalogue;

import static java.util.stream.Collectors.joining;

import dev.tutti.client.Locks;
import dev.tutti.client.RefusedException;
import dev.tutti.client.model.Published;
import dev.tutti.client.session.Fetching;
import dev.tutti.client.session.Session;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Role;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.content.ChunkStore;
import dev.tutti.protocol.content.Download;
import dev.tutti.protocol.transport.Message;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import dev.tutti.tosca.Csar;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The profiles that have been published to an organisation. They are on the broker, and on the disk of each who has
 * used one. A version that is on disk is never fetched again, so nothing can change it.
 */
public final class Catalogue implements Published {
    private static final String LISTING = "listing.json";
    private static final int MOST_FROM_EACH = 2_000;
    private static final int MOST_NAMED = 10;

    private final Session session;
    private final Path folder;
    private final Map<String, Map<Topic, Listing>> onBroker = new HashMap<>();
    private boolean listening;

    public Catalogue(Session session, Path folder) {
        this.session = session;
        this.folder = folder;
    }

    /** By name and version. One with several contents on the broker is there once for each. */
    public List<Listing> listings() throws IOException, InterruptedException {
        List<Listing> all = kept();
        Set<ProfileName> known = all.stream().map(Listing::name).collect(Collectors.toSet());
        Set<List<Object>> seen = new HashSet<>();
        served().stream()
                .filter(each -> !known.contains(each.name()) && seen.add(List.of(each.name(), each.content())))
                .forEach(all::add);
        all.sort(Comparator.comparing(Listing::name, ProfileName.ORDER));
        return all;
    }

    /** The organisation's own, and those of others that have been used here: no other can make a check wait for its files. */
    public List<Listing> relevant() throws IOException, InterruptedException {
        List<Listing> kept = kept();
        return listings().stream()
                .filter(each -> each.name().organisation().equals(organisation()) || kept.contains(each))
                .toList();
    }

    @Override
    public Path entryOf(String written) throws IOException, InterruptedException {
        ProfileName name;
        try {
            name = ProfileName.parse(written);
        } catch (IllegalArgumentException e) {
            throw new NoSuchFileException(written, null, e.getMessage());
        }
        Listing listing = keptAs(name);
        if (listing == null) {
            listing = find(name);
            fetch(listing);
        }
        return folderOf(name).resolve("files").resolve(listing.entry());
    }

    /** Copies to this machine all that its own organisation has published. */
    public void keepOwn() throws IOException, InterruptedException {
        for (Listing listing : listings()) {
            if (listing.name().organisation().equals(organisation())) {
                entryOf(listing.name().toString());
            }
        }
    }

    private Listing find(ProfileName name) throws IOException, InterruptedException {
        List<Listing> all = listings();
        List<Listing> found =
                all.stream().filter(each -> each.name().equals(name)).toList();
        if (found.size() == 1) {
            return found.get(0);
        } else if (!found.isEmpty()) {
            throw new NoSuchFileException(
                    name.toString(), null, "it has been published twice, with other files; use another version");
        }
        String versions = all.stream()
                .map(Listing::name)
                .filter(each -> each.family().equals(name.family()))
                .sorted(ProfileName.ORDER.reversed())
                .limit(MOST_NAMED)
                .map(ProfileName::version)
                .collect(joining(", "));
        throw new NoSuchFileException(
                name.toString(),
                null,
                versions.isEmpty()
                        ? "it is not published to " + organisation() + "; `tutti catalogue list` shows what is"
                        : "its versions are " + versions);
    }

    private void fetch(Listing listing) throws IOException, InterruptedException {
        ChunkStore chunks = chunksOf(listing.name());
        var download = new Download(chunks, listing.chunksFor(organisation()), listing.content());
        if (!Fetching.complete(session, download, listing.name().toString())) {
            throw new RefusedException("the broker has lost part of " + listing.name()
                    + "; its publisher puts it back with `tutti catalogue publish`");
        }
        keep(listing, chunks);
    }

    /** Unpacks a version whose chunks are at hand. Its listing is written last, and says that it is whole. */
    void keep(Listing listing, ChunkStore chunks) throws IOException {
        Path own = folderOf(listing.name());
        Closeable lock = Locks.on(folder);
        try (lock) {
            if (keptAs(listing.name()) == null) {
                Path draft = own.resolve("draft");
                Disk.REAL.delete(draft);
                Disk.REAL.delete(own.resolve("files"));
                chunks.makeSafe();
                try (InputStream archive = chunks.open(listing.content())) {
                    Csar.unpack(archive, draft, Publication.MOST_BYTES);
                }
                Disk.REAL.publish(draft, own.resolve("files"));
            }
            Disk.REAL.replace(own.resolve(LISTING), Json.write(listing));
        }
    }

    ChunkStore chunksOf(ProfileName name) {
        return new ChunkStore(Disk.REAL, folderOf(name).resolve("chunks"));
    }

    List<Listing> kept() throws IOException {
        List<Listing> kept = new ArrayList<>();
        for (Path each : Disk.list(folder)) {
            if (Files.exists(each.resolve(LISTING))) {
                kept.add(Json.read(Listing.class, each.resolve(LISTING)));
            }
        }
        return kept;
    }

    private @Nullable Listing keptAs(ProfileName name) throws IOException {
        Path file = folderOf(name).resolve(LISTING);
        return Files.exists(file) ? Json.read(Listing.class, file) : null;
    }

    /** Those that the broker has. */
    List<Listing> served() throws IOException, InterruptedException {
        if (!listening) {
            listening = true;
            session.onConnect(onBroker::clear);
            session.read(Topic.Kind.CATALOGUE, this::read);
            session.subscribe(Topic.filter(session.self().address(), Instance.ALL, Topic.Kind.CATALOGUE, "#"));
        }
        session.sync();
        return onBroker.values().stream()
                .flatMap(each -> each.values().stream())
                .toList();
    }

    private void read(Topic topic, Message message) throws IOException {
        if (topic.to().equals(session.self().address())) {
            Letter letter = session.keyring().open(message);
            Listing listing = letter.read(Listing.class);
            String from = letter.signer().organisation();
            Map<Topic, Listing> theirs = onBroker.computeIfAbsent(from, any -> new HashMap<>());
            if (letter.signer().has(Role.DEPLOY)
                    && listing.name().organisation().equals(from)
                    && theirs.size() < MOST_FROM_EACH) {
                theirs.put(topic, listing);
            }
        }
    }

    private Path folderOf(ProfileName name) {
        return folder.resolve(name.key());
    }

    String organisation() {
        return session.self().address().organisation();
    }
}
