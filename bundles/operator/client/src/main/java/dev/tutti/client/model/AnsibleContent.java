package dev.tutti.client.model;

import static java.util.Objects.requireNonNull;

import dev.tutti.storage.Disk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The code that Ansible finds beside a playbook or at the model's root. Nothing else there is for agents to see. */
final class AnsibleContent {
    private static final Set<String> LITTER = Set.of(".git", "__pycache__");
    private static final List<String> ROLE_PARTS = List.of("tasks", "meta", "handlers", "defaults", "vars", "library");
    private static final List<String> PLUGIN_KINDS = List.of(
            "action", "become", "cache", "callback", "connection", "filter", "lookup", "strategy", "test", "vars");

    private final Path root;
    private final Map<Path, AnsibleFile> read = new HashMap<>();

    AnsibleContent(Path root) {
        this.root = root;
    }

    /** Whether a path within a role or collection is left there by Git or Python. */
    static boolean isLitter(Path path) {
        return Stream.of(path.toString().split("/")).anyMatch(LITTER::contains);
    }

    boolean isPlaybook(String file) {
        return isYaml(file) && read(root.resolve(file)).isPlaybook();
    }

    /** The paths of what a playbook can use. Its {@code files} may name roles as well. */
    SortedSet<String> foundBy(String playbook, List<String> files) {
        Path beside = requireNonNull(root.resolve(playbook).getParent());
        SortedSet<String> found = new TreeSet<>();
        for (Path folder : List.of(beside, root)) {
            // TOSCA's types are often kept in a library too.
            filesIn(folder.resolve("library"), file -> file.toString().endsWith(".py"))
                    .forEach(file -> found.add(nameOf(file)));
            Stream.concat(
                            Stream.of("collections/ansible_collections", "module_utils"),
                            PLUGIN_KINDS.stream().map(kind -> kind + "_plugins"))
                    .map(folder::resolve)
                    .filter(each -> !filesIn(each, any -> true).isEmpty())
                    .forEach(each -> found.add(nameOf(each)));
        }
        Deque<Path> pending = new ArrayDeque<>(List.of(root.resolve(playbook)));
        files.forEach(file -> pending.addAll(yamlIn(root.resolve(file))));
        while (!pending.isEmpty()) {
            for (String name : read(pending.pop()).roles()) {
                for (Path role : roles(name, beside)) {
                    if (found.add(nameOf(role))) {
                        ROLE_PARTS.forEach(part -> pending.addAll(yamlIn(role.resolve(part))));
                    }
                }
            }
        }
        return found;
    }

    private List<Path> roles(String name, Path beside) {
        Stream<Path> usual = Stream.of(beside.resolve("roles"), root.resolve("roles"));
        Stream<Path> candidates = name.equals(AnsibleFile.ANY_ROLE)
                ? usual.flatMap(folder -> foldersIn(folder).stream())
                : Stream.concat(usual, Stream.of(beside))
                        .map(folder -> folder.resolve(name).normalize());
        return candidates
                .filter(folder -> folder.startsWith(root) && !beside.startsWith(folder))
                .filter(folder -> ROLE_PARTS.stream()
                        .anyMatch(part ->
                                !filesIn(folder.resolve(part), any -> true).isEmpty()))
                .toList();
    }

    private AnsibleFile read(Path file) {
        return read.computeIfAbsent(file, AnsibleFile::read);
    }

    private String nameOf(Path path) {
        return root.relativize(path).toString();
    }

    private static List<Path> yamlIn(Path path) {
        return filesIn(path, file -> isYaml(file.toString()));
    }

    private static List<Path> filesIn(Path path, Predicate<Path> wanted) {
        try (Stream<Path> tree = Files.exists(path) ? Files.walk(path, FileVisitOption.FOLLOW_LINKS) : Stream.empty()) {
            return tree.filter(
                            file -> wanted.test(file) && Files.isRegularFile(file) && !isLitter(path.relativize(file)))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<Path> foldersIn(Path folder) {
        try {
            return Disk.list(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static boolean isYaml(String file) {
        return file.endsWith(".yaml") || file.endsWith(".yml");
    }
}
