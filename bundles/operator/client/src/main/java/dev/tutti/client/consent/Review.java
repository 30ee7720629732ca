package dev.tutti.client.consent;

import dev.tutti.client.RefusedException;
import dev.tutti.client.deployment.Approvable;
import dev.tutti.identity.Address;
import dev.tutti.identity.DeploymentId;
import dev.tutti.planner.unit.Terms;
import dev.tutti.protocol.document.Head;
import dev.tutti.storage.Digests;
import dev.tutti.storage.Disk;
import dev.tutti.tosca.Csar;
import dev.tutti.tosca.Inputs;
import dev.tutti.tosca.Model;
import dev.tutti.tosca.ModelReader;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Slot;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What one agent would run, for a person to read before they sign it.
 *
 * @param digest of the subgraph, which is what is signed; nothing for a removal
 * @param sinceLast whether the files are compared with what was last approved from this machine, or with nothing
 * @param releases the values that the agent would send, by recipient
 * @param files those that differ
 */
public record Review(
        Address agent,
        int revision,
        String digest,
        boolean sinceLast,
        Map<String, List<String>> releases,
        List<FileChange> files) {

    /** They are kept and compared as if they were a file of the subgraph. */
    private static final String INPUTS = "(inputs by instance)";

    /** A unified diff; or one line with the size and digest, for what is not text. */
    public record FileChange(String path, List<String> lines) {}

    /** {@code approved} is the folder in which {@link #remember} keeps subgraphs. */
    public static Review of(Approvable deployment, Address agent, Head head, Path approved)
            throws IOException, InterruptedException {
        List<String> rows = head.subgraph() == null || head.sheet() == null
                ? List.of()
                : deployment.tableOf(head).lines();
        InputStream archive = head.subgraph() == null ? InputStream.nullInputStream() : deployment.subgraphOf(head);
        Closeable aside = deployment.stepAside();
        try (aside;
                archive) {
            return of(deployment.id(), agent, head, archive, rows, approved);
        }
    }

    private static Review of(
            DeploymentId id, Address agent, Head head, InputStream archive, List<String> rows, Path approved)
            throws IOException {
        Path before = approved.resolve(agent.name());
        Path after = draftOf(agent, approved);
        Disk.REAL.delete(after);
        Files.createDirectories(after);
        Map<String, List<String>> releases = new LinkedHashMap<>();
        if (head.subgraph() != null) {
            Csar.unpack(archive, after);
            if (Files.exists(after.resolve(INPUTS))) {
                throw new RefusedException("its subgraph has a file called " + INPUTS + ", which could pass for them");
            } else if (head.sheet() != null) {
                Files.write(after.resolve(INPUTS), rows);
            }
            termsOf(after).exchanges().forEach((peer, exchange) -> {
                if (!exchange.releases().isEmpty()) {
                    releases.put(
                            id.fullNameOf(peer),
                            exchange.releases().keySet().stream()
                                    .map(Slot::toString)
                                    .toList());
                }
            });
        }
        return new Review(
                agent, head.revision().number(), head.digest(), Files.exists(before), releases, changes(before, after));
    }

    /** Of all files that differ between two folders, either of which may be missing. */
    public static List<FileChange> changes(Path before, Path after) throws IOException {
        SortedSet<String> paths = filesIn(after);
        paths.addAll(filesIn(before));
        List<FileChange> files = new ArrayList<>();
        var diffs = new Diffs();
        for (String path : paths) {
            if (!digestOf(before.resolve(path)).equals(digestOf(after.resolve(path)))) {
                files.add(new FileChange(
                        path,
                        path.equals(INPUTS)
                                ? rowsThatDiffer(before.resolve(path), after.resolve(path))
                                : diffs.between(before.resolve(path), after.resolve(path))));
            }
        }
        return files;
    }

    /** The next review is of what has changed since this one. */
    public void remember(Path approved) throws IOException {
        Disk.REAL.delete(approved.resolve(agent.name()));
        Files.move(draftOf(agent, approved), approved.resolve(agent.name()));
    }

    private static Path draftOf(Address agent, Path approved) {
        return approved.resolve("." + agent.name());
    }

    /** Read just as the agent reads it. */
    private static Terms termsOf(Path subgraph) throws IOException {
        try (Model model = new ModelReader(List.of(), List.of()).read(subgraph, Inputs.NONE)) {
            return Terms.of(model.topology());
        } catch (InvalidModelException e) {
            throw new RefusedException(
                    "its subgraph cannot be read: " + e.problems().get(0).message());
        }
    }

    private static SortedSet<String> filesIn(Path folder) throws IOException {
        try (Stream<Path> tree = Files.exists(folder) ? Files.walk(folder) : Stream.empty()) {
            return tree.filter(Files::isRegularFile)
                    .map(file -> folder.relativize(file).toString())
                    .collect(Collectors.toCollection(TreeSet::new));
        }
    }

    private static String digestOf(Path file) throws IOException {
        return Files.isRegularFile(file) ? Digests.of(file) : "";
    }

    /** Each line names its instance, so this needs no search for the shortest way, whose cost grows with the square. */
    private static List<String> rowsThatDiffer(Path before, Path after) throws IOException {
        Set<String> then = new LinkedHashSet<>(Files.exists(before) ? Files.readAllLines(before) : List.of());
        Set<String> now = new LinkedHashSet<>(Files.exists(after) ? Files.readAllLines(after) : List.of());
        return Stream.concat(
                        then.stream().filter(line -> !now.contains(line)).map(line -> "-" + line),
                        now.stream().filter(line -> !then.contains(line)).map(line -> "+" + line))
                .sorted(Comparator.comparing(line -> line.substring(1, Math.max(1, line.indexOf(':')))))
                .toList();
    }
}
