package dev.tutti.itest.felix;

import static dev.tutti.itest.felix.Node.isRunning;
import static dev.tutti.itest.felix.Node.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.FutureTask;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What becomes of the processes of an operation. */
class EndingTest extends OnANode {
    private static final String WAITS = "trap 'echo asked; exit' TERM; sleep 60 & echo $! >>pids; wait";

    private Thread earlierRun = new Thread(() -> {});

    @AfterEach
    void endTheEarlierRun() throws InterruptedException {
        earlierRun.interrupt();
        earlierRun.join();
    }

    @Test
    void aDaemonThatHoldsStdoutIsLeftRunningAndKeepsLogging() throws Exception {
        run(node.script("(until [ -e go ]; do sleep 0.02; done; echo later; exec sleep 60) & echo $! >>pids"));
        run(node.script("touch go"));

        soon().until(node::logged, "later\n"::equals);
        assertThat(isRunning(node.pid(1))).isTrue();
    }

    @Test
    void aTimeoutAsksEveryProcessToEndAndWaitsNoLongerThanThatTakes() throws Exception {
        node.script("timeout 60 sleep 60 & echo $! >>pids; " + WAITS).within(Duration.ofSeconds(1));
        Instant start = Instant.now();

        assertFails(node).hasMessage("timed out after 1 s");

        assertThat(Duration.between(start, Instant.now())).isLessThan(Duration.ofSeconds(8));
        assertThat(node.logged()).contains("asked");
        assertThat(node.pids()).hasSize(2).noneMatch(Node::isRunning);
    }

    @Test
    void aChildThatIgnoresTheRequestIsKilledAfterTheGracePeriod() throws Exception {
        node.script("(trap '' TERM; exec sleep 60) & echo $! >>pids; wait").within(Duration.ofSeconds(1));
        Instant start = Instant.now();

        assertFails(node).hasMessageContaining("timed out");

        assertThat(Duration.between(start, Instant.now())).isGreaterThan(Duration.ofSeconds(10));
        assertThat(isRunning(node.pid(1))).isFalse();
    }

    @Test
    void anInterruptEndsTheProcessesBeforeItIsPassedOn() throws Exception {
        FutureTask<?> operation = new FutureTask<>(() -> run(node.script(WAITS)));
        Thread thread = new Thread(operation);
        thread.start();
        long child = node.pid(1);

        thread.interrupt();

        assertThatThrownBy(operation::get).hasCauseInstanceOf(InterruptedException.class);
        assertThat(node.logged()).contains("asked");
        assertThat(isRunning(child)).isFalse();
    }

    @Test
    void aRunThatACrashLeftBehindEndsBeforeTheNextStarts() throws Exception {
        long leftover = leaveRunBehind(note -> note);

        assertThat(stateSeenByTheNextRun(leftover)).isEqualTo("ended");
    }

    @Test
    void soDoesOneWhoseIdWasNotYetNoted() throws Exception {
        long leftover = leaveRunBehind(note -> note.replaceAll(",\"session\":\\{[^}]*}", ""));

        assertThat(Files.readString(node.stateFolder().resolve("run.json"))).doesNotContain("started");
        assertThat(stateSeenByTheNextRun(leftover)).isEqualTo("ended");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\"started\":", "\"boot\":\""})
    void anotherProcessWithTheNotedIdIsLeftAlone(String field) throws Exception {
        long stranger = leaveRunBehind(note -> note.replace(field, field + "1"));

        assertThat(stateSeenByTheNextRun(stranger)).isEqualTo("running");
    }

    @Test
    void aTornNoteStopsNothingButOneInAnUnknownFormatIsRefused() throws Exception {
        Path note = node.stateFolder().resolve("run.json");
        Files.writeString(note, "{\"form");
        run(node.script("true"));

        Files.writeString(note, "{\"format\":99}");
        assertThatThrownBy(() -> run(node)).hasMessageContaining("format version 99");
    }

    /** Starts a run on another node, and gives this one its note, as if an earlier agent had written it. */
    private long leaveRunBehind(UnaryOperator<String> change) throws Exception {
        Path pids = node.workFolder().resolve("pids");
        Node earlier = new Node(node.workFolder()).input("PIDS", pids).script("echo $$ >>\"$PIDS\"; exec sleep 60");
        earlierRun = new Thread(new FutureTask<>(() -> run(earlier)));
        earlierRun.start();
        Path note = earlier.stateFolder().resolve("run.json");
        soon().until(() -> Files.readString(note).contains("started"));
        // That read may have joined the start of the first note to the end of the second, which is written over it.
        Files.writeString(node.stateFolder().resolve("run.json"), change.apply(Files.readString(note)));
        return node.pid(1);
    }

    private String stateSeenByTheNextRun(long pid) throws Exception {
        node.script("grep -qs 'State:.[^Z]' /proc/" + pid + "/status && STATE=running || STATE=ended");
        return run(node.taking("STATE")).get("STATE");
    }
}
