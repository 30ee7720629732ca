package dev.tutti.fuzz;

import dev.tutti.agent.Agent;
import dev.tutti.agent.platform.Facts;
import dev.tutti.agent.platform.NodeFolder;
import dev.tutti.agent.platform.Platform;
import dev.tutti.agent.platform.Workshop;
import dev.tutti.agent.secret.Mask;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Settings;
import dev.tutti.planner.reconcile.Outcome;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Type;
import dev.tutti.tosca.model.Value;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;

/** A real agent, whose operations only work out their inputs. A fault that it logs is thrown. */
final class Box implements Workshop {
    private static final int MOST_TURNS = 1_000;

    final Path state;
    final List<String> log = new ArrayList<>();
    final List<String> operations = new ArrayList<>();
    Settings settings = Settings.USUAL;

    /** While true, starting an operation throws. */
    boolean faulty;

    private final Cast cast;
    private final Switch broker;
    private final Instance instance;
    private final Deque<Runnable> results = new ArrayDeque<>();
    private final Random random = new Random(1);
    private Agent agent;
    private Switch.Port port;

    Box(Cast cast, Switch broker, Instance instance, Path state) throws IOException {
        this.cast = cast;
        this.broker = broker;
        this.instance = instance;
        this.state = state;
        restart();
    }

    void restart() throws IOException {
        if (port != null) {
            port.close();
        }
        results.clear();
        port = broker.connect(() -> {});
        var platform = new Platform(
                HastyDisk.DISK,
                state,
                port::date,
                port::millis,
                random,
                "boot",
                this,
                (artifacts, shelf, news) -> () -> {},
                () -> settings,
                Facts.none(),
                this::log);
        agent = new Agent(cast.keyringOf(instance, state), platform, kind -> null);
    }

    private void log(String line) {
        log.add(line);
        if (!faulty && line.matches("(?s)\\S+ (is suspended|cannot be opened|is damaged).*")) {
            throw new AssertionError(line);
        }
    }

    /** Runs until it has nothing to do. */
    void settle() {
        for (int turns = 0; turns < MOST_TURNS; turns++) {
            while (!port.events.isEmpty()) {
                agent.handle(port.events.pop());
            }
            while (!results.isEmpty()) {
                results.pop().run();
            }
            if (agent.turn() > broker.now && port.events.isEmpty() && results.isEmpty()) {
                return;
            }
        }
        throw new AssertionError("the agent never comes to rest");
    }

    @Override
    public boolean canRun(Type artifact) {
        return true;
    }

    @Override
    public void lookAfter(NodeFolder folder, Mask mask) {}

    @Override
    public Runnable start(Order order, Consumer<Outcome> done) {
        if (faulty) {
            throw new IllegalStateException("a planted fault");
        }
        Outcome outcome = run(order);
        results.add(() -> done.accept(outcome));
        return () -> {};
    }

    private Outcome run(Order order) {
        try {
            List<String> inputs = order.job().inputs(place -> place, Map.of()).values().stream()
                    .map(Value::text)
                    .toList();
            operations.add(order.job().unit().name() + " " + order.job().step().title() + " " + inputs);
            return new Outcome.Succeeded(Map.of("address", instance.toString()));
        } catch (EvaluationException e) {
            return new Outcome.Failed(e.getMessage(), null, "");
        }
    }
}
