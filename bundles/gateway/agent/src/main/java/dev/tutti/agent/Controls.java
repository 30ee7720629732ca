package dev.tutti.agent;

import dev.tutti.agent.control.Control;
import dev.tutti.agent.control.Inspection;
import dev.tutti.agent.operation.Traffic;
import dev.tutti.agent.plugin.Switchboard;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** The agent, as the gateway's other bundles reach it from their own threads. */
record Controls(Agent agent, AgentThread thread, Switchboard switchboard, Traffic traffic)
        implements Control, Inspection {
    private static final Duration LAST_WORDS = Duration.ofSeconds(10);
    private static final long POLL_MILLIS = 20;
    private static final int LOG_BYTES = 256 << 10;

    @Override
    public void withhold(long bundle) {
        switchboard.withhold(bundle);
    }

    @Override
    public void offer(long bundle) {
        switchboard.offer(bundle);
    }

    @Override
    public CompletableFuture<Void> whenIdle(long bundle) {
        return switchboard.whenIdle(bundle);
    }

    @Override
    public boolean drain(Duration patience) throws IOException, InterruptedException {
        if (!traffic.drain(patience)) {
            return false;
        }
        // The last results are told in the turn between these two, and reach the broker before the echo does.
        thread.ask(agent.attendance()::isHeard);
        thread.post(agent.attendance()::askForEcho);
        awaitConnection(LAST_WORDS);
        return true;
    }

    @Override
    public void resume() {
        traffic.resume();
    }

    @Override
    public boolean awaitConnection(Duration patience) throws IOException, InterruptedException {
        long until = thread.millis() + patience.toMillis();
        for (long pause = POLL_MILLIS; !thread.ask(agent.attendance()::isHeard); pause = Math.min(2 * pause, 1000)) {
            if (thread.millis() >= until) {
                return false;
            }
            Thread.sleep(pause);
        }
        return true;
    }

    @Override
    public void supplyFacts(Map<String, String> facts) {
        Map<String, String> copy = Map.copyOf(facts);
        thread.post(() -> agent.attendance().supply(copy));
    }

    @Override
    public View view() throws IOException, InterruptedException {
        return thread.ask(agent::view);
    }

    @Override
    public SortedMap<String, Log> logs(String deployment) throws IOException, InterruptedException {
        SortedMap<String, Log> logs = new TreeMap<>();
        thread.ask(() -> agent.logsOf(deployment))
                .forEach((node, log) -> logs.put(node, lines -> log.tail(0, LOG_BYTES, lines)));
        return logs;
    }
}
