package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.client.Home;
import dev.tutti.client.Operator;
import dev.tutti.client.deployment.Proposal;
import dev.tutti.client.model.Source;
import dev.tutti.mqtt.PahoTransport;
import dev.tutti.planner.split.Strategy;
import dev.tutti.tosca.Inputs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** Tests that deploy from a repository, to one shared fleet of the agents a, b and c@other. */
@Tag("fleet")
abstract class GitTest {
    static final LocalFleet FLEET = shared();

    @TempDir
    Path folder;

    GitRepository git;

    /** Its model is in the working copy, and has the input {@code setting}. */
    App app;

    private static LocalFleet shared() {
        var fleet = new LocalFleet("a,b,c@other");
        Runtime.getRuntime().addShutdownHook(new Thread(fleet::close));
        return fleet;
    }

    @BeforeEach
    void makeRepository() throws IOException {
        git = new GitRepository(folder);
        app = new App(FLEET, git.work).with("inputs:\n  setting: {type: string, default: usual}");
    }

    @AfterEach
    void closeStage() throws IOException {
        app.closeStage();
    }

    App withNode(String name, String agent) {
        return app.node(name, agent, "properties: {setting: {get_input: setting}}");
    }

    /** Lists the app alone, with these keys. */
    GitRepository listing(String keys) throws IOException {
        app.save();
        return git.manifest(
                "organisation: dev\ndeployments:\n  %s:\n    model: the model\n%s".formatted(app.id, keys.indent(4)));
    }

    String commitSetting(String value) throws IOException {
        return listing("inputs: {setting: " + value + "}").commit("Set " + value);
    }

    static Served polling(Path home, Object url, Object... options) {
        return new Served(
                home,
                Stream.concat(Stream.of("--git", url, "--interval", "0.2"), Stream.of(options))
                        .toArray());
    }

    /** Waits for a server's word on a commit, and returns the problems. */
    static String await(Served server, String commit, String state) {
        Await.until(() -> {
            Tree now = server.get("/api/git");
            assertThat(now.text("commit") + " " + now.text("state"))
                    .as("%s%n%s", now, server.log())
                    .isEqualTo(commit + " " + state);
        });
        return server.get("/api/git").text("problems");
    }

    /** Returns once a server has had the time to act on all that is so now. */
    static void awaitPolls(Served server) {
        for (int poll = 0; poll < 3; poll++) {
            String before = server.get("/api/git").text("fetched");
            Await.until(() -> assertThat(server.get("/api/git").text("fetched")).isNotEqualTo(before));
        }
    }

    /** Waits for exactly these operations since the last call. */
    void awaitEvents(String... events) {
        Await.until(() -> assertThat(app.events()).containsExactlyInAnyOrder(events));
        app.forgetEvents();
    }

    void awaitChange(String node, String from, String to) {
        awaitEvents(node + " stop " + from, node + " configure " + to, node + " start");
    }

    /** Deploys the model as a server would that has it from this commit. */
    Proposal publish(String commit, String setting) throws Exception {
        var inputs = new Inputs(Map.of("setting", setting), null, Map.of(), true);
        try (Operator operator =
                        Operator.dial(new Home(FLEET.home()), "dev", new PahoTransport(), Duration.ofMinutes(1));
                Source source = Source.read(app.save(), List.of(), inputs)) {
            return operator.deployment(app.id).deploy(commit, any -> source, null, Strategy.DEFAULT, any -> true);
        }
    }

    /** Why a server does not approve a revision. */
    static String whyLeft(Served host, int revision) {
        Await.until(() -> assertThat(host.get("/api/git").text("waiting"))
                .as(host.log())
                .contains("revision " + revision + " is left"));
        return host.get("/api/git").text("waiting");
    }

    List<Tree> history() {
        return app.run("history", "--json").ok().json().items();
    }

    Path file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }
}
