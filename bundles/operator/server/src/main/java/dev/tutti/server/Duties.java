package dev.tutti.server;

import dev.tutti.protocol.transport.Backoff;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Gives each of the server's duties a thread, so that one that fails or hangs stops no other. */
public final class Duties implements AutoCloseable {

    /** Done again and again. Each round begins by waiting until there is something to do. */
    public interface Duty {
        void round() throws IOException, InterruptedException;
    }

    private final Site site;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Map<String, String> troubles = new ConcurrentHashMap<>();

    public Duties(Site site) {
        this.site = site;
    }

    public void start(String name, Duty duty) {
        threads.execute(() -> repeat(name, duty));
    }

    /** Why the last round failed, for each duty whose did. */
    public Map<String, String> troubles() {
        return new TreeMap<>(troubles);
    }

    private void repeat(String name, Duty duty) {
        var backoff = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(30), new Random());
        try {
            while (!threads.isShutdown()) {
                try {
                    duty.round();
                    troubles.remove(name);
                    backoff.reset();
                } catch (IOException | RuntimeException | VirtualMachineError e) {
                    // Also when another thread has used up the heap: a duty that had ended would count as healthy.
                    String trouble = e instanceof IOException ? String.valueOf(e.getMessage()) : e.toString();
                    if (!trouble.equals(troubles.put(name, trouble))) {
                        site.log(name + ": " + trouble + "; trying again");
                    }
                    Thread.sleep(backoff.next().toMillis());
                }
            }
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
