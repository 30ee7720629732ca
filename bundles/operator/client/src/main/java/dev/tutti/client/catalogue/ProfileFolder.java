package dev.tutti.client.catalogue;

import dev.tutti.client.RefusedException;
import dev.tutti.client.model.Published;
import dev.tutti.client.model.Source;
import dev.tutti.identity.Names;
import dev.tutti.tosca.Csar;
import dev.tutti.tosca.Fetcher;
import dev.tutti.tosca.Inputs;
import dev.tutti.tosca.Model;
import dev.tutti.tosca.Yaml;
import dev.tutti.tosca.model.Artifact;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Problem;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A folder that holds a profile, checked.
 *
 * @param entry the file at its top that declares the profile
 * @param files all but the hidden ones
 */
record ProfileFolder(Path root, ProfileName name, String entry, List<String> types, SortedSet<String> files) {
    private static final Pattern DECLARATION = Pattern.compile("^profile:", Pattern.MULTILINE);

    static ProfileFolder read(Path root, String organisation, List<Path> plugins, Published others)
            throws IOException, InvalidModelException {
        if (!Files.isDirectory(root)) {
            throw new RefusedException(root + " is not a folder; name the one that holds the profile and its scripts");
        }
        SortedSet<String> files = filesIn(root);
        Path entry = entryIn(root, files);
        Optional<ProfileName> name = Yaml.read(
                entry.toString(), Files.newInputStream(entry), file -> nameIn(file.get("profile"), organisation));
        Set<String> types = new TreeSet<>();
        // What is at a URL could change.
        try (Model model = Source.validate(entry, plugins, others, Inputs.NONE, Fetcher.NONE)) {
            for (String part : model.files()) {
                if (!files.contains(part)) {
                    throw new RefusedException(
                            root.resolve(part) + " is hidden, and would not be published; rename it");
                }
                types.addAll(Yaml.read(
                        part,
                        Files.newInputStream(root.resolve(part)),
                        file -> file.get("node_types").entries().stream()
                                .map(Yaml::name)
                                .toList()));
            }
        }
        checkArtifacts(Source.artifactsOfTypes(entry, plugins, others), files);
        return new ProfileFolder(
                root,
                name.orElseThrow(),
                Names.check("file", root.relativize(entry).toString()),
                List.copyOf(types),
                files);
    }

    /** A version cannot be mended, and its consumers would be the first to miss a file. */
    private static void checkArtifacts(List<Artifact> artifacts, Set<String> files) throws InvalidModelException {
        List<Problem> problems = artifacts.stream()
                .filter(artifact -> files.stream().noneMatch(file -> (file + "/").startsWith(artifact.file() + "/")))
                .map(
                        artifact -> new Problem(
                                artifact.position(),
                                "'" + artifact.file()
                                        + "' does not exist, or is hidden and would not be published; its path counts from the file that names it"))
                .toList();
        if (!problems.isEmpty()) {
            throw new InvalidModelException(problems);
        }
    }

    private static Optional<ProfileName> nameIn(Yaml declared, String organisation) {
        try {
            Optional<ProfileName> name = declared.text().map(ProfileName::parse);
            if (name.isPresent() && !name.get().organisation().equals(organisation)) {
                declared.problem("you publish for " + organisation + "; call it "
                        + new ProfileName(
                                name.get().name(), organisation, name.get().version()));
            }
            return name;
        } catch (IllegalArgumentException e) {
            declared.problem(String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }

    private static SortedSet<String> filesIn(Path root) throws IOException {
        SortedSet<String> files = new TreeSet<>();
        long bytes = 0;
        try (Stream<Path> tree = Files.walk(root, FileVisitOption.FOLLOW_LINKS)) {
            for (Iterator<Path> entries = tree.iterator(); entries.hasNext(); ) {
                Path entry = entries.next();
                String name = root.relativize(entry).toString();
                if (Files.isRegularFile(entry) && !("/" + name).contains("/.")) {
                    if (!entry.toRealPath().startsWith(root.toRealPath())) {
                        throw new RefusedException(entry
                                + " is a link that leads out of the folder; copy the file in, or remove the link");
                    }
                    files.add(name);
                    bytes += Files.size(entry) + name.length();
                }
                if (bytes > Publication.MOST_BYTES - Publication.HEADROOM) {
                    throw new RefusedException(root + " holds more than 64 MiB; give large artifacts by URL");
                }
            }
        } catch (UncheckedIOException e) {
            throw new RefusedException(root + " cannot be read: " + e.getCause());
        }
        return files;
    }

    private static Path entryIn(Path root, Set<String> files) throws IOException {
        List<Path> declaring = new ArrayList<>();
        for (String file : files) {
            if (file.matches("[^/]*\\.ya?ml")
                    && DECLARATION
                            .matcher(Yaml.decode(Files.readAllBytes(root.resolve(file))))
                            .find()) {
                declaring.add(root.resolve(file));
            }
        }
        if (declaring.size() != 1) {
            throw new RefusedException("one YAML file at the top of " + root
                    + " has to declare the profile, with a line such as 'profile: mqtt@acme:1.0'; "
                    + (declaring.isEmpty() ? "none does" : "several do: " + declaring));
        }
        return declaring.get(0);
    }

    /** The same files always give the same bytes. */
    void pack(OutputStream out) throws IOException {
        Csar.write(new byte[0], root, files, false, out);
    }
}
