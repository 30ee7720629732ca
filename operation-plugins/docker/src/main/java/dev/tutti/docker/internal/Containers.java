package dev.tutti.docker.internal;

import dev.tutti.api.operation.OperationFailedException;
import dev.tutti.api.process.Tool;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The containers of one node, known by a label. No others are ever touched.
 *
 * @param mayFinish whether one that has exited with 0 has done its work, as a migration in a Compose file has
 */
record Containers(Engine engine, String label, boolean mayFinish) {
    /** How long a container has to stay up to count as started. */
    private static final Duration SETTLING = Duration.ofSeconds(1);

    private static final Duration POLL = Duration.ofMillis(500);

    List<Container> list() throws OperationFailedException, IOException, InterruptedException {
        List<String> ids = engine.labelled(label);
        if (ids.isEmpty()) {
            return List.of();
        }
        Tool inspect = engine.tool(Stream.concat(Stream.of("container", "inspect", Container.FORMAT), ids.stream())
                .toList());
        return engine.run(inspect).lines().map(Container::parse).toList();
    }

    /**
     * Blocks until all run and are healthy. If one fails, its last lines go to the log and all are stopped. Both
     * arguments date from before they were started.
     */
    void awaitStarted(List<Container> before, Output output)
            throws OperationFailedException, IOException, InterruptedException {
        Map<String, Integer> restarts = new HashMap<>();
        before.stream().filter(Container::isRunning).forEach(adopted -> restarts.put(adopted.id(), adopted.restarts()));
        Map<String, Long> probed = new HashMap<>();
        long begun = System.nanoTime();
        engine.pause(SETTLING, "the container to start");
        List<Container> all = present();
        while (true) {
            for (Container container : all) {
                // What finishes may have been retried until it could, but a service that keeps exiting has not started.
                boolean exits =
                        container.restarts() > restarts.getOrDefault(container.id(), 0) && !container.hasExited();
                String fault = exits ? "exits as soon as it is started" : faultOf(container);
                if (fault != null) {
                    stop();
                    output.copyLastLines(container);
                    throw failure(container, fault);
                }
            }
            List<Container> starting = all.stream()
                    .filter(each -> each.isRunning() && each.health().equals("starting"))
                    .toList();
            if (starting.isEmpty()) {
                break;
            }
            engine.pause(POLL, "the container " + starting.get(0).name() + " to become healthy");
            for (Container container : starting) {
                if (System.nanoTime() - probed.getOrDefault(container.id(), begun)
                        >= container.interval().toNanos()) {
                    probe(container);
                    probed.put(container.id(), System.nanoTime());
                }
            }
            all = present();
        }
        for (Container container : all) {
            if (container.isRunning()) {
                output.follow(container);
            } else {
                output.copyAll(container);
            }
        }
    }

    void check() throws OperationFailedException, IOException, InterruptedException {
        var output = new Output(engine);
        for (Container container : present()) {
            String fault = faultOf(container);
            if (fault != null) {
                throw failure(container, fault);
            } else if (container.isRunning()) {
                probe(container);
                output.follow(container);
            }
        }
    }

    /** Starts those that were stopped, as far as they can be, and none that may have done its work. */
    void resume() throws OperationFailedException, IOException, InterruptedException {
        var output = new Output(engine);
        for (Container container : list()) {
            if (container.hasExited()
                    && (!mayFinish || container.restartsAlways())
                    && engine.attempt(engine.tool("start", container.id())).code() == 0) {
                output.follow(container);
            }
        }
    }

    /** Podman does not stop a container between two restarts, and then it comes back. So it has to be seen to rest. */
    void stop() throws OperationFailedException, IOException, InterruptedException {
        List<Container> before = list();
        while (true) {
            for (Container container : before) {
                stop(container);
            }
            if (!engine.client().isPodman()
                    || before.stream().allMatch(each -> each.isRunning() && each.restarts() == 0)) {
                return;
            }
            engine.pause(POLL, "the container to stop");
            List<Container> after = list();
            if (after.equals(before) && after.stream().noneMatch(Container::isRunning)) {
                return;
            }
            before = after;
        }
    }

    private void stop(Container container) throws OperationFailedException, IOException, InterruptedException {
        if (container.status().equals("paused")) {
            engine.run("unpause", container.id());
        }
        Tool stop = engine.tool("stop", container.id());
        if (engine.attempt(stop).code() != 0) {
            // It may have been in the middle of a restart.
            engine.pause(POLL, "the container to stop");
            engine.run(stop);
        }
        new Output(engine).finish(container);
    }

    /** Never with their volumes. One at a time, since Podman 4 removes none if one of several has gone. */
    void remove() throws OperationFailedException, IOException, InterruptedException {
        for (Container container : list()) {
            stop(container);
            engine.run("rm", "--force", container.id());
        }
    }

    private List<Container> present() throws OperationFailedException, IOException, InterruptedException {
        List<Container> all = list();
        if (all.isEmpty()) {
            throw new OperationFailedException(
                    "its container is gone from " + engine.client().program());
        }
        return all;
    }

    /** Podman leaves health checks to systemd, and runs none on a gateway without it. */
    private void probe(Container container) throws OperationFailedException, IOException, InterruptedException {
        if (engine.client().isPodman() && !container.health().isEmpty()) {
            engine.attempt(engine.tool("healthcheck", "run", container.id()));
        }
    }

    private @Nullable String faultOf(Container container) {
        if (container.isRunning()) {
            return container.health().equals("unhealthy") ? "is unhealthy" : null;
        } else if (container.hasExited()) {
            return mayFinish && container.exitCode() == 0 ? null : "has exited with code " + container.exitCode();
        }
        return "is " + container.status();
    }

    private static OperationFailedException failure(Container container, String fault) {
        return new OperationFailedException("the container " + container.name() + " " + fault);
    }
}
