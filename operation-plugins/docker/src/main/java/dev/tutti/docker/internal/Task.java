package dev.tutti.docker.internal;

import static java.util.Objects.requireNonNull;

import dev.tutti.api.operation.OperationContext;
import dev.tutti.api.operation.OperationFailedException;
import dev.tutti.api.process.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** An image as an operation. It runs to its end as a script would: as the agent's user, on the gateway's network. */
record Task(Engine engine, Names names, Settings settings) {
    private static final Duration CLEANING_UP = Duration.ofSeconds(8);

    Map<String, String> run() throws OperationFailedException, IOException, InterruptedException {
        OperationContext operation = engine.operation();
        removeEarlierRun();
        var images = new Images(engine, settings.credentials());
        if (!operation.operation().equals("check")) {
            images.loadArchives();
        }
        Images.Image image = images.obtain(settings.image());
        try (Scratch folder = Scratch.at(operation.stateFolder().resolve("task"))) {
            Path outputs = Files.createFile(folder.path().resolve("outputs"));
            String data = requireNonNull(operation.environment().get("TUTTI_DATA"));
            String work = operation.workFolder().toString();
            Map<String, String> variables = new TreeMap<>(settings.environment());
            variables.putAll(Map.of(
                    "TUTTI_DATA",
                    data,
                    "TUTTI_WORK",
                    work,
                    "TUTTI_OUTPUTS",
                    outputs.toString(),
                    "TUTTI_OPERATION",
                    operation.environment().getOrDefault("TUTTI_OPERATION", "")));

            // The client passes the output on, so the engine need keep none.
            List<String> options = new ArrayList<>(List.of(
                    "run",
                    "--rm",
                    "--name=" + name(),
                    "--label=" + label(),
                    "--log-driver=none",
                    "--no-healthcheck",
                    "--network=host",
                    "--user=" + user(outputs)));
            Stream.of(data, work, folder.path().toString())
                    .forEach(path -> options.add(Mounts.option(path, path, "z")));
            if (image.workingDir().matches("/?")) {
                options.add("--workdir=" + work);
            }
            int code = runToItsEnd(Variables.passedTo(engine, options, variables, List.of(settings.image())));
            if (code != 0) {
                throw new OperationFailedException(code);
            }
            return engine.processes().outputsIn(outputs);
        }
    }

    private int runToItsEnd(Tool run) throws OperationFailedException, IOException, InterruptedException {
        try {
            return engine.attempt(run.logging()).code();
        } catch (OperationFailedException | IOException | InterruptedException e) {
            // The client has passed SIGTERM on, but its SIGKILL has not reached the container.
            end();
            throw e;
        }
    }

    private void removeEarlierRun() throws OperationFailedException, IOException, InterruptedException {
        while (!engine.labelled(label()).isEmpty()) {
            end();
            engine.pause(Duration.ofMillis(200), "the container of an earlier run to go");
        }
    }

    private void end() throws OperationFailedException, IOException, InterruptedException {
        engine.attempt(engine.tool("stop", "-t", "0", name()).within(CLEANING_UP));
        engine.attempt(engine.tool("rm", "--force", "--volumes", name()).within(CLEANING_UP));
    }

    /** The ids that are the agent's outside the container. On a rootless engine, those are root's. */
    private String user(Path ownFile) throws OperationFailedException, IOException, InterruptedException {
        Object uid = Files.getAttribute(ownFile, "unix:uid");
        String rootless =
                engine.client().isPodman() ? "{{if .Host.Security.Rootless}}rootless{{end}}" : "{{.SecurityOptions}}";
        return uid.equals(0) || engine.run("info", "--format=" + rootless).contains("rootless")
                ? "0:0"
                : uid + ":" + Files.getAttribute(ownFile, "unix:gid");
    }

    private String name() {
        return names.node() + "-task";
    }

    private String label() {
        return "dev.tutti.task=" + names.node();
    }
}
