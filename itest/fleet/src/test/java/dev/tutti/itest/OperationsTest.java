package dev.tutti.itest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OperationsTest extends FleetTest {
    private App running(String operation, String script, String... more) {
        return app.file("own.sh", script)
                .node(
                        "db",
                        "a",
                        "interfaces:\n  Standard:\n    operations:\n      " + operation + ":\n"
                                + Stream.of(more.length > 0 ? more : new String[] {"implementation: own.sh"})
                                        .map(line -> line.indent(8))
                                        .collect(joining()));
    }

    @Test
    void aScriptGetsItsInputsFilesAndPlace() {
        app.file("conf/app.ini", "from a dependency\n");
        running(
                "start",
                """
                {
                  echo "$LIST $MAP $NUMBER ${UNSET-absent}"
                  echo "$TUTTI_DEPLOYMENT $TUTTI_NODE $TUTTI_AGENT $TUTTI_INSTANCE"
                  cat app.ini "$(dirname "$0")/conf/app.ini"
                  test -d "$TUTTI_DATA" && echo data
                } > STAGE/seen
                export address=exported
                """,
                "implementation: {primary: own.sh, dependencies: [conf/app.ini]}",
                "inputs: {LIST: [a, 1], MAP: {k: true}, NUMBER: 8080, UNSET: {get_input: maybe}}");
        app.with(
                "inputs: {maybe: {type: string, required: false}}\noutputs: {address: {value: {get_attribute: [db, address]}}}");

        assertThat(app.deploy().ok().out()).contains("address: exported");

        assertThat(app.read("seen").lines())
                .containsExactly(
                        "[\"a\",1] {\"k\":true} 8080 absent",
                        app.id + " db a@dev 1",
                        "from a dependency",
                        "from a dependency",
                        "data");
    }

    @Test
    void aNumberWithNoTypeReachesTheScriptAsItWasWritten() {
        running(
                "create",
                "echo \"$VERSION $MODE $NAME $SMALL $TYPED $LIST\" > STAGE/seen\n",
                "implementation: own.sh",
                "inputs: {VERSION: 3.10, MODE: 0644, NAME: {concat: [python, 3.10]}, SMALL: 0.0001, TYPED: {get_input: big}, LIST: [0.50]}");

        app.with("inputs: {big: {type: float, default: 12345678}}").deploy().ok();

        assertThat(app.read("seen").strip()).isEqualTo("3.10 0644 python3.10 0.0001 12345678.0 [0.5]");
    }

    @Test
    void anOutputThatIsNotReturnedFailsItsOperation() {
        assertThat(running("start", "true\n").deploy().exits(1).err())
                .contains("start failed: output 'address'", "not returned");
    }

    @Test
    void aTimeoutEndsTheWholeProcessGroupPolitelyFirst() {
        running("create", """
                trap 'sleep 0.5; echo asked > STAGE/polite; exit 1' TERM
                sleep 600 &
                echo $! > STAGE/child
                wait
                """, "implementation: {primary: own.sh, timeout: 1}");

        assertThat(app.deploy().exits(1).err()).containsPattern("create failed: .*time");

        assertThat(app.read("polite")).contains("asked");
        assertThat(Await.isRunning(app.pid("child"))).isFalse();
    }

    @Test
    void aDaemonThatHoldsStdoutHangsNothingAndEndsWithItsNode() {
        running("start", """
                sleep 600 &
                echo $! > STAGE/daemon
                setsid sleep 600 &
                echo $! > STAGE/escaped
                echo address=x > "$TUTTI_OUTPUTS"
                """);

        app.deploy().ok();
        assertThat(List.of(app.pid("daemon"), app.pid("escaped"))).allMatch(Await::isRunning);

        app.run("undeploy", "--yes").ok();
        assertThat(List.of(app.pid("daemon"), app.pid("escaped"))).noneMatch(Await::isRunning);
    }

    @Test
    void logsAreFetchedThroughTheBrokerAndHaveACap() throws IOException {
        running("configure", "yes 'a line of noise' | head -c 50000000\necho\necho 'the last word' >&2\n")
                .client("api", "b", "db");

        app.deploy().ok();

        assertThat(app.run("logs").ok().out())
                .contains("== db on a/1@dev", "the last word", "== api on b/1@dev", "api runs start");
        assertThat(app.run("logs", "api").ok().out())
                .contains("api runs create")
                .doesNotContain("db");
        assertThat(app.run("logs", "db", "--lines", 0).ok().out())
                .contains("the last word")
                .hasSizeBetween(200_000, 1 << 20);
        assertThat(everythingIn(FLEET.folderOf("a").resolve("state/deployments/" + app.id + "@dev")))
                .hasSizeLessThan(1 << 20);
        assertThat(app.run("logs", "nobody").exits(1).err()).contains("has no node 'nobody'");
        stop("b");
        assertThat(app.run("logs", "api").exits(1).err()).contains("b/1@dev is offline");
    }

    @Test
    void theLogOfADaemonThatNeverStopsTalkingIsCutToo() {
        app.file(
                        "talk.sh",
                        "for round in $(seq 40); do yes noise | head -c 200000; sleep 0.05; done\ntouch STAGE/said\nexec sleep 600\n")
                .node(
                        "talker",
                        "a",
                        "type: tutti.nodes.Process",
                        "artifacts: {program: {file: talk.sh, type: tosca.artifacts.File}}",
                        "properties: {command: [sh, talk.sh]}");
        Path nodes = FLEET.folderOf("a").resolve("state/deployments/" + app.id + "@dev/nodes");

        app.deploy().ok();

        Await.until(() -> assertThat(app.staged("said")).exists());
        Await.until(() -> assertThat(everythingIn(nodes))
                .contains("earlier output was dropped")
                .hasSizeLessThan(530_000));
        app.run("undeploy", "--yes").ok();
    }

    @Test
    void aProcessIsRestartedAndOutlivesItsAgent() {
        app.file("serve.sh", "echo $$ > STAGE/pid\necho \"serving $1 $MODE\"\nexec sleep 600\n")
                .node(
                        "server",
                        "a",
                        "type: tutti.nodes.Process",
                        "artifacts: {program: {file: serve.sh, type: tosca.artifacts.File}}",
                        "properties: {command: [sh, serve.sh, '$(not run)'], environment: {MODE: quick}}");

        app.deploy().ok();
        long first = app.pid("pid");
        assertThat(app.run("logs", "server").out()).contains("serving $(not run) quick");
        kill("a");
        start("a");
        assertThat(app.pid("pid")).isEqualTo(first);
        ProcessHandle.of(first).orElseThrow().destroyForcibly();

        Await.until(() -> assertThat(app.pid("pid")).isNotEqualTo(first).matches(Await::isRunning));
        app.run("undeploy", "--yes").ok();
        assertThat(Await.isRunning(app.pid("pid"))).isFalse();
    }

    @Test
    void anOperationWithNoExecutorSaysWhatItWaitsFor() {
        app.file("site.pp", "\n")
                .node(
                        "db",
                        "a",
                        "interfaces: {Standard: {operations: {create: {implementation: {primary: {type: tosca.artifacts.File, file: site.pp}}}}}}");

        app.deploy("--no-wait").ok();
        app.waitsFor("waiting for an executor for tosca.artifacts.File");
        app.run("undeploy", "--yes").ok();
    }
}
