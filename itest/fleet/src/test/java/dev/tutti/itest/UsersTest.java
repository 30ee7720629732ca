package dev.tutti.itest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the deployments of dev and of third can do on a gateway of other. */
@Tag("fleet")
class UsersTest {
    private static final String AGENT = "c@other";
    private static final String MODEL = """
            tosca_definitions_version: tosca_simple_yaml_1_3
            imports: [guest.yaml]
            topology_template:
              node_templates:
            %s""";
    private static final String GUEST = "guest: {type: Guest, artifacts: {text: {file: greeting.txt, type: File}}}\n";
    private static final String WORKER = """
            worker:
              type: tutti.nodes.Process
              properties: {command: [sh, -c, 'echo $(id -u) $$ >> "$TUTTI_DATA/runs"; exec sleep 600']}
            """;

    private static LocalFleet fleet;
    private static Path gateway;

    @TempDir
    Path model;

    /** Only root may enter it. */
    @TempDir
    Path closed;

    @BeforeAll
    static void makeFleet() {
        assumeTrue(System.getProperty("user.name").equals("root"), "only root can switch users");
        fleet = new LocalFleet("c@other,t@third");
        gateway = fleet.folderOf(AGENT);
    }

    @AfterAll
    static void removeFleet() {
        if (fleet != null) {
            fleet.close();
        }
    }

    @Test
    void allThatAnotherOrganisationRunsIsConfinedToAUserOfItsOwn() throws IOException {
        settle("");
        deploy("dev", "app", GUEST + WORKER).ok();

        Path data = dataOf("app@dev", "guest");
        // It passes itself off as one of the guest's processes.
        deploy("third", "app", WORKER.replace("exec", "exec env \"TUTTI_DATA=" + data + "\""))
                .ok();
        String uid = Files.getAttribute(data, "unix:uid").toString();
        assertThat(uid).isNotEqualTo("0");
        assertThat(runs("app@third").get(0)).doesNotStartWith("0 ").doesNotStartWith(uid + " ");
        Await.until(() -> Stream.of("playbook", "check", "notification")
                .forEach(kind -> assertThat(data.resolve(kind)).hasContent(uid)));
        assertThat(Files.readAllLines(data.resolve("rights")))
                .hasSize(7)
                .allMatch(line -> line.matches("Groups:\\s*|Cap...:\t0+|NoNewPrivs:\t1"));
        assertThat(Files.readAllLines(data.resolve("environment")))
                .contains("odd-name=${PATH} 'as' \\it is", "PATH=/usr/local/bin:/usr/bin:/bin", "USER=tutti-dev")
                .noneMatch(line -> line.matches("(?i)(JAVA_HOME|TUTTI_\\d+|\\w+_proxy)=.*"));
        assertThat(Files.readAllLines(data.resolve("seen")))
                .isNotEmpty()
                .allMatch(path -> path.matches("state/deployments/app@dev/(nodes/guest-|subgraphs/).*"));
        assertThat(Files.readAllLines(data.resolve("writable")))
                .containsOnly("dev", "data", "work", "log", "outputs", "exports");
        assertThat(data.resolveSibling("log")).content().contains("hello from the model");
        assertThat(closed).isEmptyDirectory();

        endWorker();
        Await.until(() -> assertThat(runs("app@dev")).hasSize(2));
        fleet.dev("stop", AGENT);
        endWorker();
        fleet.dev("start", AGENT);
        Await.until(() -> assertThat(runs("app@dev")).hasSize(3).allMatch(run -> run.startsWith(uid + " ")));

        // The guest has laid a link to the closed folder, and the model now asks for a file behind it.
        Path precious = Files.writeString(closed.resolve("precious"), "root's");
        String planting = GUEST.replace("type: File", "type: File, deploy_path: link/precious");
        deploy("dev", "app", planting + WORKER).exits(1);
        assertThat(data.resolveSibling("log")).content().contains("the user tutti-dev cannot put greeting.txt at");
        fleet.tutti("undeploy", "app", "--yes").ok();
        assertThat(precious).hasContent("root's");
        assertThat(Await.processesMentioning(data.toString()))
                .containsExactly(pidOf(runs("app@third").get(0)));
    }

    @Test
    void whatIsNotGrantedIsRefusedBeforeAnythingStopsAndTheSettingsApplyAtOnce() throws IOException {
        settle("");
        deploy("dev", "shop", WORKER).ok();
        String changed = WORKER.replace("600", "601");
        String container = "box: {type: tutti.nodes.Container, properties: {image: localhost/none}}\n";
        assertThat(deploy("dev", "shop", changed + container).exits(1).err())
                .contains("box needs containers", "add containers to organisations.dev.grant");
        String plugin = "plugin: {type: tutti.nodes.Plugin, artifacts: {bundle: gauge.jar}}\n";
        assertThat(deploy("dev", "shop", changed + plugin).exits(1).err())
                .contains("plugin needs bundles", "add bundles to organisations.dev.grant");
        assertThat(runs("shop@dev")).singleElement().matches(run -> Await.isRunning(pidOf(run)));

        settle(", user: nobody");
        deploy("dev", "shop", changed).ok();
        Path runs = dataOf("shop@dev", "worker").resolve("runs");
        assertThat(Files.getOwner(runs).getName()).isEqualTo("nobody");
        Await.until(() -> assertThat(runs("shop@dev").get(1)).startsWith(Files.getAttribute(runs, "unix:uid") + " "));
    }

    private static void settle(String terms) throws IOException {
        Files.writeString(
                gateway.resolve("agent.yaml"),
                "organisations: {third: {delegate: true}, dev: {delegate: true%s}}".formatted(terms));
    }

    private Command.Result deploy(String organisation, String id, String nodes) throws IOException {
        for (String name : List.of("guest.yaml", "guest.sh", "guest-play.yaml")) {
            try (InputStream text = UsersTest.class.getResourceAsStream(name)) {
                Files.writeString(
                        model.resolve(name),
                        new String(text.readAllBytes(), UTF_8).replace("CLOSED", closed.toString()));
            }
        }
        Files.writeString(model.resolve("greeting.txt"), "hello from the model\n");
        try (var jar = new JarOutputStream(Files.newOutputStream(model.resolve("gauge.jar")), new Manifest())) {
            jar.finish();
        }
        Path service = Files.writeString(model.resolve("service.yaml"), MODEL.formatted(nodes.indent(4)));
        return fleet.tutti(
                "--as", organisation, "deploy", service, "--name", id, "--agent", AGENT, "--yes", "--timeout", 60);
    }

    private static Path dataOf(String deployment, String node) throws IOException {
        try (Stream<Path> nodes = Files.list(gateway.resolve("state/deployments/" + deployment + "/nodes"))) {
            return nodes.filter(folder -> folder.getFileName().toString().startsWith(node + "-"))
                    .findFirst()
                    .orElseThrow()
                    .resolve("data");
        }
    }

    /** The uid and the pid of each run of the worker, once there is one. */
    private static List<String> runs(String deployment) throws IOException {
        Path runs = dataOf(deployment, "worker").resolve("runs");
        Await.until(() -> assertThat(runs).isNotEmptyFile());
        return Files.readAllLines(runs);
    }

    private static long pidOf(String run) {
        return Long.parseLong(run.substring(run.indexOf(' ') + 1));
    }

    private static void endWorker() throws IOException {
        List<String> runs = runs("app@dev");
        ProcessHandle.of(pidOf(runs.get(runs.size() - 1))).orElseThrow().destroyForcibly();
    }
}
