package dev.tutti.agent.operation;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Counts the operations under way, and holds new ones back while the agent drains. Safe to call from any thread. */
public final class Traffic {
    private final List<Runnable> held = new ArrayList<>();
    private int underWay;
    private boolean stopped;

    /** Starts an operation, now or once traffic resumes. It calls {@link #leave} when it has ended. */
    synchronized void admit(Runnable start) {
        if (stopped) {
            held.add(start);
        } else {
            underWay++;
            start.run();
        }
    }

    synchronized void leave() {
        underWay--;
        notifyAll();
    }

    public synchronized boolean drain(Duration patience) throws InterruptedException {
        stopped = true;
        long until = System.nanoTime() + patience.toNanos();
        while (underWay > 0 && until - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, until - System.nanoTime());
        }
        return underWay == 0;
    }

    synchronized boolean isStopped() {
        return stopped;
    }

    synchronized void awaitResumption() throws InterruptedException {
        while (stopped) {
            wait();
        }
    }

    public synchronized void resume() {
        stopped = false;
        notifyAll();
        held.forEach(this::admit);
        held.clear();
    }
}
