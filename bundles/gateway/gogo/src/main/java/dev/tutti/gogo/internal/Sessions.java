package dev.tutti.gogo.internal;

import dev.tutti.terminal.wire.Answer;
import dev.tutti.terminal.wire.Call;
import dev.tutti.terminal.wire.Call.Action;
import dev.tutti.terminal.wire.Names;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The sessions of one way in. Between commands one is only its variables, so it can expire with no timer. */
final class Sessions {
    static final String STOPPING = "the agent is stopping";

    private static final int MOST = 8;
    private static final int MOST_RUNNING = 4;
    private static final int LONGEST_COMMAND = 8192;
    private static final Duration ANSWER_WITHIN = Duration.ofSeconds(20);

    /** Longer than a shell waits for an answer that has been lost. */
    private static final Duration ABANDONED_AFTER = Duration.ofMinutes(2);

    private static final class Session {
        final Map<String, Object> variables = new ConcurrentHashMap<>();
        long usedAt = System.nanoTime();
        int number;
        boolean last;

        @Nullable
        Execution execution;

        /** What its shell has been told, if it has asked. */
        volatile @Nullable Names names;

        boolean isBusy() {
            return execution != null && execution.isAlive();
        }

        void cancel() {
            if (execution != null) {
                execution.transcript().drop("cancelled");
                execution = null;
            }
        }
    }

    private record Key(String user, String session) {}

    private final Way way;
    private final Gogo gogo;
    private final UseJournal journal;
    private final Duration idle;
    private final Map<Key, Session> sessions = new HashMap<>();
    private final List<Execution> running = new ArrayList<>();
    private boolean closed;

    Sessions(Way way, Gogo gogo, UseJournal journal, Duration idle) {
        this.way = way;
        this.gogo = gogo;
        this.journal = journal;
        this.idle = idle;
    }

    Answer answer(String user, Call call) throws IOException, InterruptedException {
        var key = new Key(user, call.session());
        return switch (call.action()) {
            case OPEN, RUN, RUN_LAST -> {
                begin(key, call);
                yield follow(key, call.number());
            }
            case MORE -> follow(key, call.number());
            case CANCEL, CLOSE -> cancel(key, call);
        };
    }

    private synchronized void begin(Key key, Call call) throws IOException {
        if (closed) {
            throw new IOException(STOPPING);
        } else if (call.command().length() > LONGEST_COMMAND) {
            throw new IOException("a command has at most " + LONGEST_COMMAND + " characters");
        }
        journal.note(key.user(), way, call.action() == Action.OPEN ? "(opens a shell)" : call.command());
        sessions.values().removeIf(each -> !each.isBusy() && System.nanoTime() - each.usedAt > idle.toNanos());
        running.removeIf(Execution::isOver);
        if (running.stream().filter(Execution::isAlive).count() >= MOST_RUNNING) {
            throw new IOException("the shell is busy with " + MOST_RUNNING + " other commands");
        }
        Session session = sessions.get(key);
        if (session == null) {
            session = admit(key);
            if (call.number() > 1) {
                throw new IOException("the session has ended and its variables are gone, so the command was not run");
            }
        } else if (call.number() <= session.number) {
            throw new IOException("cancelled");
        }
        session.cancel();
        session.number = call.number();
        session.last = call.action() == Action.RUN_LAST;
        if (call.action() == Action.OPEN) {
            session.names = Names.NONE;
        }
        Execution execution = gogo.prepare(way, session.variables);
        session.execution = execution;
        running.add(execution);
        execution.start(call.command(), atMostIdle(ABANDONED_AFTER));
    }

    /** The one that has been idle for longest makes room, so shells that have vanished shut nobody out. */
    private Session admit(Key key) {
        if (sessions.size() >= MOST) {
            sessions.entrySet().stream()
                    .filter(entry -> !entry.getValue().isBusy())
                    .min(Comparator.comparingLong(entry -> entry.getValue().usedAt))
                    .map(Map.Entry::getKey)
                    .map(sessions::remove)
                    .ifPresent(Session::cancel);
        }
        var session = new Session();
        sessions.put(key, session);
        return session;
    }

    private Answer follow(Key key, int number) throws IOException, InterruptedException {
        Session session;
        Execution execution;
        synchronized (this) {
            session = sessions.get(key);
            execution = session == null || session.number != number ? null : session.execution;
        }
        if (session == null || execution == null) {
            throw new IOException("the command has ended, and the rest of its output is lost");
        }
        Answer answer = execution.transcript().next(atMostIdle(ANSWER_WITHIN));
        synchronized (this) {
            session.usedAt = System.nanoTime();
            if (answer.finished() && session.number == number) {
                session.execution = null;
                if (session.last) {
                    sessions.remove(key);
                }
            }
        }
        Names told = session.names;
        Names now = told != null && answer.finished() ? gogo.names() : null;
        if (now == null || now.equals(told)) {
            return answer;
        }
        session.names = now;
        return answer.with(now);
    }

    private synchronized Answer cancel(Key key, Call call) {
        Session session = call.action() == Action.CLOSE ? sessions.remove(key) : sessions.get(key);
        if (session == null && call.action() == Action.CANCEL && call.number() == 1) {
            session = admit(key);
        }
        if (session != null && call.number() >= session.number) {
            // It may have overtaken its command, which then does not start.
            session.number = call.number();
            session.usedAt = System.nanoTime();
            session.cancel();
            if (session.last) {
                sessions.remove(key);
            }
        }
        return Answer.DONE;
    }

    private Duration atMostIdle(Duration usual) {
        return usual.compareTo(idle) < 0 ? usual : idle;
    }

    void close() throws InterruptedException {
        List<Execution> ending;
        synchronized (this) {
            closed = true;
            ending = List.copyOf(running);
        }
        ending.forEach(execution -> execution.transcript().drop(STOPPING));
        Threads.end(ending.stream()
                .flatMap(execution -> execution.threads().stream())
                .toList());
    }
}
