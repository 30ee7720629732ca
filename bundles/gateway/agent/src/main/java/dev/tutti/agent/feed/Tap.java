package dev.tutti.agent.feed;

import dev.tutti.agent.platform.Workshop;
import dev.tutti.agent.plugin.Switchboard;
import dev.tutti.api.feed.Feed;
import dev.tutti.api.feed.Feeder;
import dev.tutti.api.operation.Executor;
import dev.tutti.api.operation.OperationFailedException;
import dev.tutti.planner.reconcile.Outcome;
import dev.tutti.planner.reconcile.Readout;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/** One run of one node's feed. It holds its plugin's lease until it ends. */
final class Tap implements Feed {
    final Workshop.Order order;
    final Switchboard.Lease<Executor> lease;
    final Consumer<Readout> readouts;
    final Consumer<Outcome> done;
    private final Feeders owner;
    private final Map<String, Object> inputs = new HashMap<>();
    private volatile Map<String, String> last = Map.of();

    /** The hour of the agent's life in which its outputs were last worth sending. */
    long toldIn;

    Tap(
            Feeders owner,
            Workshop.Order order,
            Switchboard.Lease<Executor> lease,
            Consumer<Readout> readouts,
            Consumer<Outcome> done) {
        this.owner = owner;
        this.order = order;
        this.lease = lease;
        this.readouts = readouts;
        this.done = done;
    }

    void attach(Map<String, String> earlier) throws OperationFailedException {
        order.secrets()
                .inputsOf(
                        order.job(),
                        place -> order.folder().work().resolve(place).toString())
                .forEach((name, value) -> inputs.put(name, Objects.requireNonNull(value.plain())));
        last = earlier;
        try {
            feeder().attach(this);
        } finally {
            last = Map.of();
        }
    }

    Map<String, String> read() throws OperationFailedException {
        return order.secrets().screen(order.job(), feeder().read(this));
    }

    Feeder feeder() {
        return (Feeder) lease.service();
    }

    Path node() {
        return order.folder().path();
    }

    @Override
    public Map<String, String> environment() {
        return order.names(owner.self());
    }

    @Override
    public Path stateFolder() {
        return order.folder().notes();
    }

    @Override
    public Map<String, Object> inputs() {
        return Collections.unmodifiableMap(inputs);
    }

    @Override
    public Map<String, String> last() {
        return last;
    }

    @Override
    public Map<String, String> settings() {
        return owner.settings();
    }

    @Override
    public void tell(News news) {
        owner.hear(this, news);
    }

    @Override
    public void keep() throws IOException, InterruptedException {
        owner.keep(node());
    }
}
