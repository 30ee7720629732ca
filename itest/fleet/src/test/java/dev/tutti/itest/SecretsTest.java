package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Every value here has a marker in it, which may turn up only in the operations that are meant to get it. */
@Tag("fleet")
class SecretsTest extends FleetTest {
    private static final String SECRET = "type: tutti.nodes.Secret";
    private static final String VALUE = "{get_attribute: [password, value]}";
    private static final String SCRIPT = """
            stage=STAGE
            echo "$TUTTI_INSTANCE $TUTTI_OPERATION $URL $LOGIN" >> "$stage/events"
            echo "connecting to $URL"
            [ ! -e "$stage/return" ] || echo "address=$URL" >> "$TUTTI_OUTPUTS"
            echo "unmapped=$URL" >> "$TUTTI_OUTPUTS"
            """;
    private static final String SERVER = """
            stage=STAGE
            echo "$$ $PASSWORD" > "$stage/server.$TUTTI_INSTANCE"
            echo "serving with $PASSWORD"
            exec sleep 600
            """;

    private final String marker = UUID.randomUUID().toString();

    /** As {@code echo VALUE | PROGRAM ...}, but with the value on no command line. */
    private Command.Result piping(String value, Object... words) throws IOException {
        Path file = Files.writeString(folder.resolve("value"), value + "\n");
        return new Command(
                        FLEET.home(),
                        Stream.concat(Stream.of("sh", "-c", "cat \"$0\" | \"$@\"", file), Stream.of(words))
                                .map(String::valueOf)
                                .toList())
                .result();
    }

    private Command.Result set(String name, String holder, String value) throws IOException {
        return piping(value, Command.CHECKOUT.resolve("tutti"), "secret", "set", name, "--to", holder);
    }

    private Path enrol(String command, String name, String folderName) {
        FLEET.tutti("agent", command, name, "--out", folder.resolve(folderName)).ok();
        return folder.resolve(folderName);
    }

    private void readerOn(String agent) {
        String inputs = "{URL: {concat: ['db://', %s]}, LOGIN: {all: [%s]}}".formatted(VALUE, VALUE);
        app.file("use.sh", SCRIPT).node("password", agent, SECRET).node("db", agent, """
                        interfaces:
                          Standard:
                            operations:
                              configure: {implementation: use.sh, inputs: %s, outputs: {address: [SELF, token]}}
                        attributes: {token: none}
                        """.formatted(inputs));
    }

    private void awaitConfigured(String instance, String value) {
        Await.until(() -> assertThat(app.events())
                .contains("%s configure db://%s {\"all\":[\"%s\"]}".formatted(instance, value, value)));
    }

    private long awaitServing(String value) {
        Await.until(() -> assertThat(app.read("server.1")).endsWith(" " + value + "\n"));
        return Long.parseLong(app.read("server.1").split(" ", 2)[0]);
    }

    private void assertNoMarkerIn(Path... folders) {
        for (Path each : folders) {
            Await.until(() -> assertThat(everythingIn(each)).doesNotContain(marker));
        }
    }

    @Test
    void aSecretReachesItsReadersAsItChangesAndShowsNowhereElse() throws IOException {
        Path home = FLEET.folderOf("a");
        readerOn("a");
        app.file("serve.sh", SERVER)
                .file("play.yaml", "[{hosts: all, gather_facts: false, tasks: [debug: {msg: 'played {{ word }}'}]}]")
                .node(
                        "play",
                        "a",
                        "type: tosca.nodes.Root",
                        "interfaces: {Standard: {create: {implementation: play.yaml, inputs: {word: " + VALUE + "}}}}")
                .node(
                        "server",
                        "a",
                        "type: tutti.nodes.Process",
                        "artifacts: {script: {file: serve.sh, type: tosca.artifacts.File}}",
                        "properties: {command: [sh, {get_artifact: [SELF, script]}], environment: {PASSWORD: " + VALUE
                                + "}}")
                .deploy("--no-wait")
                .ok();
        Await.until(() -> assertThat(app.run("status").out()).contains("tutti secret set password --to a"));

        set("password", "a", "first-" + marker).ok();
        awaitConfigured("1", "first-" + marker);
        long pid = awaitServing("first-" + marker);
        app.run("wait").ok();
        assertThat(app.run("logs").ok().out())
                .contains("connecting to db://****", "serving with ****", "played ****")
                .doesNotContain(marker);
        assertThat(app.run("invoke", "db", "Standard.configure").ok().out())
                .contains("db://****")
                .doesNotContain(marker);
        Command.Result returned =
                app.set("return").run("invoke", "db", "Standard.configure").exits(1);
        assertThat(returned.out() + returned.err())
                .contains("holds the secret password", "connecting to db://****")
                .doesNotContain(marker);
        app.clear("return");
        for (Command.Result shown : List.of(
                app.run("status", "--json"),
                app.plan(),
                app.run("history"),
                FLEET.tutti("shell", "a", "-c", "tutti:logs " + app.id))) {
            assertThat(shown.ok().out() + shown.err()).doesNotContain(marker);
        }
        assertThat(Await.processesMentioning(marker)).containsExactly(pid);
        assertThat(Files.readString(Path.of("/proc/" + pid + "/cmdline"))).doesNotContain(marker);
        assertNoMarkerIn(FLEET.home());

        // With no broker, and no value in the stored launch, a new agent still adopts the process and restarts it.
        stop("broker");
        kill("a");
        start("a");
        Await.until(
                () -> assertThat(console("shell", home, "-c", "nodes " + app.id).out())
                        .containsPattern("server .*started"));
        assertThat(awaitServing("first-" + marker)).isEqualTo(pid);
        ProcessHandle.of(pid).orElseThrow().destroy();
        Await.until(() -> assertThat(awaitServing("first-" + marker)).isNotEqualTo(pid));

        piping("local-" + marker, OwnAgent.PROGRAM, "secret", "set", "password", "--dir", home)
                .ok();
        awaitConfigured("1", "local-" + marker);
        awaitServing("local-" + marker);
        assertThat(console("secret", "list", "--dir", home).ok().out())
                .contains("password")
                .doesNotContain(marker);
        assertNoMarkerIn(home.resolve("state"));
        console("secret", "remove", "password", "--dir", home).ok();
        awaitServing("first-" + marker);

        start("broker");
        FLEET.tutti("secret", "remove", "password", "--from", "a").ok();
        Await.until(() -> assertThat(app.run("status").out()).contains("tutti secret set password --to a"));
        // An update would stop a reader that could not start again.
        long serving = awaitServing("first-" + marker);
        app.file("serve.sh", Files.readString(app.model.resolve("serve.sh")) + "# changed\n");
        app.deploy("--timeout", 4).exits(3);
        assertThat(Await.isRunning(serving)).isTrue();
        app.run("undeploy", "--yes").ok();
        assertNoMarkerIn(FLEET.home());
    }

    private static Command.Result console(Object... words) {
        return new Command(
                        FLEET.home(),
                        Stream.concat(Stream.of(OwnAgent.PROGRAM), Stream.of(words))
                                .map(String::valueOf)
                                .toList())
                .result();
    }

    @Test
    @Tag("slow")
    void anInstancesOwnSecretGoesToItsReplacementAndToNoSiblingOrNamesake() throws IOException {
        assertThat(set("password", "safe", marker).exits(1).err()).contains("there is no gateway safe");
        assertThat(FLEET.tutti("secret", "set", "password", "typed", "--to", "a")
                        .exits(2)
                        .err())
                .contains("never an argument")
                .doesNotContain("typed");
        enrol("enroll", "safe/1", "dead");
        Path sibling = enrol("enroll", "safe/2", "sibling");
        set("password", "safe", "for-all-of-them").ok();
        try (var terminal = new Pty(
                FLEET.home(),
                List.of(Command.CHECKOUT.resolve("tutti").toString(), "secret", "set", "password", "--to", "safe/1"))) {
            terminal.shows("Value of password: ")
                    .type(marker + "\n")
                    .shows("password is set for safe/1")
                    .exits(0);
        }
        Command.Result list = FLEET.tutti("secret", "list").ok();
        assertThat(list.out()).containsPattern("password +safe/1 +20").doesNotContain(marker);

        Path heir = enrol("replace", "safe/1", "heir");
        readerOn("safe");
        var first = new OwnAgent(heir, "true");
        var second = new OwnAgent(sibling, "true");
        try (first;
                second) {
            app.deploy("--require-all").ok();
            awaitConfigured("1", marker);
            awaitConfigured("2", "for-all-of-them");
            // This also reads what the terminal showed.
            assertNoMarkerIn(FLEET.home(), heir, sibling);

            assertThat(FLEET.tutti("agent", "revoke", "safe/1").ok().out()).contains("which it knows: password");
            app.forgetEvents();
            var namesake = new OwnAgent(enrol("enroll", "safe/1", "namesake"), "true");
            try (namesake) {
                awaitConfigured("1", "for-all-of-them");
                assertThat(app.read("events")).doesNotContain(marker);
                app.run("undeploy", "--yes").ok();
            }
        }
        Stream.of("safe/1", "safe/2")
                .forEach(name -> FLEET.tutti("agent", "retire", name).ok());
    }

    @Test
    void aPlanNamesTheVariablesThatChangeAndShowsNoneOfTheirValues() {
        // Neither ever starts, since the secret is missing.
        String keys = "type: tutti.nodes.%s\nrequirements: [dependency: unset]\n"
                + "properties: {%s, environment: {DSN: 'db://u:%s@db', KEPT: same%s}}";
        BiConsumer<String, String> write = (password, more) -> app.node("unset", "a", "type: tutti.nodes.Secret")
                .node("box", "a", keys.formatted("Container", "image: registry.invalid/db", password, more))
                .node("daemon", "a", keys.formatted("Process", "command: [db]", password, more));
        write.accept("hunter1", "");
        app.deploy("--no-wait").ok();

        write.accept("hunter2", ", KEY: {get_attribute: [unset, value]}");

        assertThat(List.of(app.plan(), app.plan("--json")))
                .allSatisfy(plan -> assertThat(plan.ok().out())
                        .contains("box", "daemon", "environment.DSN", "(hidden)", "unset.value")
                        .doesNotContain("hunter", "KEPT")
                        .doesNotContainPattern("\\(hidden\\)\\w"));
    }
}
