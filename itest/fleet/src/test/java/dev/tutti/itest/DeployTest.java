package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.storage.Disk;
import java.io.IOException;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeployTest extends FleetTest {
    @Test
    void aComputeHasItsGatewaysAddress() throws IOException {
        app.node("machine", "a", "type: Compute")
                .node("api", "b", "properties: {setting: {get_attribute: [machine, private_address]}}");

        app.deploy().ok();

        assertThat(NetworkInterface.networkInterfaces().flatMap(NetworkInterface::inetAddresses))
                .anyMatch(own -> app.events().contains("api configure " + own.getHostAddress()));
    }

    @Test
    void nodesStartInOrderAcrossAgentsAndGetEachOthersAttributes() {
        chain().with("""
                outputs:
                  url: {value: {concat: ["http://", {get_attribute: [web, address]}]}}
                  image: {value: {get_property: [db, image]}}
                """);

        Command.Result deploy = app.deploy().ok();

        assertThat(app.events())
                .containsExactly(
                        "db create v1",
                        "db configure s1",
                        "db start",
                        "api create v1",
                        "api configure db:1",
                        "api start",
                        "web create v1",
                        "web configure api:1",
                        "web start");
        assertThat(deploy.out()).startsWith(app.id + ": deployed (revision 1)").contains("url: http://web:1");
        assertThat(deploy.err()).contains("c/1@dev: web started").doesNotContain("\u001b");
        assertThat(app.run("outputs", "--json").json().value()).isEqualTo(Map.of("url", "http://web:1", "image", "v1"));
        Tree status = app.status();
        assertThat(List.of(status.text("id"), status.text("revision"), status.text("state")))
                .containsExactly(app.id, "1", "deployed");
        assertThat(status.get("nodes").column("name", "agent"))
                .isEqualTo(Map.of("db", "a@dev", "api", "b@dev", "web", "c@dev"));
        assertThat(app.nodeStates().values()).containsOnly("started");
        assertThat(FLEET.tutti("status", "--json").json().column("id", "state")).containsEntry(app.id, "deployed");
    }

    @Test
    @Tag("slow")
    void agentsStartedInReverseAfterTheOperatorHasGoneFinishTheDeployment() {
        stop("a", "b", "c");
        assertThat(chain().deploy("--no-wait").ok().out()).contains("pending");

        start("c");
        start("b");
        app.waitsFor("api is waiting for db on a to start", "a/1@dev: offline");
        assertThat(app.events()).isEmpty();
        start("a");

        app.awaitOperation("web start");
        app.run("wait").ok();
        assertThat(app.events()).hasSize(9).contains("web configure api:1");
    }

    @Test
    void aFailedOperationBlocksItsDependantsOnEveryAgent() {
        chain().node("local", "a", "requirements: [dependency: db]")
                .node("other", "b")
                .set("db.configure.fail");

        Command.Result deploy = app.deploy().exits(1);

        assertThat(deploy.err())
                .contains("a@dev (instance 1): node db: configure failed: exit code 7", "| db cannot configure")
                .contains("api is waiting for db on a to start");
        assertThat(app.state()).isEqualTo("failed");
        assertThat(app.nodeStates())
                .isEqualTo(Map.of(
                        "db", "error", "local", "initial", "api", "initial", "web", "initial", "other", "started"));
        assertThat(app.operations())
                .filteredOn(event -> !event.startsWith("other"))
                .containsExactly("db create", "db configure");
        app.run("wait").exits(1);
    }

    @Test
    void undeployRunsInReverseAcrossAgents() {
        chain().deploy().ok();
        app.forgetEvents();

        assertThat(app.run("undeploy").exits(1).err()).contains("--yes", "web on c");
        assertThat(app.events()).isEmpty();
        app.run("undeploy", "--yes").ok();

        assertThat(app.events())
                .containsExactly(
                        "web stop api:1",
                        "web delete v1",
                        "api stop db:1",
                        "api delete v1",
                        "db stop s1",
                        "db delete v1");
        assertThat(app.state()).isEqualTo("undeployed");

        app.forgetEvents().deploy().ok();
        assertThat(app.operationsOf("db")).containsExactly("create", "configure", "start");
    }

    @Test
    void undeployWaitsForAnAbsentDependantUnlessForced() {
        chain().deploy().ok();
        app.forgetEvents();
        stop("c");

        app.run("undeploy", "--yes", "--no-wait").ok();
        app.waitsFor("its dependants on c");
        assertThat(app.events()).isEmpty();
        assertThat(app.run("undeploy", "--yes", "--force").ok().err()).contains("Not waited for: c/1@dev");
        assertThat(app.operations()).containsExactly("api stop", "api delete", "db stop", "db delete");

        start("c");
        app.run("wait").ok();
        assertThat(app.operationsOf("web")).containsExactly("stop", "delete");
        assertThat(app.state()).isEqualTo("undeployed");
    }

    @Test
    void oneModelUnderTwoIdsSharesNothing() {
        app.file("mark.sh", """
                        echo "$TUTTI_DEPLOYMENT" >> "$TUTTI_DATA/mine"
                        echo "$TUTTI_DEPLOYMENT" >> mine
                        echo "address=$(cat "$TUTTI_DATA/mine" mine | tr '\\n' ' ')" > "$TUTTI_OUTPUTS"
                        """)
                .node("db", "a", "interfaces: {Standard: {operations: {start: {implementation: mark.sh}}}}")
                .client("api", "b", "db");
        String twin = app.id + "-twin";

        app.deploy().ok();
        FLEET.tutti("deploy", app.save(), "--name", twin).ok();

        assertThat(app.events())
                .contains("api configure " + app.id + " " + app.id, "api configure " + twin + " " + twin);
        app.forgetEvents().run("undeploy", "--yes").ok();
        assertThat(app.operations()).containsExactly("api stop", "api delete", "db stop", "db delete");
        assertThat(FLEET.tutti("status", twin, "--json").json().text("state")).isEqualTo("deployed");
    }

    @Test
    void anAgentsFolderHoldsNoScriptOrUnreadPropertyOfAnother() throws IOException {
        app.file("db-only.sh", "# SCRIPT-MARKER\n")
                .node(
                        "db",
                        "a",
                        "properties: {image: {get_input: hidden}, setting: {token: ['SHARED-MARKER:TAIL-MARKER', ':', 0]}}",
                        "interfaces: {Standard: {operations: {create: {implementation: db-only.sh}}}}")
                .node("api", "b", "requirements: [peer: db]", "properties: {setting: {get_property: [db, setting]}}")
                .with("inputs: {hidden: {type: string}}");

        app.deploy("--input", "hidden=UNREAD-MARKER").ok();

        assertThat(everythingIn(FLEET.folderOf("a"))).contains("SCRIPT-MARKER", "UNREAD-MARKER");
        assertThat(everythingIn(FLEET.folderOf("b")))
                .contains("SHARED-MARKER")
                .doesNotContain("SCRIPT-MARKER", "db-only", "UNREAD-MARKER", "TAIL-MARKER");
        assertThat(everythingIn(FLEET.folderOf("c"))).doesNotContain("-MARKER");
        // Mosquitto writes its store when it stops.
        stop("broker");
        assertThat(everythingIn(FLEET.folderOf("broker"))).contains(app.id).doesNotContain("-MARKER");
    }

    @Test
    void ofAMapOnlyTheEntriesThatAreReadLeaveTheirAgent() throws IOException {
        app.file(
                        "login.sh",
                        "echo \"login={\\\"host\\\": \\\"here\\\", \\\"key\\\": \\\"SENT-SECRET\\\"}\" > \"$TUTTI_OUTPUTS\"\n")
                .node(
                        "db",
                        "a",
                        "properties: {account: {users: [ada, HELD-SECRET], password: HELD-SECRET}}",
                        "interfaces: {Standard: {operations: {create: {implementation: login.sh, outputs: {login: [SELF, login]}}}}}")
                .node(
                        "api",
                        "b",
                        "properties: {setting: {concat: [{get_property: [db, account, users, 0]}, '@', {get_attribute: [db, login, host]}]}}");

        app.deploy().ok();

        assertThat(app.events()).contains("api configure ada@here");
        assertThat(everythingIn(FLEET.folderOf("b"))).doesNotContain("-SECRET");
    }

    @ParameterizedTest
    @ValueSource(strings = {"$(touch x); \"", "`touch x` ${HOME} $get_input {{ 1 }} größe 温度 \\ 'a'\nsecond: line"})
    void anInputStaysText(String text) throws IOException {
        app.file("keep.sh", "printf %s \"$VALUE\" > STAGE/seen\nls > STAGE/files\n")
                .node("db", "a", "properties: {image: {get_input: text}}")
                .node(
                        "api",
                        "b",
                        "properties: {image: {get_property: [db, image]}}",
                        "interfaces: {Standard: {operations: {create: {implementation: keep.sh}}}}")
                .with("inputs: {text: {type: string}}\noutputs: {text: {value: {get_input: text}}}");

        app.deploy("--input", "text=" + text).ok();

        assertThat(app.read("seen")).isEqualTo(text);
        assertThat(app.read("files")).isEmpty();
        assertThat(app.run("outputs", "--json").json().text("text")).isEqualTo(text);
        try (Stream<Path> files = Files.walk(FLEET.home())) {
            assertThat(files).noneMatch(file -> file.endsWith("x"));
        }
    }

    @Test
    void whatIsMissingIsNamedBeforeAnythingIsSent() {
        app.node("db", "nobody");
        assertThat(app.deploy().exits(1).err()).contains("there is no agent nobody@dev", "a@dev, b@dev, c@dev");

        app.node("db", "a", "interfaces: {Standard: {operations: {create: {implementation: gone.sh}}}}");
        assertThat(app.deploy().exits(1).err()).containsPattern("service.yaml:\\d+:\\d+: 'gone.sh' does not exist");

        app.node("db", "a").with("inputs: {port: {type: integer}}");
        assertThat(app.deploy().exits(1).err()).contains("--input port=");
        assertThat(app.events()).isEmpty();
    }

    @Test
    void aTerminalGetsLiveProgressForEachAgent() {
        chain();
        String deploy = "'%s' deploy '%s' --name %s".formatted(Command.CHECKOUT.resolve("tutti"), app.save(), app.id);

        String screen = new Command(FLEET.home(), List.of("env", "TERM=xterm", "script", "-qec", deploy, "/dev/null"))
                .result()
                .ok()
                .out();

        assertThat(screen).contains("\u001b[J", "c/1@dev  [####################] 1/1 started");
    }

    @Test
    void agentsListenOnNoPort() throws IOException {
        Tree agent = FLEET.member("a");
        Path process = Path.of("/proc", agent.text("pid"));
        Set<String> sockets = new HashSet<>();
        for (Path descriptor : Disk.list(process.resolve("fd"))) {
            if (Files.isSymbolicLink(descriptor)) {
                sockets.add(Files.readSymbolicLink(descriptor).toString());
            }
        }
        List<String> states = new ArrayList<>();
        for (String table : List.of("tcp", "tcp6", "udp", "udp6")) {
            Files.readAllLines(process.resolve("net").resolve(table)).stream()
                    .map(line -> line.strip().split("\\s+", -1))
                    .filter(fields -> sockets.contains("socket:[" + fields[9] + "]"))
                    .forEach(fields -> states.add(table.substring(0, 3) + " " + fields[3]));
        }

        assertThat(states).as("one established connection").containsExactly("tcp 01");
    }
}
