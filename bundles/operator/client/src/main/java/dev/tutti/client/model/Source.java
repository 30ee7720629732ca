package dev.tutti.client.model;

import static java.util.Objects.requireNonNull;

import dev.tutti.client.RefusedException;
import dev.tutti.client.plugin.KnownTypes;
import dev.tutti.client.sites.InputsFile;
import dev.tutti.client.sites.Tables;
import dev.tutti.planner.TuttiTypes;
import dev.tutti.planner.split.Placement;
import dev.tutti.planner.split.Split;
import dev.tutti.planner.split.Strategy;
import dev.tutti.planner.split.Subgraph;
import dev.tutti.planner.unit.Companion;
import dev.tutti.protocol.content.ChunkStore;
import dev.tutti.storage.Digests;
import dev.tutti.tosca.Csar;
import dev.tutti.tosca.Fetcher;
import dev.tutti.tosca.Inputs;
import dev.tutti.tosca.Model;
import dev.tutti.tosca.ModelReader;
import dev.tutti.tosca.OpenInputs;
import dev.tutti.tosca.TemplateWriter;
import dev.tutti.tosca.model.Artifact;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Problem;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ForkJoinTask;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A model that has been read, with the files that its artifacts name. It is open until it is closed. */
public final class Source implements AutoCloseable {
    private final Model model;
    private Topology topology;
    private @Nullable InputsFile instanceInputs;
    private Tables tables = Tables.NONE;
    private final Map<String, String> digests = new HashMap<>();
    private final Map<String, List<String>> files = new HashMap<>();

    private Source(Model model, Topology topology) {
        this.model = model;
        this.topology = topology;
    }

    /** Checks TOSCA alone, with Tutti's types. It needs no inputs and no artifact files. */
    public static Model validate(Path model, List<Path> profilePath, Inputs inputs)
            throws InvalidModelException, IOException {
        return validate(model, profilePath, Published.NONE, inputs);
    }

    /** The same for a model that may import published profiles. */
    public static Model validate(Path model, List<Path> profilePath, Published published, Inputs inputs)
            throws InvalidModelException, IOException {
        return validate(model, profilePath, published, inputs, WebFetcher.USUAL);
    }

    public static Model validate(
            Path model, List<Path> profilePath, Published published, Inputs inputs, Fetcher fetcher)
            throws InvalidModelException, IOException {
        return new ModelReader(KnownTypes.along(profilePath, published), profilePath, fetcher).read(model, inputs);
    }

    public static Source read(Path model, List<Path> profilePath, Inputs inputs)
            throws InvalidModelException, IOException {
        return read(model, profilePath, Published.NONE, inputs);
    }

    /** The same for a model that may import published profiles. */
    public static Source read(Path model, List<Path> profilePath, Published published, Inputs inputs)
            throws InvalidModelException, IOException {
        return of(validate(model, profilePath, published, inputs));
    }

    /** The local files that a profile's types name, whether or not a node is of them; not those of what it imports by name. */
    public static List<Artifact> artifactsOfTypes(Path profile, List<Path> profilePath, Published published)
            throws InvalidModelException, IOException {
        return new ModelReader(KnownTypes.along(profilePath, published), profilePath)
                .artifactsOfTypes(profile).stream()
                        .filter(artifact -> TuttiTypes.isFile(artifact)
                                && artifact.url() == null
                                && Artifact.profileFolderOf(artifact.file()).isEmpty())
                        .toList();
    }

    /** The same, with those inputs left open that have values in the file, or are among the {@code kept}. */
    public static Source read(
            Path model,
            List<Path> profilePath,
            Published published,
            Inputs inputs,
            @Nullable InputsFile file,
            Set<String> kept)
            throws InvalidModelException, IOException {
        try {
            Source source = read(
                    model,
                    profilePath,
                    published,
                    inputs.leavingOpen(name -> kept.contains(name) || (file != null && file.hasValuesFor(name))));
            source.instanceInputs = file;
            return source;
        } catch (InvalidModelException e) {
            if (file == null) {
                throw e;
            }
            // An input may lack a value only because its column is misspelt.
            try (Model bare = validate(model, profilePath, published, Inputs.NONE)) {
                throw new InvalidModelException(Stream.concat(
                                file.problemsGiven(bare.topology().inputs().keySet()).stream(), e.problems().stream())
                        .toList());
            }
        }
    }

    /** Reads another organisation's subgraph, which must not make this machine dial. */
    public static Source readReceived(Path subgraph) throws InvalidModelException, IOException {
        return of(new ModelReader(List.of(), List.of()).read(subgraph, Inputs.NONE));
    }

    private static Source of(Model read) throws InvalidModelException, IOException {
        try {
            if (!read.obstacles().isEmpty()) {
                throw new InvalidModelException(read.obstacles().stream()
                        .map(each -> explained(each, read.openInputs()))
                        .toList());
            }
            var source = new Source(read, Playbooks.complete(read));
            source.findFiles();
            return source;
        } catch (InvalidModelException | IOException e) {
            read.close();
            throw e;
        }
    }

    private static Problem explained(Problem obstacle, @Nullable OpenInputs open) {
        return open == null || !obstacle.message().contains("before anything runs")
                ? obstacle
                : new Problem(
                        obstacle.position(),
                        obstacle.message() + ". An input that differs by instance (" + String.join(", ", open.names())
                                + ") cannot decide the model's shape");
    }

    private void findFiles() throws InvalidModelException, IOException {
        List<Problem> problems = new ArrayList<>();
        Map<Path, Path> realRoots = new HashMap<>();
        for (Artifact artifact : Split.artifactsOf(topology())) {
            Path root = realRoots.get(model.rootOf(artifact.file()));
            if (root == null) {
                root = model.rootOf(artifact.file()).toRealPath();
                realRoots.put(model.rootOf(artifact.file()), root);
            }
            try {
                boolean first = files.putIfAbsent(artifact.file(), List.of()) == null;
                if (artifact.url() != null) {
                    digests.put(artifact.file(), requireNonNull(artifact.checksum()));
                } else {
                    if (first) {
                        add(artifact.file(), root, Companion.is(artifact) ? AnsibleContent::isLitter : entry -> false);
                    }
                    verify(artifact, root);
                }
            } catch (RefusedException e) {
                problems.add(new Problem(artifact.position(), "'" + artifact.file() + "' " + e.getMessage()));
            }
        }
        if (!problems.isEmpty()) {
            throw new InvalidModelException(problems);
        }
    }

    private void verify(Artifact artifact, Path root) throws RefusedException {
        String digest = digests.get(artifact.file());
        if (artifact.checksum() != null && digest != null && !digest.equals(artifact.checksum())) {
            throw new RefusedException(
                    Files.isDirectory(root.resolve(model.pathOf(artifact.file())))
                            ? "is a folder, which has no checksum; remove the checksum"
                            : "does not match its checksum: its SHA-256 is " + digest
                                    + "; restore the file, or correct the checksum");
        }
    }

    /** An artifact is a file, or a folder with all the files in it. */
    private void add(String artifact, Path root, Predicate<Path> leftOut) throws IOException {
        Path path = root.resolve(model.pathOf(artifact));
        String mount =
                artifact.substring(0, artifact.length() - model.pathOf(artifact).length());
        if (!Files.exists(path)) {
            throw new RefusedException("does not exist; its path counts from the file that names it");
        }
        SortedMap<String, String> found = new TreeMap<>();
        try (Stream<Path> tree = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
            for (Iterator<Path> entries = tree.iterator(); entries.hasNext(); ) {
                Path entry = entries.next();
                if (leftOut.test(path.relativize(entry))) {
                    continue;
                }
                if (!entry.toRealPath().startsWith(root)) {
                    throw new RefusedException("has a link that leads out of the model's folder; copy the file in");
                } else if (Files.isRegularFile(entry)) {
                    found.put(mount + root.relativize(entry), Digests.of(entry));
                }
            }
        } catch (UncheckedIOException e) {
            throw new RefusedException("cannot be read: " + e.getCause());
        }
        if (found.isEmpty()) {
            throw new RefusedException("holds no file");
        }
        files.put(artifact, List.copyOf(found.keySet()));
        digests.put(artifact, found.getOrDefault(artifact, Digests.of(found.toString())));
    }

    public Topology topology() {
        return topology;
    }

    /** From now on this is the topology. It may use no file that the last one did not. */
    public void replace(Topology other) {
        topology = other;
    }

    /** The file that it was read with. */
    public @Nullable InputsFile instanceInputs() {
        return instanceInputs;
    }

    /** The values of the inputs that it leaves open. */
    public Tables tables() {
        return tables;
    }

    public void use(Tables values) {
        tables = values;
    }

    public Map<String, Value> givenInputs() {
        return model.givenInputs();
    }

    public Model model() {
        return model;
    }

    /** The file of an artifact, or all those in its folder. */
    public List<String> filesOf(Artifact artifact) {
        return files.getOrDefault(artifact.file(), List.of());
    }

    /** Those of all its artifacts. */
    public Set<String> files() {
        Set<String> all = new TreeSet<>();
        files.values().forEach(all::addAll);
        return all;
    }

    /** The files of its artifacts, with those in folders, and without those of profiles. */
    Set<String> artifactFiles() {
        Set<String> all = files();
        all.removeIf(file -> !model.pathOf(file).equals(file));
        return all;
    }

    /** Of each artifact, by its file. */
    public Map<String, String> digests() {
        return digests;
    }

    /** Writes this topology, or a part of it, as a CSAR with just the files that it uses. */
    public void writeCsar(Topology part, OutputStream out) throws IOException {
        Csar.write(TemplateWriter.write(part), model, filesOf(part), out);
    }

    /** The same in the form that travels in chunks, which is no zip file. */
    public void pack(Topology part, OutputStream out) throws IOException {
        Csar.writeForTransfer(TemplateWriter.write(part), model, filesOf(part), out);
    }

    /** Begins to write a topology on another core. Returns what packs it. */
    public ChunkStore.Source packAhead(Topology whole) {
        ForkJoinTask<byte[]> template =
                ForkJoinTask.adapt(() -> TemplateWriter.write(whole)).fork();
        return out -> Csar.writeForTransfer(template.join(), model, filesOf(whole), out);
    }

    private SortedSet<String> filesOf(Topology part) {
        SortedSet<String> used = new TreeSet<>();
        Split.artifactsOf(part).forEach(artifact -> used.addAll(requireNonNull(files.get(artifact.file()))));
        return used;
    }

    /**
     * Writes each group's subgraph into a folder, and returns the files by group.
     *
     * @param naming the file of its fallback bears that agent's name, if it has no group
     */
    public Map<String, Path> split(Placement.Agents naming, Strategy strategy, Path folder)
            throws IOException, InvalidModelException {
        Split split = Split.of(topology(), naming, digests, strategy);
        Map<String, String> agents = new LinkedHashMap<>(split.placement().groups());
        Set<String> grouped = Set.copyOf(agents.values());
        split.placement().agents().values().stream()
                .filter(agent -> !grouped.contains(agent))
                .forEach(agent -> agents.putIfAbsent(agent, agent));
        Map<String, Path> written = new LinkedHashMap<>();
        for (Map.Entry<String, String> group : agents.entrySet()) {
            Subgraph subgraph = split.subgraphs().get(group.getValue());
            if (subgraph != null) {
                Path file =
                        Files.createDirectories(folder).resolve(group.getKey().replace('/', '_') + ".csar");
                try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
                    writeCsar(subgraph.topology(), out);
                }
                written.put(group.getKey(), file);
            }
        }
        return written;
    }

    @Override
    public void close() throws IOException {
        model.close();
    }
}
