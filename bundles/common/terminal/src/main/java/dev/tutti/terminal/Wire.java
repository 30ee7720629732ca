package dev.tutti.terminal;

import dev.tutti.terminal.wire.Answer;
import dev.tutti.terminal.wire.Call;
import java.io.IOException;

/** A way to one agent. */
public interface Wire {
    /** Blocks until the answer is here, or the thread is interrupted. It can be used again after either. */
    Answer exchange(Call call) throws IOException, InterruptedException;
}
