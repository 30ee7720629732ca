package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tutti.broker.LoopbackPort;
import dev.tutti.itest.FileServer.Served;
import dev.tutti.storage.Digests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("fleet")
class HttpsArtifactTest {
    private static final int SIZE = 2_000_000;
    private static final int HALF = SIZE / 2;

    private static LocalFleet fleet;
    private static Site site;
    private static FileServer server;
    private static Path agent;
    private static Served stalling;
    private static Command stalled;

    @TempDir
    Path folder;

    private App app;

    @BeforeAll
    static void start(@TempDir Path shared) throws Exception {
        server = new FileServer("127.0.0.1");
        fleet = new LocalFleet("a,b");
        agent = fleet.folderOf("a");
        // Nothing listens there: this machine is reached with no proxy, whatever the environment says.
        site = new Site(
                fleet,
                "TUTTI_JAVA_OPTS=" + FileServer.trust(shared),
                "HTTPS_PROXY=http://127.0.0.1:" + LoopbackPort.free());
        site.restart("a");
        site.restart("b");
        // A stall takes long to notice, so it runs beside the other tests.
        stalling = server.serve("slow.bin", SIZE);
        stalling.stallAt.set(HALF);
        stalled = new App(fleet, shared)
                .node("db", "b", holding(stalling.definition()))
                .beginDeploy();
    }

    @AfterAll
    static void end() {
        fleet.close();
        server.close();
    }

    @BeforeEach
    void makeApp() {
        app = new App(fleet, folder);
    }

    @Test
    void aDownloadServesAsArtifactDependencyAndImplementationAndIsOnDiskOnce() throws Exception {
        Served image = server.serve("image.bin", SIZE);
        Served library = server.serve("library.txt", "a library");
        Served script = server.serve("create.sh", "sha256sum image.bin library.txt > '" + app.staged("seen") + "'");
        String create =
                "interfaces: {Standard: {operations: {create: {implementation: {primary: %s, dependencies: [%s]}}}}}";
        app.node(
                "db",
                "a",
                holding(image.definitionAt(image.url + "?v=1")),
                create.formatted(script.definition(), library.definition()));
        app.node("twin", "a", holding(image.definition())).deploy().ok();
        new App(fleet, folder.resolve("other"))
                .node("third", "a", holding(image.definition()))
                .deploy()
                .ok();

        assertThat(app.read("seen")).isEqualTo(image.checksum + "  image.bin\n" + library.checksum + "  library.txt\n");
        assertThat(image.sent).hasValue(SIZE);
        List<Path> names = filesNamed("image.bin");
        assertThat(names).hasSize(5);
        assertThat(Files.getAttribute(names.get(0), "unix:nlink")).isEqualTo(5);
    }

    @Test
    void anotherUserRunsADownloadAndGetsACopyThatIsItsOwn() throws Exception {
        assumeTrue(System.getProperty("user.name").equals("root"), "only root can switch users");
        Served text = server.serve("lent.txt", "as served");
        Served script = server.serve("lent.sh", "echo by $USER >> lent.txt; cp lent.txt '" + app.staged("seen") + "'");
        Files.writeString(agent.resolve("agent.yaml"), "organisations: {dev: {user: nobody}}");
        try {
            String create = "interfaces: {Standard: {operations: {create: {implementation: {primary: %s}}}}}";
            app.node("db", "a", holding(text.definition()), create.formatted(script.definition()))
                    .deploy()
                    .ok();
        } finally {
            Files.writeString(agent.resolve("agent.yaml"), "organisations: {}");
        }

        assertThat(app.read("seen")).isEqualTo("as servedby nobody\n");
        assertThat(filesNamed("lent.txt")).map(Files::readString).contains("as served");
    }

    @Test
    void anotherUrlRunsNothingAndAnotherChecksumClearsTheOldFile() throws Exception {
        Served first = server.serve("first.bin", SIZE);
        app.node("db", "a", holding(first.definition())).deploy().ok();

        app.forgetEvents().node("db", "a", holding(first.definitionAt(server.redirect("first.bin", first.url))));
        app.deploy().ok();
        assertThat(app.operations()).isEmpty();
        assertThat(first.offsets).hasSize(1);

        app.node("db", "a", holding(server.serve("second.bin", SIZE).definition()))
                .deploy()
                .ok();
        assertThat(app.operations()).contains("db create");
        Await.until(() -> assertThat(filesNamed("first.bin")).isEmpty());
    }

    @Test
    void aCutTransferResumesThroughARedirectAndStartsOverIfTheServerIgnoresRanges() throws Exception {
        Served moved = server.serve("moved.bin", SIZE);
        Served plain = server.serve("plain.bin", SIZE);
        moved.cutAt.set(HALF);
        plain.cutAt.set(HALF);
        plain.ignoresRange = true;
        app.node("db", "a", holding(moved.definitionAt(server.redirect("moved.bin", moved.url))));
        app.node("web", "a", holding(plain.definition())).deploy().ok();

        assertThat(moved.offsets).containsExactly(0L, (long) HALF);
        assertThat(plain.offsets).containsExactly(0L, (long) HALF);
        assertThat(moved.sent).hasValue(SIZE);
        assertThat(plain.sent).hasValue(HALF + SIZE);
    }

    @Test
    void nothingStopsDuringAFetchWhichResumesAfterAKillAndMendsATornDraft() throws Exception {
        app.node("db", "a").deploy().ok();
        Served big = server.serve("big.bin", SIZE);
        big.stallAt.set(HALF);
        Command deploy =
                app.forgetEvents().node("db", "a", holding(big.definition())).beginDeploy();
        Await.until(() -> assertThat(draftOf(big)).hasSize(HALF));
        Await.until(() -> assertThat(app.run("status").out()).contains("fetching revision 2: big.bin from 127.0.0.1"));
        assertThat(app.operations()).isEmpty();

        fleet.kill("a");
        Files.write(draftOf(big), new byte[HALF]);
        site.tutti("dev", "start", "a").ok();

        deploy.result().ok();
        assertThat(big.offsets).containsExactly(0L, (long) HALF, 0L);
    }

    @Test
    void aNewerRevisionAbandonsAFetchAndItsTrouble() throws Exception {
        Served stuck = server.serve("stuck.bin", SIZE);
        stuck.stallAt.set(HALF);
        Command first = app.node("db", "a", holding(stuck.definition())).beginDeploy();
        Await.until(() -> assertThat(draftOf(stuck)).hasSize(HALF));
        String insecure = server.redirect("x.bin", stuck.url.replace("https:", "http:"));
        app.node("db", "a", holding(server.serve("x.bin", 1).definitionAt(insecure)));
        assertThat(printed(app.deploy().exits(1))).contains("redirects to something that is not an https:// URL");
        first.result();

        app.node("db", "a").deploy().ok();

        assertThat(stuck.offsets).hasSize(1);
        assertThat(filesNamed(stuck.checksum + ".part")).isEmpty();
    }

    @Test
    void eachFailureIsNamedWithNoSecretAndPassesWithItsCause() throws Exception {
        Served file = server.serve("secret.bin", SIZE);
        file.status = 404;
        app.node("db", "a", holding(file.definitionAt(file.url.replace("//", "//me:hunter2@") + "?token=hunter3")));
        String failure = printed(app.deploy().exits(1));
        assertThat(failure).contains("cannot fetch secret.bin from 127.0.0.1", "no such file (HTTP 404)");

        file.size = Long.MAX_VALUE / 100;
        file.stallAt.set(0);
        file.status = 200;
        Await.until(() -> assertThat(app.run("status").out()).contains("the disk is too full"));
        file.size = SIZE - 1;
        Await.until(() -> assertThat(app.run("status").out()).contains("but the model says " + file.checksum));
        assertThat(app.operations()).isEmpty();
        file.size = SIZE;
        Await.until(() -> assertThat(app.state()).isEqualTo("deployed"));

        assertThat(file.lastRequest).endsWith("?token=hunter3 Basic bWU6aHVudGVyMg==");
        assertThat(failure + Files.readString(agent.resolve("output.log"))).doesNotContain("hunter");
    }

    @Test
    void theOperatorVerifiesTheChecksumOfALocalFile() {
        String definition =
                "{file: data.txt, checksum: '%s', checksum_algorithm: SHA-256}".formatted(Digests.of("right"));
        app.node("db", "a", holding(definition)).file("data.txt", "wrong");
        assertThat(app.plan().err()).contains("service.yaml:7:", "does not match its checksum", Digests.of("wrong"));
        app.file("data.txt", "right").deploy().ok();
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void aServerThatFallsSilentIsAskedForTheRest() {
        stalled.result().ok();
        assertThat(stalling.offsets).containsExactly(0L, (long) HALF);
    }

    static String holding(String definition) {
        return "artifacts: {payload: " + definition + "}";
    }

    static String printed(Command.Result result) {
        return result.out() + result.err();
    }

    private Path draftOf(Served file) {
        return agent.resolve("state/deployments/" + app.id + "@dev/downloads/" + file.checksum + ".part");
    }

    private static List<Path> filesNamed(String name) throws IOException {
        try (Stream<Path> files = Files.walk(agent)) {
            return files.filter(file -> file.endsWith(name)).toList();
        }
    }
}
