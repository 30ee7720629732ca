package dev.tutti.client.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** What a YAML file is to Ansible, and the roles that it names. */
record AnsibleFile(boolean isPlaybook, Set<String> roles) {
    /** For a role whose name is known only when the playbook runs. */
    static final String ANY_ROLE = "*";

    private static final Pattern PLAY = Pattern.compile("(?m)^[ -]+hosts:");

    static AnsibleFile read(Path file) {
        try {
            return of(Files.isRegularFile(file) ? new String(Files.readAllBytes(file), UTF_8) : "");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static AnsibleFile of(String text) {
        try {
            boolean isPlaybook = false;
            Set<String> roles = new TreeSet<>();
            for (Node document : new Compose(LoadSettings.builder().build()).composeAllFromString(text)) {
                isPlaybook |= items(document).stream()
                        .flatMap(play -> entries(play).stream())
                        .anyMatch(entry -> keyOf(entry).matches("hosts|import_playbook"));
                collect(document, roles, Collections.newSetFromMap(new IdentityHashMap<>()));
            }
            return new AnsibleFile(isPlaybook, roles);
        } catch (YamlEngineException e) {
            // Ansible reads another version of YAML, and has the last word on the file.
            return new AnsibleFile(PLAY.matcher(text).find(), text.contains("role") ? Set.of(ANY_ROLE) : Set.of());
        }
    }

    private static void collect(Node node, Set<String> roles, Set<Node> seen) {
        if (!seen.add(node)) {
            return;
        }
        items(node).forEach(item -> collect(item, roles, seen));
        for (NodeTuple entry : entries(node)) {
            Node value = entry.getValueNode();
            switch (keyOf(entry)) {
                case "roles", "dependencies" -> items(value).forEach(role -> roles.add(nameOf(role)));
                case "include_role", "import_role" -> roles.add(nameOf(value));
                default -> collect(value, roles, seen);
            }
        }
    }

    private static String nameOf(Node role) {
        return field(role, "role")
                .or(() -> field(role, "name"))
                .or(() -> Optional.of(textOf(role).replaceFirst("^name=(\\S+)( .*)?", "$1")))
                .filter(name -> name.matches("[\\p{L}\\d_./ -]+"))
                .orElse(ANY_ROLE);
    }

    private static Optional<String> field(Node node, String key) {
        return entries(node).stream()
                .filter(entry -> keyOf(entry).equals(key))
                .map(entry -> textOf(entry.getValueNode()))
                .findFirst();
    }

    private static String keyOf(NodeTuple entry) {
        return textOf(entry.getKeyNode()).replaceFirst("^ansible\\.(builtin|legacy)\\.", "");
    }

    private static String textOf(Node node) {
        return node instanceof ScalarNode scalar ? scalar.getValue() : "";
    }

    private static List<Node> items(Node node) {
        return node instanceof SequenceNode list ? list.getValue() : List.of();
    }

    private static List<NodeTuple> entries(Node node) {
        return node instanceof MappingNode map ? map.getValue() : List.of();
    }
}
