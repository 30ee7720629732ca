package dev.tutti.client.deployment;

import static java.util.Objects.requireNonNull;

import dev.tutti.client.RefusedException;
import dev.tutti.planner.unit.Attribute;
import dev.tutti.planner.unit.Units;
import dev.tutti.planner.workflow.Repertoire;
import dev.tutti.planner.workflow.Run;
import dev.tutti.planner.workflow.World;
import dev.tutti.protocol.document.Request;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import dev.tutti.tosca.model.Workflow;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs a workflow from here: each operation is a request to the agents that hold its node. */
public final class Conductor {
    /** Is told of each step as it ends. */
    public interface Listener {
        void tell(String step, String how);
    }

    /** How a workflow has ended. The failure is null if there was none, and only then are there outputs. */
    public record Result(@Nullable String failure, Map<String, Value> outputs) {}

    private final Nodes nodes;
    private final Topology model;
    private final Units units;
    private final Listener listener;
    private final Calls calls;
    private final Map<Attribute, String> setters = new HashMap<>();

    /** What has been read of nodes since an operation last ended. */
    private final Map<String, Map<String, String>> readings = new HashMap<>();

    public Conductor(Nodes nodes, Topology model, Listener listener) {
        this.nodes = nodes;
        this.model = model;
        this.listener = listener;
        units = Units.ofAll(model);
        calls = new Calls(nodes);
        units.byId()
                .values()
                .forEach(unit -> unit.sets().keySet().forEach(each -> setters.putIfAbsent(each, unit.node())));
    }

    /** Nothing is run while one of its nodes cannot be reached. {@code typed} is read by the types of its inputs. */
    public Result run(String name, Map<String, String> typed) throws IOException, InterruptedException {
        Workflow workflow = model.workflows().get(name);
        if (workflow == null) {
            throw new RefusedException("there is no workflow '" + name + "'; the model has "
                    + listed(model.workflows().keySet()));
        }
        Repertoire repertoire = Repertoire.of(model, units);
        for (String node : repertoire.nodesOf(name)) {
            for (InstanceStatus holder : nodes.holdersOf(node)) {
                if (!holder.online()) {
                    throw new RefusedException(
                            "nothing was run: " + holder.name() + ", which holds " + node + ", is offline");
                }
            }
        }
        var run = new Run(repertoire, name, inputsOf(workflow, typed), new Afar());
        try {
            while (!run.advance()) {
                calls.awaitAny();
                readings.clear();
            }
            return new Result(run.failure(), run.failure() == null ? run.outputs() : Map.of());
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        }
    }

    private static Map<String, Value> inputsOf(Workflow workflow, Map<String, String> typed) throws RefusedException {
        Map<String, Value> inputs = new HashMap<>();
        for (Map.Entry<String, String> given : typed.entrySet()) {
            Parameter declared = workflow.inputs().get(given.getKey());
            if (declared == null) {
                throw new RefusedException(workflow.name() + " has no input " + given.getKey() + "; it has "
                        + listed(workflow.inputs().keySet()));
            }
            try {
                inputs.put(given.getKey(), declared.kind().parse(given.getValue()));
            } catch (EvaluationException e) {
                throw new RefusedException("input " + given.getKey() + ": " + e.getMessage());
            }
        }
        return inputs;
    }

    private static String listed(Set<String> names) {
        return names.isEmpty() ? "none" : String.join(", ", names);
    }

    private interface Errand<T> {
        T run() throws IOException, InterruptedException;
    }

    private final class Afar implements World {
        @Override
        public Value valueOf(Slot slot) {
            String setter = requireNonNull(setters.get(units.attribute(slot)));
            return Value.fromJson(reading(setter).getOrDefault(slot.toString(), Value.NULL.json()));
        }

        @Override
        public String stateOf(String node) {
            return reading(node).getOrDefault(Request.STATE, "");
        }

        private Map<String, String> reading(String node) {
            return readings.computeIfAbsent(node, any -> attempt(() -> nodes.read(node)));
        }

        @Override
        public void call(String node, String operation, Map<String, Value> inputs, Consumer<@Nullable String> done) {
            attempt(() -> {
                calls.add(new Calls.Call(node, operation, inputs, done));
                return node;
            });
        }

        @Override
        public void tell(String step, String how) {
            listener.tell(step, how);
        }

        /** A node that cannot be reached fails its step, so that on_failure has its say. */
        private <T> T attempt(Errand<T> errand) {
            try {
                return errand.run();
            } catch (RefusedException e) {
                throw new EvaluationException(String.valueOf(e.getMessage()));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new UncheckedIOException(new InterruptedIOException());
            }
        }
    }
}
