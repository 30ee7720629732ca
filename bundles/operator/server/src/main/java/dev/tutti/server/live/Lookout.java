package dev.tutti.server.live;

import dev.tutti.server.Duties;
import dev.tutti.server.Site;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps a {@link Picture} up to date from one session with the broker. Any thread may read it, or send an errand. */
public final class Lookout implements Duties.Duty {
    private static final Duration ERRAND_WITHIN = Duration.ofSeconds(30);
    private static final Duration ROUND_WITHIN = Duration.ofHours(1);
    private static final int MOST_ERRANDS = 16;

    /** A session forgets nothing, and reads the operator's files only when it starts. */
    private static final Duration SHIFT_LASTS = Duration.ofHours(6);

    /** Something to ask of the fleet. It holds up the lookout neither while it waits for the broker, nor while it steps aside. */
    public interface Errand<T> {
        T run(Shift shift) throws IOException, InterruptedException;
    }

    private final Site site;
    private final Duration shiftLasts;
    private final Set<Shift> relieved = new HashSet<>();
    private final Semaphore errands = new Semaphore(MOST_ERRANDS);
    private volatile Picture picture = Picture.NONE;
    private volatile @Nullable Shift shift;

    public Lookout(Site site) {
        this(site, SHIFT_LASTS);
    }

    Lookout(Site site, Duration shiftLasts) {
        this.site = site;
        this.shiftLasts = shiftLasts;
    }

    public Picture picture() {
        return picture;
    }

    /** The first picture that is newer than this version; or, after so long, the one that there is. */
    public synchronized Picture await(long version, Duration patience) throws InterruptedException {
        long until = System.nanoTime() + patience.toNanos();
        while (picture.version() <= version && until - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, until - System.nanoTime());
        }
        return picture;
    }

    /** Runs on the caller's thread. */
    public <T> T ask(Errand<T> errand) throws IOException, InterruptedException {
        Shift current = shift;
        if (current == null || !picture.isLive()) {
            throw new NoAnswerException("the fleet cannot be asked: " + picture.trouble());
        } else if (!errands.tryAcquire()) {
            throw new NoAnswerException("too many requests are waiting for the fleet; try again");
        }
        try {
            return current.turns().take(ERRAND_WITHIN, () -> errand.run(current));
        } finally {
            errands.release();
        }
    }

    /** A shift that is over takes errands until the next has its first picture, and is closed once they are done. */
    @Override
    public void round() throws IOException, InterruptedException {
        Shift known = shift;
        Shift current = null;
        boolean goesOn = false;
        try {
            current = known != null && !known.hasLasted(shiftLasts)
                    ? known
                    : Shift.begin(site, why -> doubt("cannot reach the broker: " + why));
            look(current);
            goesOn = true;
        } catch (IOException | RuntimeException | VirtualMachineError e) {
            doubt(String.valueOf(e.getMessage()));
            throw e;
        } finally {
            shift = goesOn ? current : null;
            closeRelieved();
            Stream.of(known, current)
                    .filter(each -> each != null && !each.equals(shift))
                    .forEach(relieved::add);
        }
    }

    private void look(Shift current) throws IOException, InterruptedException {
        current.turns().take(ROUND_WITHIN, () -> {
            Picture next = current.next();
            shift = current;
            return show(next, "");
        });
    }

    private void closeRelieved() {
        for (Shift each : List.copyOf(relieved)) {
            if (!each.turns().isInUse()) {
                relieved.remove(each);
                each.operator().close();
            }
        }
    }

    private void doubt(String why) {
        show(picture, why);
    }

    synchronized Picture show(Picture next, String trouble) {
        if (!next.with(picture.version(), trouble).equals(picture)) {
            picture = next.with(picture.version() + 1, trouble);
            notifyAll();
        }
        return picture;
    }
}
