package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** Tests that change the bundles of the one agent, p, of a fleet. It gives a trial 9 seconds. */
@Tag("fleet")
abstract class PluginFleetTest {
    static final LocalFleet FLEET = impatient();

    @TempDir
    Path folder;

    App app;

    /** Each test's probe has a name of its own. */
    String name;

    private static LocalFleet impatient() {
        var fleet = new LocalFleet("other");
        Runtime.getRuntime().addShutdownHook(new Thread(fleet::close));
        fleet.dev("stop", "other");
        impatiently(fleet, "add");
        return fleet;
    }

    static void startAgent() {
        impatiently(FLEET, "start");
    }

    /** Starts the agent as a service manager would, so many times, and each time a plugin must halt it. */
    void crashLoop(int times) {
        String loop = "for i in $(seq $2); do \"$0\" run \"$1\"; [ $? = 9 ] || exit 1; done";
        String agent = TestBundle.RUNTIME.resolve("bin/tutti-agent").toString();
        new Command(folder, List.of("sh", "-c", loop, agent, FLEET.folderOf("p").toString(), "" + times))
                .result()
                .ok();
    }

    private static void impatiently(LocalFleet fleet, String command) {
        String tutti = Command.CHECKOUT.resolve("tutti").toString();
        new Command(fleet.home(), List.of("env", "TUTTI_JAVA_OPTS=-Dtutti.trial.seconds=9", tutti, "dev", command, "p"))
                .result()
                .ok();
    }

    @BeforeEach
    void makeApp() {
        app = new App(FLEET, folder);
        name = "test." + app.id;
    }

    TestBundle probe(int version) throws IOException {
        return TestBundle.probe(name, version, app);
    }

    Command beginInstall(TestBundle bundle) throws IOException {
        return FLEET.begin(
                "plugin", "install", bundle.saveAs(Files.createTempFile(folder, "a plugin", ".jar")), "--to", "p");
    }

    Command.Result install(TestBundle bundle) throws IOException {
        return beginInstall(bundle).result();
    }

    Command.Result remove(String plugin) {
        return FLEET.tutti("plugin", "remove", plugin, "--from", "p");
    }

    Map<String, String> versions() {
        return FLEET.tutti("plugin", "list", "p", "--json").ok().json().column("name", "version");
    }

    /** Installs the probe's first version, and deploys these nodes of its type. */
    void deployProbes(String... nodes) throws IOException {
        install(probe(1)).ok();
        Stream.of(nodes).forEach(node -> app.node(node, "p", "type: " + name + ".Node"));
        app.deploy().ok();
        app.forgetEvents();
    }

    Tree ask(String node) {
        return app.run("invoke", node, "Probe.ask", "--json")
                .ok()
                .json()
                .items()
                .get(0)
                .get("outputs");
    }

    /** The probe's events, each as its version and what has happened. */
    List<String> events() {
        return app.events().stream().map(event -> event.replace(name + " ", "")).toList();
    }

    void awaitEvent(String event) {
        Await.until(() -> assertThat(events()).contains(event));
    }

    static long connections() throws IOException {
        return Files.readAllLines(FLEET.folderOf("p").resolve("output.log")).stream()
                .filter(line -> line.endsWith("Z connected"))
                .count();
    }
}
