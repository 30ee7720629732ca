package dev.tutti.agent;

import static java.util.Objects.requireNonNull;

import dev.tutti.planner.reconcile.Job;
import dev.tutti.planner.reconcile.Outcome;
import dev.tutti.planner.reconcile.Progress;
import dev.tutti.planner.reconcile.Reconciler;
import dev.tutti.planner.reconcile.Turn;
import dev.tutti.planner.unit.Blueprint;
import dev.tutti.planner.unit.Lineage;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import dev.tutti.tosca.Inputs;
import dev.tutti.tosca.Model;
import dev.tutti.tosca.ModelReader;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Reads a small subgraph and takes it through all its steps, running none. A runtime that cannot do that says so on
 * the bench, and not in the field at its first deployment, which also finds this code loaded.
 */
final class SelfTest {
    private SelfTest() {}

    /** An agent that has deployments proves as much by taking them up. */
    static void runIfNew(Path state) throws IOException {
        if (!Disk.list(state.resolve("deployments")).isEmpty()) {
            return;
        }
        Path file = state.resolve("self-test.yaml");
        try (InputStream text = requireNonNull(SelfTest.class.getResourceAsStream("self-test.yaml"))) {
            Disk.REAL.write(file, text.readAllBytes());
        }
        try (Model model = new ModelReader(List.of(), List.of()).read(file, Inputs.NONE)) {
            run(Blueprint.of(1, Lineage.of("", Map.of()), model.topology()));
        } catch (InvalidModelException | RuntimeException | LinkageError e) {
            throw new IOException("the self-test has failed: " + e, e);
        } finally {
            Files.delete(file);
        }
    }

    private static void run(Blueprint blueprint) throws IOException {
        var reconciler = new Reconciler(Progress.merge(List.of()), any -> blueprint, any -> true);
        reconciler.aim(blueprint.revision(), false, List.of(), false);
        List<String> inputs = new ArrayList<>();
        for (Turn turn = reconciler.advance(0); !turn.jobs().isEmpty(); turn = reconciler.advance(0)) {
            Json.write(turn.progress());
            for (Job job : turn.jobs()) {
                job.inputs(place -> place, Map.of()).values().forEach(input -> inputs.add(input.text()));
                reconciler.finished(job, new Outcome.Succeeded(Map.of("address", "here")), 0);
            }
        }
        if (!inputs.equals(List.of("one", "at here"))) {
            throw new IOException("the self-test has failed: its operations got " + inputs);
        }
    }
}
