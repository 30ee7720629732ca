package dev.tutti.docker.internal;

import dev.tutti.api.operation.OperationFailedException;
import java.io.IOException;
import java.util.List;

/** A node that is a Compose project. Compose itself replaces what has changed, and carries anonymous volumes over. */
record Compose(Engine engine, Names names) implements Service {
    @Override
    public Containers containers() {
        return new Containers(engine, "com.docker.compose.project=" + names.node(), true);
    }

    @Override
    public void create() throws OperationFailedException, IOException, InterruptedException {
        ComposeFile file;
        try (ComposeClient compose = ComposeClient.open(engine, names)) {
            file = new ComposeFile(compose.run("", "config"));
        }
        images().prepare(file.images(), containers());
        // Here and not in start, which has to work offline. Left to itself, Compose builds only what it lacks.
        if (file.builds()) {
            try (ComposeClient compose = ComposeClient.open(engine, names)) {
                compose.run("", "build");
            }
        }
    }

    @Override
    public void start() throws OperationFailedException, IOException, InterruptedException {
        List<Container> before = containers().list();
        var output = new Output(engine);
        try (ComposeClient compose = ComposeClient.open(engine, names)) {
            var file = new ComposeFile(compose.run("", "config"));
            for (String image : file.images()) {
                images().obtain(image);
            }
            compose.run(file.withLogLimits(Output.limits(engine.client())), "up", "--detach", "--remove-orphans");
        }
        containers().awaitStarted(before, output);
    }

    @Override
    public void stop() throws OperationFailedException, IOException, InterruptedException {
        // Compose knows the order.
        try (ComposeClient compose = ComposeClient.open(engine, names)) {
            compose.run("", "stop");
        } finally {
            containers().stop();
        }
    }

    @Override
    public void delete() throws OperationFailedException, IOException, InterruptedException {
        containers().remove();
        Networks.removeAll(engine, containers().label());
    }

    private Images images() {
        return new Images(engine, new Fields(engine.operation().inputs()).map("credentials"));
    }
}
