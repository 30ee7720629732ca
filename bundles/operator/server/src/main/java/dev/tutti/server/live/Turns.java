package dev.tutti.server.live;

import dev.tutti.client.session.Line;
import dev.tutti.protocol.transport.LinkEvent;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Lets threads share a session, which is made for one. Only one runs at a time, and it gives way whenever it waits for
 * the broker. A second session would have to read the whole fleet again.
 */
final class Turns implements Line {

    interface Work<T> {
        T run() throws IOException, InterruptedException;
    }

    /** Unchecked, since a line's waits can end in no other way. */
    private static final class Overdue extends RuntimeException {}

    private final Line line;
    private final ReentrantLock turn = new ReentrantLock(true);
    private final Condition news = turn.newCondition();
    /** So that long computations take one core, and the memory of one. */
    private final ReentrantLock aside = new ReentrantLock(true);

    private final AtomicInteger takers = new AtomicInteger();
    private long deadline;
    private boolean listening;

    Turns(Line line) {
        this.line = line;
    }

    /** Work that is still waiting for the broker after so long is ended there. */
    <T> T take(Duration patience, Work<T> work) throws IOException, InterruptedException {
        takers.incrementAndGet();
        try {
            return inTurn(patience, work);
        } finally {
            takers.decrementAndGet();
        }
    }

    boolean isInUse() {
        return takers.get() > 0;
    }

    private <T> T inTurn(Duration patience, Work<T> work) throws IOException, InterruptedException {
        long until = millis() + patience.toMillis();
        if (!turn.tryLock(patience.toMillis(), TimeUnit.MILLISECONDS)) {
            throw new NoAnswerException(patience);
        }
        try {
            deadline = until;
            return work.run();
        } catch (Overdue e) {
            throw new NoAnswerException(patience);
        } finally {
            turn.unlock();
        }
    }

    /** One thread listens for all. The others look again at what they wait for whenever it has heard something. */
    @Override
    @SuppressWarnings("WaitNotInLoop") // The session has the loop.
    public @Nullable LinkEvent next(long millis) throws InterruptedException {
        long own = deadline;
        long left = own - millis();
        if (left <= 0) {
            throw new Overdue();
        }
        try {
            if (!listening) {
                return listen(Math.min(millis, left));
            }
            boolean unused = news.await(Math.min(millis, left), TimeUnit.MILLISECONDS);
            return null;
        } finally {
            deadline = own;
        }
    }

    @SuppressWarnings("LockNotBeforeTry") // It is given up for the wait, and taken back after.
    private @Nullable LinkEvent listen(long millis) throws InterruptedException {
        listening = true;
        turn.unlock();
        try {
            return line.next(millis);
        } finally {
            turn.lock();
            listening = false;
            news.signalAll();
        }
    }

    /** The time aside is not spent waiting for the broker, so it does not count against the work's patience. */
    @Override
    @SuppressWarnings("LockNotBeforeTry") // The caller's try is around what is returned.
    public Closeable stepAside() {
        long left = deadline - millis();
        turn.unlock();
        aside.lock();
        return () -> {
            aside.unlock();
            turn.lock();
            deadline = millis() + left;
        };
    }

    @Override
    public void nudge() {
        line.nudge();
    }

    @Override
    public long millis() {
        return line.millis();
    }

    @Override
    public Instant date() {
        return line.date();
    }

    @Override
    public void close() {
        line.close();
    }
}
