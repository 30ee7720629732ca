package dev.tutti.server.chores;

import dev.tutti.client.Operator;
import dev.tutti.client.session.Session;
import dev.tutti.server.Duties;
import dev.tutti.server.Site;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Does the chores that write to the broker, one after the other on one session, so that none gets in another's way. */
public final class Clerk implements Duties.Duty {
    private static final long ROUND_EVERY = 1_000;

    /** A session forgets nothing, and reads the operator's files only when it starts. */
    private static final long SESSION_LASTS = Duration.ofHours(6).toMillis();

    /** Done in each round, with the session in sync. It returns at once if it has nothing to do. */
    public interface Chore {
        void attend() throws IOException, InterruptedException;
    }

    /** Makes a chore for each new session. */
    public interface Opening {
        Chore open(Desk desk) throws IOException, InterruptedException;
    }

    /** What the chores of one session share. */
    public record Desk(Operator operator, KeptVerdicts verdicts) {}

    private final Site site;
    private final List<Opening> openings = new ArrayList<>();
    private final List<Chore> chores = new ArrayList<>();
    private final AtomicBoolean woken = new AtomicBoolean();
    private volatile @Nullable Operator operator;

    public Clerk(Site site) {
        this.site = site;
        // First, since an approval must not pass over an eviction that the broker has lost.
        add(desk -> desk.verdicts()::putBack);
    }

    /** Call before the first round. */
    public void add(Opening opening) {
        openings.add(opening);
    }

    /** Has the next round begin at once. Any thread may call it. */
    public void wake() {
        woken.set(true);
        Operator current = operator;
        if (current != null) {
            current.session().line().nudge();
        }
    }

    @Override
    public void round() throws IOException, InterruptedException {
        Operator known = operator;
        Operator current = known != null ? known : site.dial(null);
        operator = current;
        Session session = current.session();
        boolean goesOn = false;
        try {
            if (known == null) {
                open(current);
            }
            session.await("news", ROUND_EVERY, woken::get);
            woken.set(false);
            // Being woken again and again must not keep the broker's messages unread.
            session.await("news", 1, () -> false);
            for (Chore chore : chores) {
                session.sync();
                chore.attend();
            }
            goesOn = session.line().millis() < SESSION_LASTS;
        } finally {
            if (!goesOn) {
                operator = null;
                current.close();
            }
        }
    }

    private void open(Operator current) throws IOException, InterruptedException {
        current.session().bePatient();
        var desk = new Desk(
                current, new KeptVerdicts(current.session(), site.folder().resolve("verdicts.json")));
        chores.clear();
        for (Opening opening : openings) {
            chores.add(opening.open(desk));
        }
        woken.set(true);
    }
}
