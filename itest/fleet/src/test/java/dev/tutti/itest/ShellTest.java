package dev.tutti.itest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.client.Home;
import dev.tutti.client.Operator;
import dev.tutti.client.session.Session;
import dev.tutti.identity.Instance;
import dev.tutti.mqtt.PahoTransport;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.Presence;
import dev.tutti.protocol.document.Request;
import dev.tutti.protocol.transport.Message;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Both shells of the agent a, which has the commands of {@code Pranks.java.txt}. */
@Tag("fleet")
class ShellTest {
    private static final Path RUNTIME = Command.CHECKOUT.resolve("runtime-assembly/operator/target/tutti/agent");
    private static final String AGENT = RUNTIME.resolve("bin/tutti-agent").toString();
    private static final String TUTTI = Command.CHECKOUT.resolve("tutti").toString();
    private static final String PROMPT = "a/1@dev> ";
    private static final String CTRL_C = "\003";
    private static final String CTRL_D = "\004";

    @TempDir
    static Path shared;

    private static LocalFleet fleet;
    private static Path a;
    private static Path pranks;
    private static App app;

    @BeforeAll
    static void startFleet() throws IOException {
        fleet = new LocalFleet("a,b@other");
        a = fleet.folderOf("a");
        pranks = PranksPlugin.build(RUNTIME, shared);
        app = new App(fleet, shared)
                .file("talk.sh", "echo first; echo second\n")
                .node("database", "a", "interfaces: {Standard: {operations: {create: talk.sh}}}")
                .node("stuck", "a")
                .client("web", "a", "stuck")
                .set("stuck.start.hang");
        app.deploy("--no-wait").ok();
        installPranks(a);
    }

    @AfterAll
    static void stopFleet() {
        fleet.close();
    }

    @Test
    void felixsCommandsWorkWithPipes() {
        assertThat(remote("lb -s | grep -i GOGO").ok().out()).matches("[ \\d]+\\|Active .*dev.tutti.gogo.*\n");
        assertThat(local("inspect capability service dev.tutti.agent; scr:list; headers 0; help; help logs")
                        .ok()
                        .out())
                .contains("agent.control.Inspection", "AgentComponent in bundle", "Bundle-SymbolicName")
                .contains("tutti:waiting\n", "scr:list\n", "logs - show the ends", "how many lines of each");
    }

    @Test
    void tuttisCommandsShowWhatTheAgentDoes() {
        Await.until(() -> assertThat(local("nodes").ok().out())
                .containsPattern("database +started")
                .containsPattern("stuck +starting +running .*start"));

        assertThat(remote("tutti:status; deployments; waiting; plugins; connection")
                        .ok()
                        .out())
                .containsPattern("nodes +3\n")
                .containsPattern(app.id + " +1 +1 +changing")
                .containsPattern("WAITING FOR\n" + app.id + " +web +.*stuck")
                .containsPattern("dev.tutti.mqtt +\\d")
                .containsPattern("\nconnected for \\w+\n$");
        assertThat(local("logs " + app.id + " | grep -v first").ok().out())
                .contains("== database", "second")
                .doesNotContain("first");
        assertThat(local("logs " + app.id + " nothing").exits(1).err()).contains("has no node 'nothing'");
    }

    @Test
    void aPluginBringsItsOwnCommands() {
        assertThat(remote("greet you; help greet; wide").ok().out())
                .startsWith("hello you\ngreet - say hello")
                .endsWith("\n" + "€".repeat(50_000) + "\n");
    }

    @Test
    void pipedInputIsAScriptWhoseVariablesLastUntilItsFirstFailure() {
        Command.Result result =
                piped("# a note\nx = one\n\nslurp\necho $x\nnonsense\necho never\n", TUTTI, "shell", "a");

        assertThat(result.exits(1).out()).isEqualTo("read 0\none\n");
        assertThat(result.err()).isEqualTo("tutti: there is no command 'nonsense'; `help` lists them\n");
        assertThat(piped("echo $x\nexit\nnonsense\n", AGENT, "shell", a.toString())
                        .ok()
                        .out())
                .isEqualTo("null\n");
    }

    @Test
    void aFailureIsOneLineAndExitCode1() {
        Map.of("crash", "some/Library", "echo (", "syntax error", "logs", "see `help logs`", "shutdown", "no command")
                .forEach((command, words) -> assertThat(local(command).exits(1).err())
                        .contains(words)
                        .hasLineCount(1));
        assertThat(local("nonsense | grep x").exits(1).err()).contains("nonsense");
        assertThat(console("--nonsense").result().exits(2).err()).contains("--help");
    }

    @Test
    void whatAnAgentPrintsCannotSteerTheTerminal() {
        Command.Result text = remote("steer").exits(1);
        Command.Result json = console(a, "--json", "-c", "steer").result().exits(1);

        assertThat(text.out() + text.err()).contains("out", "err", "failure");
        assertThat(text.out() + text.err() + json.out() + json.err()).doesNotContainPattern("[\\p{Cc}&&[^\n]]");
        assertThat(json.json().text("output")).contains("\u009b2J");
        assertThat(json.json().text("ok")).isEqualTo("false");
    }

    @Test
    void aTimeoutCancelsTheCommand() {
        assertThat(fleet.tutti("shell", "a", "--json", "--timeout", "2", "-c", "hang")
                        .exits(3)
                        .json()
                        .text("error"))
                .startsWith("the time ran out");
        console(a, "--timeout=0.5", "-c", "hang").result().exits(3);

        awaitHanging(a, 0);
    }

    @Test
    void nothingEndlessHarmsTheAgent() {
        for (String endless : List.of("flood", "x = (flood)", "flood | grep x")) {
            assertThat(local(endless).exits(1).err()).contains("more than 2 MiB");
        }
        assertThat(local("f = { f | f }; f").exits(1).err()).contains("within each other");
        assertThat(local("echo {1..999999999}").exits(1).err()).contains("range");
        local("hang &").ok();

        awaitHanging(a, 0);
    }

    @Test
    void whatCanCutTheAgentOffIsRefused() {
        for (String command : List.of(
                "stop 0", "uninstall dev.tutti.mqtt", "install x.jar", "scr:disable Agent", "'a' length", "lb > x")) {
            assertThat(local(command).exits(1).err()).contains("refused");
        }
        assertThat(remote("unsafe = true; stop dev.tutti.mqtt").exits(1).err()).contains("only in `tutti-agent shell`");

        assertThat(remote("lb").ok().out()).doesNotContain("Resolved");
    }

    @Test
    void aTerminalEditsCompletesRemembersAndCancels() throws IOException {
        converse(List.of(TUTTI, "shell", "a"), fleet.home().resolve("shell-history"));
        converse(
                List.of(AGENT, "shell", a.toString()),
                a.resolve("state/shell/history-" + System.getProperty("user.name")));
    }

    private static void converse(List<String> shell, Path history) throws IOException {
        try (var pty = new Pty(fleet.home(), shell)) {
            pty.shows(PROMPT).type("x = kept\r").shows("\n", PROMPT);
            pty.type("tutti:lo\tap\tdatab\t\r").shows("second", PROMPT);
            pty.type("hang\r").shows("now hanging").type(CTRL_C).shows("cancelled", PROMPT);
            pty.type("half a line").shows("half a line").type(CTRL_C).shows("\n", PROMPT);
            // Ctrl-A goes to the start of the line.
            pty.type("eet $x!\001gr\r")
                    .shows("hello kept!", PROMPT)
                    .type(CTRL_D)
                    .exits(0);
        }
        awaitHanging(a, 0);
        assertThat(modeOf(history)).isEqualTo("rw-------");
        try (var pty = new Pty(fleet.home(), shell)) {
            pty.shows(PROMPT)
                    .type("\033OA")
                    .shows("greet $x!")
                    .type("\025exit\r")
                    .exits(0);
        }
    }

    @Test
    void sessionsAndRunningCommandsAreCapped() throws IOException {
        try (var oldest = new Pty(fleet.home(), List.of(AGENT, "shell", a.toString()))) {
            oldest.shows(PROMPT);
            for (int shell = 0; shell < 8; shell++) {
                Process vanishing = new ProcessBuilder(AGENT, "shell", a.toString()).start();
                try {
                    vanishing.getOutputStream().write("echo here\n".getBytes(UTF_8));
                    vanishing.getOutputStream().flush();
                    assertThat(vanishing.inputReader().readLine()).isEqualTo("here");
                } finally {
                    vanishing.toHandle().destroyForcibly();
                }
            }
            oldest.type("lb\r")
                    .shows("the session has ended", PROMPT)
                    .type("greet again\r")
                    .shows("hello again");
        }
        List<Command> busy =
                Stream.generate(() -> console(a, "-c", "hang")).limit(4).toList();
        Await.until(() -> assertThat(remote("hanging").ok().out()).isEqualTo("4\n"));

        assertThat(local("lb").exits(1).err()).contains("busy with 4 other commands");

        for (Command command : busy) {
            new Command(
                            fleet.home(),
                            List.of("sh", "-c", "kill -INT " + command.process().pid()))
                    .result()
                    .ok();
            assertThat(command.result().exits(1).err()).contains("cancelled");
        }
        awaitHanging(a, 0);
    }

    @Test
    void eachUseIsJournalledBeforeItRunsInACappedFile() throws IOException {
        Path journal = a.resolve("state/shell/journal");
        piped(("x = " + "y".repeat(8000) + "\n").repeat(40), AGENT, "shell", a.toString())
                .ok();
        Files.writeString(journal, "\n{\"format\":1,\"data\":{\"ti", StandardOpenOption.APPEND);
        remote("echo from afar").ok();

        assertThat(local("journal -n 2").ok().out().lines().skip(1))
                .satisfiesExactly(
                        use -> assertThat(use).matches("\\d{4}-\\S+Z +operators/\\S+@dev +broker +echo from afar"),
                        use -> assertThat(use)
                                .matches("\\S+ +" + System.getProperty("user.name") + " +socket +journal -n 2"));
        assertThat(Files.readString(journal)).startsWith("\n{\"format\":1,");
        assertThat(Files.size(journal) + Files.size(journal.resolveSibling("journal.old")))
                .isLessThan(257 << 10);
    }

    @Test
    void onlyTheAgentsOwnOrganisationGetsIn() throws IOException, InterruptedException {
        assertThat(fleet.tutti("shell", "b@other", "-c", "lb").exits(1).err())
                .contains("only the operators of 'other'");
        assertThat(fleet.tutti("shell", "b", "--as", "other", "-c", "status")
                        .ok()
                        .out())
                .contains("b/1@other");

        Instance target = Instance.parse("a/1@dev");
        try (Operator own = dial("dev");
                Operator other = dial("other")) {
            var presence = new AtomicReference<Letter>();
            own.session().read(Topic.Kind.PRESENCE, (topic, message) -> {
                if (topic.from().equals(target)) {
                    presence.set(own.session().keyring().open(message));
                }
            });
            own.session().sync();
            other.session().sync();
            Message foreign = request(other.session(), other.session(), presence.get(), "intruder");
            Message disguised = request(own.session(), other.session(), presence.get(), "intruder2");
            Message proper = request(own.session(), own.session(), presence.get(), "insider");
            other.session().publish(List.of(() -> foreign));
            // As a broker with no rules might: both come on a topic that the agent reads.
            own.session()
                    .publish(List.of(
                            () -> new Message(proper.topic(), foreign.payload(), false),
                            () -> disguised,
                            () -> proper));
            Await.until(
                    () -> assertThat(a.resolve("state/shell/journal")).content().contains("insider"));
        }
        assertThat(local("journal").ok().out()).doesNotContain("intruder");
        // Gogo has taken over System.err by now.
        assertThat(a.resolve("output.log")).content().contains("dropped a message");
    }

    private static Operator dial(String organisation) throws IOException {
        return Operator.dial(new Home(fleet.home()), organisation, new PahoTransport(), Duration.ofMinutes(1));
    }

    private static Message request(Session sender, Session signer, Letter presence, String word) throws IOException {
        long now = Instant.now().getEpochSecond();
        String call = "{'format':1,'data':{'action':'RUN_LAST','session':'%s','number':1,'command':'echo %<s'}}";
        var request = new Request(
                "shell",
                presence.stamp().incarnation(),
                now,
                now + 600,
                signer.keyring().ownKey(),
                Map.of("shell", call.formatted(word).replace('\'', '"')));
        Instance to = presence.topic().from();
        Letter letter = sender.letter(to.address(), to.name(), Topic.Kind.REQUEST, word, request);
        return signer.keyring().passing(letter, presence.read(Presence.class).instanceKey());
    }

    @Test
    void aReplicaMustBeNamed() {
        fleet.dev("add", "store");
        fleet.dev("add", "store");
        fleet.dev("stop", "store/1");

        assertThat(fleet.tutti("shell", "store", "-c", "status").exits(1).err()).contains("store/1@dev", "store/2@dev");
        assertThat(fleet.tutti("shell", "store/2", "-c", "status").ok().out()).contains("store/2@dev");
        assertThat(fleet.tutti("shell", "store/1", "-c", "status").exits(1).err())
                .contains("offline");
        fleet.dev("stop", "store");
    }

    @Test
    void theSocketWorksOfflineInAnyFolderAndSessionsExpire() throws IOException {
        Path folder = Files.createDirectories(shared.resolve("a long name ".repeat(15)));
        for (String file : List.of("credentials.json", "directories.json")) {
            Files.copy(a.resolve(file), folder.resolve(file));
        }
        Path classes = shared.resolve("agent-classes");
        String options = "TUTTI_JAVA_OPTS=-Dtutti.shell.idleSeconds=1 -Xlog:class+load:file=" + classes;
        try (var unreachable = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            // Its broker is a port of this test's, which never answers.
            Files.writeString(
                    folder.resolve("fleet.json"),
                    Files.readString(a.resolve("fleet.json"))
                            .replaceAll("(://[^\"]+:)\\d+", "$1" + unreachable.getLocalPort()));
            var agent = new Command(fleet.home(), List.of("env", options, AGENT, "run", folder.toString()));
            try {
                Await.until(
                        () -> assertThat(folder.resolve("state/shell/socket")).exists());
                assertThat(classes).content().doesNotContain("org.apache.felix.gogo");
                assertThat(folder.resolve("state/shell/journal")).doesNotExist();
                useOffline(folder);
            } finally {
                agent.process().destroy();
                agent.result().ok();
            }
        }
        assertThat(classes).content().contains("org.apache.felix.gogo").doesNotContain("org.jline");
        assertThat(console(folder, "-c", "lb").result().exits(1).err()).contains("no agent is running");
    }

    private static void useOffline(Path folder) throws IOException {
        List<String> byDefault = List.of("env", "TUTTI_AGENT_DIR=" + folder, AGENT, "shell", "-c", "connection");
        Await.until(() -> assertThat(
                        new Command(fleet.home(), byDefault).result().ok().out())
                .startsWith("offline"));
        assertThat(modeOf(folder.resolve("state/shell"))).isEqualTo("rwx------");
        assertThat(modeOf(folder.resolve("state/shell/socket"))).isEqualTo("rw-------");
        installPranks(folder);
        try (var idle = new Pty(fleet.home(), List.of(AGENT, "shell", folder.toString()))) {
            idle.shows(PROMPT);
            Command vanishing = console(folder, "-c", "hang");
            awaitHanging(folder, 1);
            vanishing.process().destroyForcibly();
            vanishing.result();
            // That takes longer than a session may be idle.
            awaitHanging(folder, 0);
            idle.type("lb\r").shows("the session has ended");
        }
    }

    @Test
    void theShellLeavesNothingBehindAndWorksAgainAfterARestart() {
        Path report = shared.resolve("left");
        Command hanging = console(a, "-c", "hang");
        awaitHanging(a, 1);

        local("bounce '" + report + "'");

        hanging.result().exits(1);
        Await.until(() -> assertThat(report).hasContent("0 false PrintStream"));
        awaitHanging(a, 0);
        assertThat(remote("scr:list").ok().out()).contains("ShellComponent in bundle");
    }

    @Test
    void otherCommandsDoNotLoadJLine() {
        List<String> command = List.of("env", "TUTTI_CLI_JAVA_OPTS=-Xlog:class+load", TUTTI, "--help");

        assertThat(new Command(fleet.home(), command).result().ok().out())
                .contains("dev.tutti.cli.ShellCommand")
                .doesNotContain(" org.jline");
    }

    private static void installPranks(Path agent) {
        Await.until(() -> console(agent, "-c", "unsafe = true; start '" + pranks.toUri() + "'")
                .result()
                .ok());
    }

    private static void awaitHanging(Path agent, int count) {
        Await.until(() ->
                assertThat(console(agent, "-c", "hanging").result().ok().out()).isEqualTo(count + "\n"));
    }

    private static Command.Result remote(String command) {
        return fleet.tutti("shell", "a", "-c", command);
    }

    private static Command.Result local(String command) {
        return console(a, "-c", command).result();
    }

    private static Command console(Object... arguments) {
        List<String> words = new ArrayList<>(List.of("env", "--default-signal=INT", AGENT, "shell"));
        Stream.of(arguments).map(String::valueOf).forEach(words::add);
        return new Command(fleet.home(), words);
    }

    private static Command.Result piped(String script, String... shell) {
        try {
            Path file = Files.writeString(Files.createTempFile(shared, "script", ""), script, UTF_8);
            List<String> words = new ArrayList<>(List.of("sh", "-c", "cat \"$0\" | \"$@\"", file.toString()));
            words.addAll(List.of(shell));
            return new Command(fleet.home(), words).result();
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    private static String modeOf(Path file) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
    }
}
