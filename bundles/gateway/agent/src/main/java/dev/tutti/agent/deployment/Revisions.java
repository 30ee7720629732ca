package dev.tutti.agent.deployment;

import static java.util.Objects.requireNonNull;

import dev.tutti.agent.sites.OwnInputs;
import dev.tutti.planner.unit.Blueprint;
import dev.tutti.planner.unit.Lineage;
import dev.tutti.protocol.content.ChunkStore;
import dev.tutti.protocol.content.Content;
import dev.tutti.protocol.document.Head;
import dev.tutti.protocol.document.Revision;
import dev.tutti.protocol.document.Sheet;
import dev.tutti.storage.Disk;
import dev.tutti.tosca.Csar;
import dev.tutti.tosca.Inputs;
import dev.tutti.tosca.Model;
import dev.tutti.tosca.ModelReader;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Topology;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The heads of one deployment that are still needed, with their subgraphs unpacked and read. */
final class Revisions {
    private final Disk disk;
    private final Path folder;
    private final Path trees;
    private final ChunkStore chunks;
    private final TreeMap<Long, SignedHead> heads = new TreeMap<>();
    private final Map<Long, Blueprint> blueprints = new HashMap<>();
    private final Map<Long, Path> places = new HashMap<>();

    Revisions(Disk disk, Path folder) {
        this.disk = disk;
        this.folder = folder;
        trees = folder.resolve("subgraphs");
        chunks = new ChunkStore(disk, folder.resolve("chunks"));
    }

    ChunkStore chunks() {
        return chunks;
    }

    OwnInputs ownInputs() {
        return new OwnInputs(disk, folder);
    }

    /** Whether any of the loaded ones reads this instance's labels or facts. */
    boolean describeInstance() {
        return blueprints.values().stream()
                .anyMatch(blueprint -> !blueprint.descriptions().isEmpty());
    }

    void add(SignedHead head) {
        heads.put(head.rank(), head);
    }

    List<SignedHead> heads() {
        return List.copyOf(heads.values());
    }

    @Nullable
    SignedHead newest() {
        return heads.isEmpty() ? null : heads.lastEntry().getValue();
    }

    @Nullable
    Head head(long revision) {
        SignedHead signed = heads.get(revision);
        return signed == null ? null : signed.head();
    }

    /** That of the newest, if it has been admitted too. */
    @Nullable
    Head stable() {
        Head named = heads.lastEntry().getValue().head().stable();
        return named == null ? null : head(named.revision().rank());
    }

    /** One that has been loaded. */
    Blueprint blueprint(long revision) {
        return requireNonNull(blueprints.get(revision));
    }

    @Nullable
    Blueprint loaded(Head head) {
        return blueprints.get(head.revision().rank());
    }

    /** Null until it has been loaded. */
    @Nullable
    Blueprint newestBlueprint() {
        return blueprints.get(heads.lastKey());
    }

    /** The names of the secrets that the loaded ones use. */
    Set<String> secrets() {
        Set<String> names = new HashSet<>();
        blueprints
                .values()
                .forEach(blueprint -> names.addAll(blueprint.secrets().values()));
        return names;
    }

    Path treeOf(long revision) {
        return places.computeIfAbsent(
                revision,
                any -> treeOf(requireNonNull(
                        requireNonNull(heads.get(revision)).head().subgraph())));
    }

    /** Needs all the chunks of the revision's subgraph, unless that has been unpacked before. */
    Blueprint load(long revision) throws IOException {
        SignedHead signed = heads.get(revision);
        if (signed == null) {
            throw new NoSuchFileException("the head of revision " + Revision.numberOf(revision));
        }
        Blueprint blueprint = blueprints.get(revision);
        if (blueprint == null) {
            Lineage lineage = signed.lineage();
            Content subgraph = signed.head().subgraph();
            blueprint = subgraph == null
                    ? new Blueprint(revision, lineage)
                    : Blueprint.of(
                            revision, lineage, read(subgraph, signed.head().sheet()));
            blueprints.put(revision, blueprint);
        }
        return blueprint;
    }

    private Topology read(Content subgraph, @Nullable Sheet sheet) throws IOException {
        Path tree = treeOf(subgraph);
        if (!Files.exists(tree)) {
            unpack(subgraph, tree);
        }
        try (Model model = new ModelReader(List.of(), List.of())
                .read(tree, sheet == null ? Inputs.NONE : ownInputs().of(sheet))) {
            return model.topology();
        } catch (InvalidModelException e) {
            throw new IOException(
                    "this agent cannot read its subgraph: "
                            + e.problems().get(0).message(),
                    e);
        }
    }

    private void unpack(Content subgraph, Path tree) throws IOException {
        Path draft = trees.resolve("unpacking");
        disk.delete(draft);
        try (InputStream archive = chunks.open(subgraph)) {
            Csar.unpack(archive, Files.createDirectories(draft));
            // An archive keeps no run bits, and scripts call each other.
            try (Stream<Path> files = Files.walk(draft)) {
                for (Path file : files.toList()) {
                    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
                }
            }
            disk.publish(draft, tree);
        } finally {
            disk.delete(draft);
        }
    }

    /** Forgets all other revisions but the newest. Their files go with {@link #sweep}, once the journal agrees. */
    void keepOnly(Set<Long> revisions) {
        long newest = heads.lastKey();
        Head stable = stable();
        long spare = stable == null ? newest : stable.revision().rank();
        heads.keySet().removeIf(rank -> rank != newest && rank != spare && !revisions.contains(rank));
        blueprints.keySet().retainAll(heads.keySet());
        places.keySet().retainAll(heads.keySet());
    }

    void sweep() throws IOException {
        List<Content> used = heads.values().stream()
                .map(signed -> signed.head().subgraph())
                .filter(Objects::nonNull)
                .toList();
        List<Content> kept = new ArrayList<>(used);
        if (Files.exists(folder.resolve(OwnInputs.FOLDER))) {
            kept.add(ownInputs()
                    .keepOnly(heads.values().stream()
                            .flatMap(signed -> Stream.ofNullable(signed.head().sheet()))
                            .toList()));
        }
        chunks.keepOnly(kept);
        for (Path tree : Disk.list(trees)) {
            if (used.stream().map(this::treeOf).noneMatch(tree::equals)) {
                // Renamed first, so that a tree that is there at all is whole.
                Path doomed = trees.resolve("unpacking");
                if (!tree.equals(doomed)) {
                    disk.delete(doomed);
                    disk.publish(tree, doomed);
                }
                disk.delete(doomed);
            }
        }
    }

    private Path treeOf(Content subgraph) {
        return trees.resolve(subgraph.digest().substring(0, 16));
    }
}
