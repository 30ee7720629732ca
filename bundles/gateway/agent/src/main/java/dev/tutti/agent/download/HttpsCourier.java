package dev.tutti.agent.download;

import dev.tutti.agent.platform.Courier;
import dev.tutti.agent.platform.Shelf;
import dev.tutti.tosca.model.Artifact;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** The courier of a real gateway: a thread for each deployment that is fetching, and nothing while none is. */
public final class HttpsCourier implements Courier, AutoCloseable {
    private final Consumer<Runnable> agentThread;
    private final Consumer<String> log;
    private final Map<Shelf, Errand> errands = new ConcurrentHashMap<>();

    public HttpsCourier(Consumer<Runnable> agentThread, Consumer<String> log) {
        this.agentThread = agentThread;
        this.log = log;
    }

    @Override
    public Runnable fetch(List<Artifact> artifacts, Shelf shelf, Consumer<News> news) {
        var wanted = new AtomicBoolean(true);
        var errand = new Errand(
                artifacts,
                shelf,
                log,
                latest -> agentThread.accept(() -> {
                    if (wanted.get()) {
                        news.accept(latest);
                    }
                }));
        errand.startAfter(errands.put(shelf, errand));
        return () -> {
            wanted.set(false);
            errand.abandon();
        };
    }

    @Override
    public void close() {
        errands.values().forEach(Errand::abandon);
    }
}
