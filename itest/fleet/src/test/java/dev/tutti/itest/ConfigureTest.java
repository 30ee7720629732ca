package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.broker.LoopbackPort;
import dev.tutti.identity.Fleet;
import dev.tutti.protocol.trust.Directories;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** One gateway, which has never heard of the organisation other. Each test goes on from where the last has left it. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("fleet")
class ConfigureTest {
    private static final String ID = "settings.a";
    private static final String MODEL = """
            tosca_definitions_version: tosca_simple_yaml_1_3
            topology_template:
              node_templates:
                node: %s
            """;

    private LocalFleet fleet;
    private Site site;
    private Path folder;
    private Path gateway;
    private Fleet whole;

    @BeforeAll
    void up(@TempDir Path temporary) throws IOException {
        folder = temporary;
        fleet = new LocalFleet("a,b@other");
        site = new Site(fleet, "TUTTI_JAVA_OPTS=-Dtutti.trial.seconds=6");
        gateway = fleet.folderOf("a");
        fleet.dev("stop", "b@other");
        fleet.dev("stop", "a");
        whole = Fleet.readFrom(gateway);
        new Fleet(
                        whole.brokers(),
                        whole.brokerRoot(),
                        Map.of("dev", whole.organisations().get("dev")))
                .writeTo(gateway);
        Path directories = gateway.resolve(Directories.FILE);
        Files.write(
                directories,
                Json.write(new Directories.Stored(Directories.NONE.withThoseIn(directories).all().stream()
                        .filter(each -> each.organisation().equals("dev"))
                        .toList())));
        Disk.REAL.delete(gateway.resolve("state").resolve(Directories.FILE));
        Files.writeString(gateway.resolve("agent.yaml"), "labels: {site: own}");
        site.tutti("dev", "start", "a").ok();
    }

    @AfterAll
    void down() {
        fleet.close();
    }

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }

    private Path fileOf(Fleet next) throws IOException {
        return Files.write(folder.resolve("next.json"), Json.write(next));
    }

    private Command.Result configure(Object... options) {
        return site.tutti(Stream.concat(Stream.of("agent", "configure", "a", "--timeout", "60"), Stream.of(options))
                .toArray());
    }

    private Tree facts() {
        return site.tutti("agents", "--json").ok().json().where("name", "a@dev").get("facts");
    }

    @Test
    @Order(1)
    void filesAreCheckedBeforeAnythingIsSent() throws IOException {
        Path settings = write("bad.yaml", "name: till\nfour_eye: true\n");
        assertThat(configure("--settings", settings).exits(1).err())
                .contains(settings + ":1:1", "cannot name one", settings + ":2:1", "four_eyes");
        Map<String, String> swapped = Map.of("dev", whole.organisations().get("other"));
        assertThat(configure("--fleet", fileOf(new Fleet(whole.brokers(), whole.brokerRoot(), swapped)))
                        .exits(1)
                        .err())
                .contains("another root for dev");
        assertThat(configure("--fleet", fileOf(new Fleet(List.of("mqtt://127.0.0.1"), whole.brokerRoot(), swapped)))
                        .exits(1)
                        .err())
                .contains("mqtts://host:port");
        assertThat(fleet.home().resolve("organisations/dev/deployments").resolve(ID))
                .doesNotExist();
    }

    @Test
    @Order(2)
    void aPowerCutDuringTheTrialUndoesEvenTheFirstChange() throws IOException {
        Fleet before = Fleet.readFrom(gateway);
        var dead = new Fleet(
                List.of("mqtts://127.0.0.1:" + LoopbackPort.free()), whole.brokerRoot(), whole.organisations());
        ProcessHandle agent =
                ProcessHandle.of(Long.parseLong(fleet.member("a").text("pid"))).orElseThrow();
        Command change = fleet.begin("agent", "configure", "a", "--fleet", fileOf(dead), "--timeout", "60");
        Await.until(() -> {
            try (Stream<Path> files = Files.walk(gateway.resolve("state/deployments"))) {
                assertThat(files).anyMatch(file -> file.endsWith("trial"));
            }
        });
        agent.destroyForcibly();
        Await.until(() -> assertThat(Await.isRunning(agent.pid())).isFalse());
        site.tutti("dev", "start", "a").ok();

        Command.Result result = change.result().exits(1);
        assertThat(result.out()).contains(ID + ": rolled-back");
        assertThat(result.err()).contains("the power was cut");
        assertThat(Fleet.readFrom(gateway)).isEqualTo(before);
    }

    @Test
    @Order(3)
    void aNewPartnerIsHeardAtOnceAndTheGatewayKeepsItsOwnLabels() throws IOException {
        String pid = fleet.member("a").text("pid");
        Path model = write("guest.yaml", MODEL.formatted("{type: tosca.nodes.Root}"));
        site.tutti("deploy", model, "--name", "guest", "--agent", "a@dev", "--as", "other", "--no-wait")
                .ok();
        Path settings = write(
                "all.yaml",
                "labels: {site: all, tier: gold}\norganisations: {other: {delegate: true, grant: [bundles]}}\n");

        configure("--settings", settings, "--fleet", fileOf(whole)).ok();

        site.tutti("wait", "guest", "--as", "other", "--timeout", "30").ok();
        Tree facts = facts();
        assertThat(List.of(facts.text("site"), facts.text("tier"))).containsExactly("own", "gold");
        assertThat(Fleet.readFrom(gateway)).isEqualTo(whole);
        assertThat(Await.isRunning(Long.parseLong(pid))).isTrue();
    }

    @Test
    @Order(4)
    void onlyAnAdminOfItsOwnOrganisationCanAndFourEyesBindThemToo() throws IOException {
        Path second = folder.resolve("second");
        site.tutti("org", "add", "deployer", "--role", "deploy,approve", "--out", folder.resolve("invitation"))
                .ok();
        Command.tutti(second, "org", "join", folder.resolve("invitation"))
                .result()
                .ok();
        write("own/sent/agent.yaml", "labels: {tier: taken}");
        Path model = write(
                "own/service.yaml",
                MODEL.formatted(
                        "{type: tosca.nodes.Root, interfaces: {Standard: {operations: {create: {implementation: {primary: {type: tutti.artifacts.Settings, file: sent}}}}}}}"));

        assertThat(Command.tutti(second, "deploy", model, "--name", ID, "--agent", "a", "--yes")
                        .result()
                        .exits(1)
                        .err())
                .contains("needs the role admin");
        assertThat(Command.tutti(second, "deploy", model, "--name", "mine", "--agent", "a")
                        .result()
                        .exits(1)
                        .err())
                .contains("only an admin of dev");
        assertThat(Command.tutti(second, "invoke", ID, "settings", "Standard.create")
                        .result()
                        .exits(1)
                        .toString())
                .contains("only an admin of dev");
        assertThat(site.tutti("deploy", model, "--name", ID, "--agent", "a@dev", "--as", "other")
                        .exits(1)
                        .err())
                .contains("only an admin of dev");
        assertThat(facts().text("tier")).isEqualTo("gold");

        configure("--settings", write("all.yaml", "four_eyes: true")).ok();
        configure("--settings", write("all.yaml", "four_eyes: false"), "--no-wait")
                .ok();
        Await.until(() -> assertThat(site.tutti("status", ID).out()).contains("awaiting-approval"));
        assertThat(Command.tutti(second, "approve", ID, "--yes").result().ok().toString())
                .contains("four_eyes: false");
        site.tutti("wait", ID, "--timeout", "30").ok();
    }

    @Test
    @Order(5)
    @Tag("slow")
    void aMoveIsFollowedToTheNewBrokerAndAProxyThatLosesItIsUndoneWhileWorkloadsRun() throws Exception {
        String workload = "3600." + System.nanoTime();
        Path model = write(
                "work.yaml",
                MODEL.formatted("{type: tutti.nodes.Process, properties: {command: [sleep, '" + workload + "']}}"));
        site.tutti("deploy", model, "--name", "work", "--agent", "a").ok();
        List<Long> running = Await.processesMentioning(workload);
        Path broker = folder.resolve("broker");
        // Not 127.0.0.1, which is never dialled through a proxy.
        site.tutti("broker", "init", broker, "--url", "mqtts://127.0.0.2:" + LoopbackPort.free())
                .ok();
        site.tutti(
                        "broker",
                        "admit",
                        broker,
                        write("dev.json", site.tutti("org", "export").ok().out()),
                        write(
                                "other.json",
                                site.tutti("org", "export", "--as", "other")
                                        .ok()
                                        .out()))
                .ok();
        Command next = fleet.begin("broker", "run", broker);
        try {
            Await.until(() -> assertThat(next.errSoFar()).contains("listens on"));

            assertThat(configure("--fleet", broker.resolve(Fleet.FILE)).ok().out())
                    .contains(ID + ": deployed");
            site.tutti("org", "join", broker.resolve(Fleet.FILE)).ok();

            Command.Result lost = configure(
                            "--settings",
                            write("all.yaml", "labels: {tier: lost}\nproxy: 127.0.0.1:" + LoopbackPort.free()))
                    .exits(1);
            assertThat(lost.out()).contains(ID + ": rolled-back");
            assertThat(lost.err()).contains("not heard through the broker within 6 s", "the proxy 127.0.0.1");
            assertThat(facts().get("tier").value()).isNull();

            site.tutti("undeploy", ID, "--yes").ok();
            assertThat(Fleet.readFrom(gateway)).isEqualTo(Fleet.readFrom(broker));
            assertThat(running).isNotEmpty().allMatch(Await::isRunning);
        } finally {
            next.process().destroyForcibly().waitFor();
        }
    }
}
