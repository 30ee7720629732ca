package dev.tutti.client.deployment;

import static java.util.Objects.requireNonNull;

import dev.tutti.client.Locks;
import dev.tutti.client.RefusedException;
import dev.tutti.client.model.Source;
import dev.tutti.client.policy.Policies;
import dev.tutti.client.policy.Resident;
import dev.tutti.client.policy.Scene;
import dev.tutti.client.session.Fetching;
import dev.tutti.client.session.Session;
import dev.tutti.client.sites.Handout;
import dev.tutti.client.sites.Table;
import dev.tutti.client.sites.Tables;
import dev.tutti.identity.DeploymentId;
import dev.tutti.protocol.content.ChunkStore;
import dev.tutti.protocol.content.ChunkTopics;
import dev.tutti.protocol.content.Content;
import dev.tutti.protocol.content.Download;
import dev.tutti.protocol.document.Sheet;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import dev.tutti.tosca.Csar;
import dev.tutti.tosca.Inputs;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One deployment's record on the operator's disk. What it lacks is fetched from the broker. */
final class Archive {

    private static final int MOST_REMEMBERED = 4;

    private final Session session;
    private final DeploymentId id;
    private final Disk disk;
    private final Path folder;
    private final ChunkStore chunks;
    private final Map<Content, RecordedDetails> read = new HashMap<>();
    private final Map<Sheet, Table> tables = new HashMap<>();

    Archive(Session session, DeploymentId id, Disk disk, Path folder) {
        this.session = session;
        this.id = id;
        this.disk = disk;
        this.folder = folder;
        chunks = new ChunkStore(disk, folder.resolve("chunks"));
    }

    static Path historyIn(Path folder) {
        return folder.resolve("history.json");
    }

    ChunkStore chunks() {
        return chunks;
    }

    /** Lets one command at a time on this machine make a revision. */
    Closeable lock() throws IOException {
        return Locks.on(folder);
    }

    @Nullable
    History history() throws IOException {
        return Files.exists(historyIn(folder)) ? Json.read(History.class, historyIn(folder)) : null;
    }

    /** Call with the lock held. */
    void save(History history, Details details) throws IOException {
        chunks.keepOnly(Stream.concat(history.contents().stream(), details.subgraphs().stream())
                .toList());
        chunks.makeSafe();
        disk.replace(historyIn(folder), Json.write(history));
    }

    boolean isAtHand(@Nullable Content content) throws IOException {
        return content != null && chunks.missing(content).isEmpty();
    }

    Details details(History history, History.Entry entry) throws IOException, InterruptedException {
        return recorded(history, entry).details();
    }

    private RecordedDetails recorded(History history, History.Entry entry) throws IOException, InterruptedException {
        Content content = requireNonNull(entry.details());
        RecordedDetails details = read.get(content);
        if (details == null) {
            try (InputStream json = open(history.salt(), content)) {
                details = RecordedDetails.read(json.readAllBytes());
            }
            remember(content, details);
        }
        return details;
    }

    /** Those of the newest revision, if there is one. */
    Tables tables(@Nullable History history) throws IOException, InterruptedException {
        return history == null ? Tables.NONE : tables(history, history.current());
    }

    Tables tables(History history, History.Entry entry) throws IOException, InterruptedException {
        Map<String, Table> byAgent = new TreeMap<>();
        if (!tables.keySet().containsAll(entry.sheets().values())) {
            tables.keySet()
                    .retainAll(Stream.of(entry, history.current())
                            .flatMap(each -> each.sheets().values().stream())
                            .collect(Collectors.toSet()));
        }
        for (Map.Entry<String, Sheet> sheet : entry.sheets().entrySet()) {
            byAgent.put(sheet.getKey(), table(history.salt(), sheet.getValue()));
        }
        return new Tables(byAgent, "");
    }

    Handout handout(@Nullable History history) throws IOException, InterruptedException {
        if (history == null) {
            return Handout.NONE;
        }
        History.Entry stable = history.stableIn(details(history, history.current()));
        return new Handout(tables(history), stable == null ? Tables.NONE : tables(history, stable));
    }

    Table table(String salt, Sheet sheet) throws IOException, InterruptedException {
        Table table = tables.get(sheet);
        if (table == null) {
            try (InputStream rows = open(salt, sheet.rows())) {
                table = Table.read(sheet, rows, chunks);
            }
            tables.put(sheet, table);
        }
        return table;
    }

    void forgetTables() {
        tables.clear();
    }

    /** They share what they can with those of the newest revision of {@code earlier}. */
    Content add(Details details, @Nullable History earlier) throws IOException, InterruptedException {
        RecordedDetails next = earlier == null
                ? RecordedDetails.of(details)
                : recorded(earlier, earlier.current()).followedBy(details);
        Content content = next.addTo(chunks);
        remember(content, next);
        return content;
    }

    private void remember(Content content, RecordedDetails details) {
        if (read.size() >= MOST_REMEMBERED) {
            read.clear();
        }
        read.put(content, details);
    }

    /** Something to do with a folder that is removed afterwards. */
    interface InScratch<T> {
        T use(Path scratch) throws IOException, InterruptedException, InvalidModelException;
    }

    <T> T inScratch(InScratch<T> work) throws IOException, InterruptedException {
        Path scratch = Files.createDirectories(folder.resolve("scratch-" + session.newName()));
        try {
            return work.use(scratch);
        } catch (InvalidModelException e) {
            throw new RefusedException(
                    "the recorded model cannot be used: " + e.problems().get(0).message());
        } finally {
            disk.delete(scratch);
        }
    }

    /** Revision 0, like an undeploy, has no model. */
    Details unpack(History history, int revision, Path target) throws IOException, InterruptedException {
        if (revision == 0) {
            return Details.NONE;
        }
        History.Entry entry = history.kept(revision);
        if (entry == null) {
            throw new RefusedException("the model of revision " + revision
                    + " is not kept; only those of the newest revisions since the last undeploy are");
        }
        if (entry.model() != null) {
            try (InputStream model = open(history.salt(), entry.model())) {
                Csar.unpack(model, target);
            }
        }
        return details(history, entry);
    }

    /** Reads a recorded model, by way of an empty folder. */
    Source source(History history, Content model, Path scratch)
            throws IOException, InterruptedException, InvalidModelException {
        InputStream archive = open(history.salt(), model);
        Closeable aside = session.line().stepAside();
        try (aside;
                archive) {
            Csar.unpack(archive, scratch);
            return Source.read(scratch, List.of(), Inputs.NONE);
        }
    }

    /** The nodes of a revision, as policies see them. */
    Map<String, Resident> residents(History history, History.Entry entry, Policies policies)
            throws IOException, InterruptedException {
        Content model = entry.model();
        return model == null
                ? Map.of()
                : inScratch(scratch -> {
                    try (Source source = source(history, model, scratch)) {
                        return policies.residentsOf(Scene.ofModel(source));
                    }
                });
    }

    void fetch(String salt, List<Content> contents) throws IOException, InterruptedException {
        for (Content content : contents) {
            open(salt, content).close();
        }
    }

    InputStream open(String salt, Content content) throws IOException, InterruptedException {
        var download = new Download(chunks, new ChunkTopics(session.self().address(), id, salt), content);
        if (!Fetching.complete(session, download, "the record of " + id.id())) {
            throw new RefusedException("the broker has lost part of the record of " + id.id() + "; run `tutti wait "
                    + id.id() + "` where it was last deployed from, to put it back");
        }
        return chunks.open(content);
    }
}
