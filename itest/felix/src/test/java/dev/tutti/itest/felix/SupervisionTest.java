package dev.tutti.itest.felix;

import static dev.tutti.itest.felix.Node.isRunning;
import static dev.tutti.itest.felix.Node.soon;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.osgi.framework.Bundle;

/** The promises of {@code tutti.nodes.Process}. */
class SupervisionTest extends OnANode {
    private static final String PROCESS = "tutti.artifacts.Process";
    private static final String SERVES = "echo $$ >>pids; exec sleep 60";

    @AfterEach
    void stop() throws Exception {
        run(node.artifact(PROCESS, "stop"));
    }

    @Test
    void theCommandGetsItsArgumentsAndVariablesAsTheyAre() throws Exception {
        String script = "echo \"$PWD $* $PORT $MORE ${command-no} ${environment-no}\"; " + SERVES;
        run(starting(List.of("sh", "-c", script, "sh", "$(touch x)", 5, true))
                .input("environment", Map.of("PORT", 80))
                .input("MORE", "more"));

        assertThat(isRunning(node.pid(1))).isTrue();
        assertThat(node.logged()).isEqualTo(node.workFolder() + " $(touch x) 5 true 80 more no no\n");
    }

    @Test
    void aCommandThatCannotRunFailsTheStart() throws Exception {
        Files.writeString(node.workFolder().resolve("plain"), "");

        assertFails(starting(List.of("absent"))).hasMessageContaining("cannot run 'absent'");
        assertFails(starting(List.of("./plain"))).hasMessageContaining("not executable");
        // On a busy machine it may outlast the moment for which a start watches it.
        soon().untilAsserted(() -> {
            stop();
            assertFails(starting(List.of("sh", "-c", "exit 4"))).hasMessage("exit code 4");
        });
        assertFails(starting(List.of("sh", List.of()))).hasMessageContaining("item 2 of 'command'");
        assertFails(starting(List.of())).hasMessageContaining("'command' must be a list");
        assertThat(notes()).isEmptyDirectory();
    }

    @Test
    void theStartWaitsForWholeLinesOfEveryOutput() throws Exception {
        String writes = "exec >\"$TUTTI_OUTPUTS\"; printf 'HOST=here\\nPORT=80'; sleep 0.4; echo 80; ";

        assertThat(run(shell(writes + SERVES).taking("HOST", "PORT")))
                .isEqualTo(Map.of("HOST", "here", "PORT", "8080"));
    }

    @Test
    void aStartWhoseOutputsNeverComeLeavesNothingRunning() throws Exception {
        assertFails(shell("sleep 60 & echo $! >>pids").taking("PORT"))
                .hasMessageContaining("exited before it wrote PORT");
        assertFails(shell(SERVES).within(Duration.ofSeconds(1)))
                .hasMessageContaining("timed out after 1 s before it wrote PORT");

        assertThat(node.pids()).hasSize(2).noneMatch(Node::isRunning);
    }

    @Test
    void aProcessThatExitsIsStartedAgainAfterLongerPausesAndWithoutItsLeftovers() throws Exception {
        run(shell("sleep 60 & echo $! >>pids; until [ -e go ]; do sleep 0.02; done; sleep 0.4; exit 9"));
        Files.createFile(node.workFolder().resolve("go"));

        node.pid(3);

        assertThat(node.pids().subList(0, 2)).noneMatch(Node::isRunning);
        assertThat(node.logged()).startsWith("""
                tutti: the process exited with code 9; starting it again in 250 ms
                tutti: the process exited with code 9; starting it again in 500 ms
                """);
    }

    @Test
    void startingAgainKeepsTheSameCommandAndReplacesAnother() throws Exception {
        shell("echo PID=$$ >\"$TUTTI_OUTPUTS\"; " + SERVES).taking("PID");
        Map<String, String> first = run(node);
        assertThat(run(node)).isEqualTo(first);
        node.pid(1);

        run(node.input("CHANGED", 1));

        assertThat(isRunning(node.pid(1))).isFalse();
        assertThat(isRunning(node.pid(2))).isTrue();
    }

    @Test
    void stopAsksPolitelyAndIsFinal() throws Exception {
        run(shell("trap 'echo asked; exit' TERM; sleep 60 & echo $! >>pids; wait"));
        node.pid(1);

        stop();
        stop();

        assertThat(isRunning(node.pid(1))).isFalse();
        assertThat(notes()).isEmptyDirectory();
        soon().during(Duration.ofMillis(600)).until(node::logged, "asked\n"::equals);
    }

    @Test
    void theNextSupervisorAdoptsAProcessAndWatchesIt() throws Exception {
        run(shell(SERVES));
        long first = node.pid(1);

        supervisor().stop();
        supervisor().start();
        run(node);
        assertThat(node.pids()).containsExactly(first).allMatch(Node::isRunning);

        node.killLeftovers();
        assertThat(isRunning(node.pid(2))).isTrue();
    }

    @Test
    void anAdoptedProcessCanBeStopped() throws Exception {
        run(shell(SERVES));
        supervisor().stop();
        supervisor().start();

        stop();

        assertThat(isRunning(node.pid(1))).isFalse();
    }

    @Test
    void theNextSupervisorBringsBackAProcessThatEndedMeanwhile() throws Exception {
        run(shell(SERVES));
        long first = node.pid(1);
        supervisor().stop();
        node.killLeftovers();
        soon().during(Duration.ofMillis(600))
                .until(() -> !isRunning(first) && node.pids().size() == 1);

        supervisor().start();

        assertThat(isRunning(node.pid(2))).isTrue();
    }

    @Test
    void theNotesAreForTheOwnerAlone() throws Exception {
        run(shell(SERVES));

        try (Stream<Path> files = Files.walk(notes())) {
            assertThat(files.toList())
                    .hasSizeGreaterThan(2)
                    .allSatisfy(file -> assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                            .endsWith("------"));
        }
    }

    private Node shell(String script) {
        return starting(List.of("sh", "-c", script));
    }

    private Node starting(List<?> command) {
        return node.artifact(PROCESS, "start").input("command", command);
    }

    private Path notes() {
        return Path.of(context.getProperty("tutti.agent.home"), "state", "process");
    }

    private Bundle supervisor() {
        return Stream.of(context.getBundles())
                .filter(bundle -> bundle.getSymbolicName().equals("dev.tutti.process"))
                .findFirst()
                .orElseThrow();
    }
}
