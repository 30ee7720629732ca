package dev.tutti.agent.deployment;

import dev.tutti.agent.platform.NodeFolder;
import dev.tutti.agent.platform.Platform;
import dev.tutti.planner.unit.Lineage;
import dev.tutti.planner.unit.Step;
import dev.tutti.planner.unit.Unit;
import dev.tutti.storage.Digests;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The folders of one deployment's nodes. A deleted node's is kept for seven days. */
public final class NodeFolders {
    private static final Duration KEPT_FOR = Duration.ofDays(7);
    private static final int MOST_RECENT = 32;
    private static final Pattern UNFIT = Pattern.compile("[^A-Za-z0-9_-]");

    /** No right clock is earlier than this release. */
    private static final Instant PLAUSIBLE = Instant.parse("2027-01-01T00:00:00Z");

    /** Notes which node a kept folder was. */
    public record Deleted(String node, long epochMilli) {}

    private final Platform platform;
    private final Path living;
    private final Path deleted;

    /** A node's operations come in a row. */
    private final Map<String, NodeFolder> recent = new HashMap<>();

    NodeFolders(Platform platform, Path deployment) {
        this.platform = platform;
        living = deployment.resolve("nodes");
        deleted = deployment.resolve("deleted");
    }

    NodeFolder of(Unit unit) {
        if (recent.size() > MOST_RECENT) {
            recent.clear();
        }
        return recent.computeIfAbsent(unit.nodeId(), this::folderOf);
    }

    private NodeFolder folderOf(String nodeId) {
        String readable = UNFIT.matcher(Lineage.firstName(nodeId)).replaceAll("_");
        String name = readable.substring(0, Math.min(40, readable.length()));
        return new NodeFolder(living.resolve(name + "-" + Digests.of(nodeId).substring(0, 10)));
    }

    /** Its copies of the model's files can be large, and are not the only ones, so they go at once. */
    void retire(Unit node) throws IOException {
        NodeFolder folder = of(node);
        if (folder.isLent()) {
            // The notes go first, or after a crash they would pass for the agent's own copies.
            platform.disk().delete(folder.notes());
            platform.disk().delete(folder.work());
        }
        for (Step step : node.steps()) {
            for (String place : step.files().keySet()) {
                // A place may be anywhere, so what the agent has not put there itself is not its to remove.
                if (Files.exists(folder.noteOfCopy(place))) {
                    platform.disk().delete(folder.work().resolve(place));
                }
            }
        }
        retire(folder.path(), node.node());
    }

    private void retire(Path folder, String node) throws IOException {
        if (Files.exists(folder)) {
            platform.disk()
                    .write(
                            note(folder),
                            Json.write(new Deleted(node, platform.clock().millis())));
            Files.move(
                    folder, Files.createDirectories(deleted).resolve(folder.getFileName() + "-" + platform.newName()));
        }
    }

    /** Retires what a crash left behind, and removes what has been kept for long enough. */
    void sweep(List<Unit> nodes) throws IOException {
        Set<Path> inUse = nodes.stream().map(node -> of(node).path()).collect(Collectors.toSet());
        for (Path folder : Disk.list(living)) {
            if (!inUse.contains(folder)) {
                retire(folder, "");
            }
        }
        Instant now = platform.clock().instant();
        for (Path folder : now.isBefore(PLAUSIBLE) ? List.<Path>of() : Disk.list(deleted)) {
            Deleted note = noteIn(folder);
            Instant at = Instant.ofEpochMilli(note.epochMilli());
            if (at.isBefore(PLAUSIBLE) || at.isAfter(now)) {
                // The clock was wrong then, so the seven days begin now.
                platform.disk().write(note(folder), Json.write(new Deleted(note.node(), now.toEpochMilli())));
            } else if (at.plus(KEPT_FOR).isBefore(now)) {
                platform.disk().delete(folder);
            }
        }
    }

    /** Each node's log by its name: the living node's, or else that of the last one that was deleted. */
    SortedMap<String, Path> logs(List<Unit> nodes) throws IOException {
        SortedMap<String, Path> logs = new TreeMap<>();
        Map<String, Long> deletedAt = new HashMap<>();
        for (Path folder : Disk.list(deleted)) {
            Deleted note = noteIn(folder);
            if (!note.node().isEmpty()
                    && deletedAt.merge(note.node(), note.epochMilli(), Math::max) == note.epochMilli()) {
                logs.put(note.node(), new NodeFolder(folder).log());
            }
        }
        nodes.forEach(node -> logs.put(node.node(), of(node).log()));
        return logs;
    }

    private static Deleted noteIn(Path folder) {
        try {
            return Json.read(Deleted.class, note(folder));
        } catch (IOException lostInAPowerCut) {
            return new Deleted("", 0);
        }
    }

    private static Path note(Path folder) {
        return folder.resolve("deleted.json");
    }
}
