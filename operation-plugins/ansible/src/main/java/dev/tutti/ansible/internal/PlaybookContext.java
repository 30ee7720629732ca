package dev.tutti.ansible.internal;

import dev.tutti.api.operation.OperationContext;
import dev.tutti.api.operation.User;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** An operation as the Python client gets it. */
record PlaybookContext(OperationContext given) implements OperationContext {
    private static final Set<String> SET_BY_THE_AGENT =
            Set.of("TUTTI_DEPLOYMENT", "TUTTI_NODE", "TUTTI_AGENT", "TUTTI_INSTANCE", "TUTTI_OPERATION", "TUTTI_DATA");

    /** The copy in the work folder, beside the operation's other files. */
    Path playbook() {
        return workFolder().toAbsolutePath().resolve(Path.of(artifactName()).getFileName());
    }

    /** Where roles, collections and plugins may be: beside the original, and at the root of its model or profile. */
    List<Path> modelFolders() {
        Path original = artifact().toAbsolutePath();
        Path withinRoot = Path.of(artifactName().replaceFirst("^\\.profiles/[^/]*/", ""));
        Path root = original.resolve("../".repeat(withinRoot.getNameCount()));
        return original.endsWith(artifactName())
                ? Stream.of(original.resolveSibling(""), root.normalize())
                        .distinct()
                        .toList()
                : List.of();
    }

    /** Inputs go in variables, which touch no disk, under a prefix that gives their type and keeps them from Ansible. */
    @Override
    public Map<String, String> environment() {
        Map<String, String> variables = new HashMap<>(given.environment());
        variables.keySet().removeIf(name -> inputs().containsKey(name) && !SET_BY_THE_AGENT.contains(name));
        inputs().forEach((name, value) -> {
            if (value instanceof String || SET_BY_THE_AGENT.contains(name)) {
                variables.put("TUTTI_TEXT_" + name, value.toString());
            } else {
                variables.put("TUTTI_JSON_" + name, given.environment().get(name));
            }
        });
        return variables;
    }

    @Override
    public String operation() {
        return given.operation();
    }

    @Override
    public List<String> artifactTypes() {
        return given.artifactTypes();
    }

    @Override
    public Path artifact() {
        return given.artifact();
    }

    @Override
    public String artifactName() {
        return given.artifactName();
    }

    @Override
    public Map<String, Path> artifacts() {
        return given.artifacts();
    }

    @Override
    public Map<String, Object> inputs() {
        return given.inputs();
    }

    @Override
    public Set<String> outputs() {
        return given.outputs();
    }

    @Override
    public Path workFolder() {
        return given.workFolder();
    }

    @Override
    public Path stateFolder() {
        return given.stateFolder();
    }

    @Override
    public Optional<User> user() {
        return given.user();
    }

    @Override
    public Path log() {
        return given.log();
    }

    @Override
    public Duration timeout() {
        return given.timeout();
    }

    @Override
    public Duration timeLeft() {
        return given.timeLeft();
    }

    @Override
    public boolean isCancelled() {
        return given.isCancelled();
    }
}
