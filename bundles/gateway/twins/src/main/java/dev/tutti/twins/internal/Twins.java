package dev.tutti.twins.internal;

import dev.tutti.api.feed.Feed;
import dev.tutti.api.feed.Feeder;
import dev.tutti.api.operation.Executor;
import dev.tutti.api.operation.OperationContext;
import dev.tutti.api.operation.OperationFailedException;
import dev.tutti.api.operation.Reach;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;

/** The agent's side of the twins. With no devices it has no thread, and dials nothing. */
@Component(service = {Executor.class, Twins.class})
public final class Twins implements Feeder {
    private final Registry registry = new Registry();
    private @Nullable Bus bus;

    @Override
    public Set<String> artifactTypes() {
        return Set.of("tutti.artifacts.Twin");
    }

    @Override
    public Reach reach() {
        return Reach.DEVICES;
    }

    @Override
    public Map<String, String> execute(OperationContext operation)
            throws OperationFailedException, IOException, InterruptedException {
        switch (operation.artifactName()) {
            case "claim" -> claim(operation);
            case "set" -> {
                Feed changed = set(operation);
                if (changed != null) {
                    changed.keep();
                }
            }
            default -> throw new OperationFailedException("a device has no operation " + operation.artifactName());
        }
        return Map.of();
    }

    private void claim(OperationContext operation) throws OperationFailedException {
        var naming = new Naming(operation.environment());
        synchronized (registry) {
            registry.claim(naming.idFor(operation.inputs().get("device_id")), naming, operation.stateFolder());
        }
    }

    /** Sets all of the inputs or none. Returns the device's feed if that has changed anything. */
    private @Nullable Feed set(OperationContext operation) throws OperationFailedException {
        synchronized (registry) {
            Twin twin = registry.of(operation.stateFolder());
            if (twin == null || bus == null) {
                throw new OperationFailedException("the device has not started");
            }
            Map<Channel, Object> wishes = new HashMap<>();
            try {
                for (Map.Entry<String, Object> input : operation.inputs().entrySet()) {
                    wishes.put(twin.channel(input.getKey()), twin.wish(input.getKey(), input.getValue()));
                }
            } catch (Refusal e) {
                throw new OperationFailedException(e.reason());
            }
            Fields before = Messages.valuesOf(twin.channels());
            boolean changed = false;
            for (Map.Entry<Channel, Object> wish : wishes.entrySet()) {
                changed |= wish.getKey().set(wish.getValue(), System.currentTimeMillis());
            }
            if (!changed) {
                return null;
            }
            bus.wantedChanged(twin, before);
            twin.feed.tell(Feed.News.CHANGE);
            return twin.feed;
        }
    }

    @Override
    public void attach(Feed feed) throws OperationFailedException {
        synchronized (registry) {
            Twin former = registry.of(feed.stateFolder());
            var twin = new Twin(feed, former, registry::values, System.currentTimeMillis());
            registry.add(twin);
            bus = bus != null ? bus : new Bus(registry, feed);
            bus.attached(former, twin);
            if (former != null && !former.describe(null).equals(twin.describe(null))) {
                feed.tell(Feed.News.CHANGE);
            }
        }
    }

    @Override
    public Map<String, String> read(Feed feed) {
        return look((all, outage) -> {
            Twin twin = all.of(feed.stateFolder());
            return twin == null ? Map.of() : twin.outputs(outage);
        });
    }

    @Override
    public void detach(Feed feed, boolean stopped) {
        synchronized (registry) {
            Twin twin = registry.remove(feed.stateFolder());
            if (twin != null && bus != null) {
                if (stopped) {
                    bus.removed(twin);
                }
                if (registry.all().isEmpty()) {
                    bus.close();
                    bus = null;
                }
            }
        }
    }

    /** Gives a reader the twins, and why no mapper can be heard if that is so. */
    <T> T look(BiFunction<Registry, @Nullable String, T> reader) {
        synchronized (registry) {
            return reader.apply(registry, bus == null ? null : bus.outage());
        }
    }
}
