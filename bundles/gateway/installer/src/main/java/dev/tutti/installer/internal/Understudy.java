package dev.tutti.installer.internal;

import dev.tutti.agent.control.Control;
import dev.tutti.launcher.host.Runtimes;
import java.io.IOException;
import java.time.Duration;

/**
 * Watches the factory runtime while it stands in for one that kept ending. If it cannot reach the broker, nobody can
 * mend either of them, so the other gets its turn again.
 */
record Understudy(Runtimes runtimes, Control control, Duration patience) implements Runnable {
    @Override
    public void run() {
        try {
            while (isNeededStill()) {
                Thread.sleep(patience.toMillis());
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean isNeededStill() throws InterruptedException {
        try {
            if (!runtimes.isStandingIn()) {
                return false;
            } else if (control.awaitConnection(patience)) {
                return true;
            }
            System.err.println(
                    "tutti-agent: the factory runtime cannot reach the broker; trying the upgraded one again");
            try {
                control.drain(patience);
            } finally {
                runtimes.makeWay();
            }
            return false;
        } catch (IOException busy) {
            return true;
        }
    }
}
