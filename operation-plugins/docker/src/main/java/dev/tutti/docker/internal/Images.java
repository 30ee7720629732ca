package dev.tutti.docker.internal;

import dev.tutti.api.operation.OperationFailedException;
import dev.tutti.api.process.Tool;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** Brings images onto the engine, from the node's archives or else from a registry. */
record Images(Engine engine, Fields credentials) {
    /** The input in which the planner lists the node's archives. */
    static final String ARCHIVES = "tutti.archives";

    private static final String FORMAT =
            "--format={{.ID}} {{.Config.WorkingDir}}{{range $path, $none := .Config.Volumes}}{{println}}{{$path}}{{end}}";

    record Image(String id, String workingDir, List<String> volumes) {}

    Optional<Image> find(String name) throws OperationFailedException, IOException, InterruptedException {
        Tool.Exit exit = engine.attempt(engine.tool("image", "inspect", FORMAT, "--", name));
        if (exit.code() != 0) {
            return Optional.empty();
        }
        List<String> lines = exit.out().lines().filter(line -> !line.isEmpty()).toList();
        String[] first = lines.get(0).split(" ", 2);
        return Optional.of(new Image(first[0], first[1], lines.subList(1, lines.size())));
    }

    /** An image that is there is used as it is, and needs no network. */
    Image obtain(String name) throws OperationFailedException, IOException, InterruptedException {
        Optional<Image> image = find(name);
        if (image.isEmpty() && loadArchives()) {
            image = find(name);
        }
        if (image.isEmpty()) {
            pull(name);
            image = find(name);
        }
        return image.orElseThrow(() -> new OperationFailedException("the image " + name + " is gone after its pull"));
    }

    /**
     * Gets what a new revision needs. The agent has stopped the node for it, and a pull over a bad link can take hours,
     * so the old containers run meanwhile. After a failure they are left running, as the rollback will want them.
     */
    void prepare(Collection<String> names, Containers old)
            throws OperationFailedException, IOException, InterruptedException {
        // An archive may bring another image under a name that is there already.
        loadArchives();
        List<String> missing = new ArrayList<>();
        for (String name : names) {
            if (find(name).isEmpty()) {
                missing.add(name);
            }
        }
        if (!missing.isEmpty()) {
            old.resume();
            for (String name : missing) {
                pull(name);
            }
            old.stop();
        }
    }

    /** Returns whether the node has any. */
    boolean loadArchives() throws OperationFailedException, IOException, InterruptedException {
        List<String> archives = new Fields(engine.operation().inputs()).texts(ARCHIVES);
        for (String archive : archives) {
            // The log then shows which names it holds.
            engine.run(engine.tool("load", "--quiet", "--input=" + archive).logging());
        }
        return !archives.isEmpty();
    }

    private void pull(String name) throws OperationFailedException, IOException, InterruptedException {
        String registry = Login.registryOf(name);
        Fields credential = credentials.map(registry);
        try (Scratch folder = Scratch.at(engine.operation().stateFolder().resolve("login"))) {
            Engine puller =
                    credential.values().isEmpty() ? engine : Login.to(registry, credential, engine, folder.path());
            puller.run("pull", "--quiet", "--", Login.qualified(name));
        } catch (OperationFailedException e) {
            throw new OperationFailedException("cannot pull " + name + ": " + e.getMessage());
        }
    }
}
