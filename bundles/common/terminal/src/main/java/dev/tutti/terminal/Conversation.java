package dev.tutti.terminal;

import dev.tutti.terminal.wire.Answer;
import dev.tutti.terminal.wire.Call;
import dev.tutti.terminal.wire.Call.Action;
import dev.tutti.terminal.wire.Names;
import java.io.IOException;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** One session on an agent, a command at a time. */
final class Conversation implements AutoCloseable {
    static final int DONE = 0;
    static final int FAILED = 1;
    static final int TIMED_OUT = 3;

    /** The agent tidies up by itself in the end, so a dead link need not hold the user for long. */
    private static final Duration TIDYING = Duration.ofSeconds(5);

    private final Wire wire;
    private final Screen screen;
    private final Patience patience = new Patience();
    private final String session = UUID.randomUUID().toString();
    private int number;
    private boolean open;
    private Answer latest = Answer.DONE;
    private Names names = Names.NONE;

    Conversation(Wire wire, Screen screen) {
        this.wire = wire;
        this.screen = screen;
    }

    Names names() {
        return names;
    }

    /** Cancels the running command, if there is one. Any thread may call. */
    void cancel() {
        patience.cancel();
    }

    /** Shows all that comes of a command, and returns its exit code. */
    int run(Action action, String command, @Nullable Duration limit) throws IOException {
        number++;
        latest = Answer.DONE;
        String failure;
        int code = FAILED;
        try {
            patience.await(limit, () -> follow(new Call(action, session, number, command)));
            failure = latest.failure();
            open = action != Action.RUN_LAST;
        } catch (CancellationException e) {
            failure = abandon(action, "cancelled");
        } catch (TimeoutException e) {
            failure = abandon(action, "the time ran out");
            code = TIMED_OUT;
        } catch (IOException e) {
            failure = latest.finished()
                    ? String.valueOf(e.getMessage())
                    : abandon(action, String.valueOf(e.getMessage()));
        }
        if (action != Action.OPEN || !failure.isEmpty()) {
            screen.finish(command, failure);
        }
        return failure.isEmpty() ? DONE : code;
    }

    private void follow(Call first) throws IOException, InterruptedException {
        Call call = first;
        do {
            latest = wire.exchange(call);
            screen.show(latest);
            call = new Call(Action.MORE, session, number, "");
        } while (!latest.finished());
        if (latest.names() != null) {
            names = latest.names();
        }
    }

    private String abandon(Action action, String why) {
        boolean confirmed = tell(Action.CANCEL);
        open = confirmed && action != Action.RUN_LAST;
        return confirmed ? why : why + "; the agent has not confirmed it, so the command may still run";
    }

    private boolean tell(Action action) {
        try {
            patience.await(TIDYING, () -> wire.exchange(new Call(action, session, number, "")));
            return true;
        } catch (IOException | TimeoutException | CancellationException e) {
            return false;
        }
    }

    @Override
    public void close() {
        if (open) {
            tell(Action.CLOSE);
        }
    }
}
