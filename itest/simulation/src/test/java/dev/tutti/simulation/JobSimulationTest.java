package dev.tutti.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.client.job.Board;
import dev.tutti.client.job.Job;
import dev.tutti.client.job.Submission;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.document.JobReport.State;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs between the real client and the real agent, where it takes a wrong clock, a power cut or weeks. */
class JobSimulationTest {
    private static final long MINUTE = 60_000;
    private static final long HOUR = 60 * MINUTE;
    private static final long DAY = 24 * HOUR;
    private static final String NOWHERE = "(instance=none)";

    private interface Use<T> {
        T of(Board board) throws IOException, InterruptedException;
    }

    @TempDir
    Path folder;

    private final World world = new World(1);
    private final Network network = new Network(world);
    private JobHost host;
    private Desk desk;

    @BeforeEach
    void up() throws IOException {
        host = new JobHost(world, network, folder.resolve("gateway"));
        desk = new Desk(
                world, network, Instance.parse("operators/1@org"), List.of(JobHost.INSTANCE), folder.resolve("desk"));
        host.boot();
    }

    private <T> T atBoard(Use<T> use) {
        return desk.attend(
                        "job",
                        HOUR,
                        operator -> use.of(new Board(operator, desk.folder().resolve("jobs"))))
                .orElseThrow(() -> new AssertionError(desk.refusal()));
    }

    private static String submit(Board board, String selector, String command)
            throws IOException, InterruptedException {
        Duration time = Duration.ofMinutes(10);
        return new Submission("a", selector, List.of(command), Map.of(), Map.of(), List.of(), List.of(), time, time)
                .to(board, false, () -> false)
                .name();
    }

    private String submit(String command) {
        return atBoard(board -> submit(board, "", command));
    }

    private String finished(String command) {
        String job = submit(command);
        world.run(MINUTE);
        return job;
    }

    private Job.Part partOf(String job) {
        return atBoard(board -> board.job(job).parts().get(0));
    }

    private void clean(String name, boolean cancel) {
        atBoard(board -> {
            Job job = board.job(name);
            if (cancel) {
                job.cancel();
            }
            job.clean();
            return name;
        });
    }

    @Test
    void aCommandAboutOneJobFetchesNothingOfTheOthers() {
        String first = finished("first");
        finished("second");
        List<String> topics = new ArrayList<>();
        network.toOperators = message -> topics.add(message.topic());

        assertThat(partOf(first).state()).isEqualTo(State.SUCCEEDED);

        assertThat(topics)
                .filteredOn(topic -> topic.contains("/job/") || topic.contains("/outcome/"))
                .isNotEmpty()
                .allMatch(topic -> topic.contains(first));
    }

    @Test
    void aClockThatIsBehindHoldsAJobBackUntilItIsSetAndRevivesNoneThatHasExpired() {
        host.skew = -HOUR;
        String stale = submit("stale");
        world.run(HOUR + MINUTE);
        String fresh = finished("fresh");
        assertThat(partOf(fresh).state()).isEqualTo(State.HELD);
        assertThat(host.runs).isEmpty();

        host.skew = 0;
        world.run(MINUTE);
        assertThat(host.runs).containsExactly("fresh");
        assertThat(partOf(stale).confirmed()).isTrue();
        assertThat(partOf(stale).state()).isEqualTo(State.EXPIRED);
    }

    @Test
    void aJobThatAFastClockHasTakenForExpiredStaysSoWhenThatIsSet() throws IOException {
        host.disconnect();
        host.boot();
        host.skew = DAY;
        String early = finished("early");
        assertThat(partOf(early).report().standing().note()).contains("2027-06-02", "the gateway's clock");

        host.skew = 0;
        host.disconnect();
        host.connect();
        finished("later");
        assertThat(host.runs).containsExactly("later");
    }

    @Test
    void aClockThatWasFastInAGatewaysFirstRunShutsNoJobOutOnceItIsSet() {
        host.skew = DAY;
        assertThat(partOf(finished("early")).state()).isEqualTo(State.MISSED);

        host.skew = 0;
        finished("later");
        assertThat(host.runs).containsExactly("later");
    }

    @Test
    void aJobThatAPowerCutHasEndedIsUnknownAndDoesNotRunAgain() throws IOException {
        String job = finished("crash");
        host.boot();
        world.run(MINUTE);

        assertThat(partOf(job).state()).isEqualTo(State.UNKNOWN);
        assertThat(partOf(job).report().standing().note()).isEqualTo("the gateway went down while it ran");
        assertThat(host.runs).containsExactly("crash");
    }

    @Test
    void aCopyOfTheStateThatWasMadeWhileTheAgentRanDoesNotRunALaterJobAgain() throws Exception {
        Path state = folder.resolve("gateway/state");
        Path copy = folder.resolve("copy");
        new ProcessBuilder("cp", "-a", state.toString(), copy.toString())
                .start()
                .waitFor();
        String job = finished("once");

        host.disconnect();
        Disk.REAL.delete(state);
        Files.move(copy, state);
        host.boot();
        host.disconnect();
        host.connect();
        finished("later");

        assertThat(host.runs).containsExactly("once", "later");
        assertThat(partOf(job).state()).isEqualTo(State.SUCCEEDED);
    }

    @Test
    void aJobThatIsResentToAWipedBrokerRunsWhereItHasNotAndOneThatWasCancelledCannotBe() {
        String done = finished("done");
        host.disconnect();
        String waiting = submit("waiting");
        String cancelled = submit("cancelled");
        atBoard(board -> {
            board.job(cancelled).cancel();
            return board;
        });
        network.crash(1_000, 2);
        world.run(2_000);
        host.connect();

        assertThat(this.<List<String>>atBoard(Board::lost)).containsExactlyInAnyOrder(done, waiting);
        atBoard(board -> List.of(Submission.resend(board, done), Submission.resend(board, waiting)));
        world.run(MINUTE);

        assertThat(host.runs).containsExactly("done", "waiting");
        assertThat(partOf(done).state()).isEqualTo(State.SUCCEEDED);
        assertThat(this.<List<String>>atBoard(Board::lost)).isEmpty();
    }

    @Test
    void fourRunAtOnceAndTheOthersInTheirOrderUnlessCancelledMeanwhile() {
        List<String> jobs =
                Stream.of("1", "2", "3", "4", "5", "6", "7").map(this::submit).toList();
        world.run(1_000);
        assertThat(partOf(jobs.get(3)).state()).isEqualTo(State.FETCHING);
        assertThat(partOf(jobs.get(4)).state()).isEqualTo(State.QUEUED);
        clean(jobs.get(5), true);

        world.run(2 * MINUTE);
        assertThat(host.runs).containsExactly("1", "2", "3", "4", "5", "7");
    }

    @Test
    void oldJobsLeaveTheGatewayAndTheBroker() {
        String old = finished("old");
        world.run(6 * DAY);
        finished("newer");
        assertThat(host.kept().resolve(old + "@org")).exists();
        assertThat(partOf(old).state()).isEqualTo(State.SUCCEEDED);

        world.run(2 * DAY);
        finished("newest");
        assertThat(host.kept().resolve(old + "@org")).doesNotExist();
        assertThat(network.retainedTopics()).noneMatch(topic -> topic.contains(old));
        assertThat(host.runs).containsExactly("old", "newer", "newest");
    }

    @Test
    void jobsThatItHasSkippedDoNotFillAGatewayWhoseConnectionLasts() {
        for (int round = 0; round < 2; round++) {
            atBoard(board -> {
                for (int each = 0; each < 100; each++) {
                    submit(board, NOWHERE, "skipped");
                }
                return board;
            });
            world.run(8 * DAY);
        }
        finished("wanted");
        assertThat(host.runs).containsExactly("wanted");
    }

    @Test
    void aGatewayThatComesBackAfterItsJobWasSweptLeavesNothingOnTheBroker() {
        String job = submit("forsaken");
        world.run(JobHost.CHORE + 2_000);
        host.disconnect();
        clean(job, true);
        world.run(HOUR);
        submit("sweeps");

        host.connect();
        world.run(MINUTE);
        assertThat(host.runs).containsExactly("forsaken", "sweeps");
        assertThat(network.retainedTopics()).noneMatch(topic -> topic.contains(job));
        world.run(8 * DAY);
        assertThat(host.kept().resolve(job + "@org")).doesNotExist();
    }

    @Test
    void aGatewayThatIsOfflineAtTheCleaningRemovesItsResultsWhenItIsBack() {
        String job = finished("done");
        host.disconnect();
        world.run(2 * MINUTE);
        clean(job, false);

        host.connect();
        assertThat(host.kept().resolve(job + "@org")).doesNotExist();
    }

    @Test
    void aFolderThatCannotBeRemovedCostsNeitherItsResultNorTheRemovalOfOthers() throws Exception {
        try {
            String other = finished("other");
            String stuck = finished("nest");
            assertThat(partOf(stuck).state()).isEqualTo(State.SUCCEEDED);
            clean(stuck, false);
            clean(other, false);
            world.run(MINUTE);
            assertThat(host.kept().resolve(other + "@org")).doesNotExist();
        } finally {
            new ProcessBuilder("rm", "-rf", host.kept().toString()).start().waitFor();
        }
    }
}
