package dev.tutti.docker.internal;

import dev.tutti.api.operation.OperationFailedException;
import dev.tutti.api.process.Tool;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The networks of one deployment on one agent, where containers find each other by their nodes' names. */
record Networks(Engine engine, Names names) {
    private static final Set<String> MODES = Set.of("host", "none", "bridge");

    /** Docker lets two clients make two networks of one name at once, and then neither can be used. */
    private static final Object MAKING = new Object();

    /** Makes those that are missing. Returns the id of each by its name on the engine, in order. */
    Map<String, String> obtain(List<String> asked) throws OperationFailedException, IOException, InterruptedException {
        if (asked.stream().anyMatch(MODES::contains)) {
            if (asked.size() > 1) {
                throw new OperationFailedException("host, none and bridge each stand alone in 'networks'");
            }
            return Map.of(asked.get(0), "");
        }
        Map<String, String> ids = new LinkedHashMap<>();
        for (String each : asked.isEmpty() ? List.of("default") : asked) {
            String name = names.shared(each);
            Tool find = engine.tool("network", "ls", "--quiet", "--filter=name=^" + name.replace(".", "\\.") + "$");
            synchronized (MAKING) {
                String id = engine.run(find);
                if (id.isEmpty()) {
                    engine.run("network", "create", "--label=" + names.deploymentLabel(), name);
                    id = engine.run(find);
                }
                ids.put(name, id);
            }
        }
        return ids;
    }

    List<String> options(String network) {
        return MODES.contains(network)
                ? List.of("--network=" + network)
                : List.of("--network=" + network, "--network-alias=" + names.alias());
    }

    void connect(String network, String container) throws OperationFailedException, IOException, InterruptedException {
        engine.run("network", "connect", "--alias=" + names.alias(), network, container);
    }

    /** Docker would remove a network from under a stopped container, so they all stay until the last has gone. */
    void removeIfUnused() throws OperationFailedException, IOException, InterruptedException {
        synchronized (MAKING) {
            if (engine.labelled(names.deploymentLabel()).isEmpty()) {
                removeAll(engine, names.deploymentLabel());
            }
        }
    }

    /** One that somebody else's container has joined stays. */
    static void removeAll(Engine engine, String label)
            throws OperationFailedException, IOException, InterruptedException {
        for (String id : engine.run("network", "ls", "--quiet", "--filter=label=" + label)
                .lines()
                .toList()) {
            engine.attempt(engine.tool("network", "rm", id));
        }
    }
}
