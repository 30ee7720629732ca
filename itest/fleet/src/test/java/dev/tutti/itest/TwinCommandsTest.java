package dev.tutti.itest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The operator's side of twins, against the real plugin, with mosquitto_pub as the mapper. */
@Tag("fleet")
class TwinCommandsTest {
    private static final String HOSTILE = "<img src=x onerror=alert(1)>";
    private static final String ROOM = """
            tosca_definitions_version: tosca_simple_yaml_1_3
            node_types:
              Room:
                derived_from: tutti.nodes.Device
                properties:
                  target: {type: float, default: 21, constraints: [in_range: [5, 30]], metadata: {unit: °C}}
                attributes:
                  temperature: {type: float, metadata: {unit: °C}}
                  label: {type: string}
            topology_template:
              groups:
                here: {type: AgentGroupDefinition, members: [%2$s], properties: {agent: "%1$s"}}
              node_templates:
                %2$s: {type: Room}
            """;

    private static final Map<String, Mapper> MAPPERS = new HashMap<>();
    private static LocalFleet fleet;

    @TempDir
    Path folder;

    @BeforeAll
    static void start() throws IOException {
        fleet = new LocalFleet("a,c@other");
        equip("a");
        fleet.tutti("plugin", "install", "twins", "--to", "a").ok();
    }

    @AfterAll
    static void stop() {
        MAPPERS.values().forEach(Mapper::close);
        fleet.close();
    }

    /** Gives a gateway a broker of its own for mappers. */
    private static void equip(String gateway) throws IOException {
        var mapper = new Mapper(fleet.home());
        MAPPERS.put(gateway, mapper);
        Files.writeString(
                fleet.folderOf(gateway).resolve("agent.yaml"),
                mapper.start().setting(),
                StandardOpenOption.CREATE,
                StandardOpenOption.APPEND);
    }

    private static void report(String gateway, String device, String name, String value) {
        MAPPERS.get(gateway).report(device, name, value);
    }

    private static Command.Result twin(Object... arguments) {
        return fleet.tutti(
                Stream.concat(Stream.of("twin"), Stream.of(arguments)).toArray());
    }

    /** Of a device's target on each instance: what is wanted, by whom, and whether that is pending. */
    private static List<String> targets(String id, String device, Object... options) {
        return sidesIn(twin(Stream.concat(Stream.of("get", id, device, "target", "--json"), Stream.of(options))
                .toArray()));
    }

    private static List<String> sidesIn(Command.Result result) {
        return result.ok().json().items().stream()
                .map(twin -> twin.get("values").where("name", "target"))
                .map(value -> value.text("wanted") + " " + value.text("wantedBy")
                        + (value.text("pending").equals("true") ? " pending" : ""))
                .toList();
    }

    private Path model(String text) throws IOException {
        return Files.writeString(folder.resolve("service.yaml"), text);
    }

    private Command.Result deploy(String id, String text, Object... options) throws IOException {
        return fleet.tutti(Stream.concat(Stream.of("deploy", model(text), "--name", id), Stream.of(options))
                .toArray());
    }

    @Test
    void anOverrideIsCheckedOutlastsADeployAndIsShownBesideWhatIsReported() throws IOException {
        String room = ROOM.formatted("a", "kitchen");
        deploy("home", room).ok();
        Command watch = fleet.begin("twin", "watch", "home", "kitchen", "--interval", "0.2");
        try (var server = new Served(fleet);
                var browser = new Browser(fleet.home())) {
            report("a", "kitchen", "temperature", "19.5");
            Await.until(() -> assertThat(watch.outSoFar()).contains("temperature=19.5 °C"));
            report("a", "kitchen", "target", "21");
            report("a", "kitchen", "label", HOSTILE);
            assertThat(twin("set", "home", "kitchen", "target=31").exits(1).err())
                    .contains("target of kitchen must be at least 5 and at most 30, but is 31.0");
            assertThat(sidesIn(twin("set", "home", "kitchen", "target=18", "--json")))
                    .containsExactly("18.0 override");
            Await.until(() -> assertThat(watch.outSoFar()).contains("target=21.0 °C wanted 18.0 °C (override)"));

            String warmer = room.replace("default: 21", "default: 22");
            assertThat(fleet.tutti("plan", model(warmer), "--name", "home").ok().out())
                    .contains(
                            "reconfigured  kitchen",
                            "target: 21.0 -> 22.0",
                            "kitchen.target = 18.0 on all instances (model: 22.0;");
            deploy("home", warmer).ok();

            browser.open(server.live().url + "#token=" + server.token);
            browser.click("a[href='#/devices']");
            browser.awaitText("tbody", "kitchen", "home on a/1@dev", "18 °C", "override");
            browser.click("tbody a[href*='/home/kitchen']");
            browser.awaitText(".device tbody", HOSTILE, "19.5 °C", "differs");
            browser.awaitText(".plot figcaption", "temperature in °C", "wanted now");
            assertThat(browser.value("document.querySelector('.plot .reported').getAttribute('d')"))
                    .matches("M[\\d. HV]+");
            assertThat(browser.value("document.querySelectorAll('main img').length"))
                    .isEqualTo("0");
            assertThat(browser.complaints()).isEmpty();
        } finally {
            watch.process().destroy();
            watch.result();
        }
        assertThat(sidesIn(twin("clear", "home", "kitchen", "--json"))).containsExactly("22.0 model");
    }

    @Test
    void whatIsImportedFromKubeEdgeDeploysAndTheRestIsNamed() throws IOException {
        Command.Result imported = twin(
                        "import", Command.CHECKOUT.resolve("itest/fleet/src/test/resources/dev/tutti/itest/kubeedge"))
                .ok();
        assertThat(imported.err())
                .contains(
                        "v1beta1.yaml:27:20: warning: the desired value is left out: flow must be at least 0.0 and at most 120.5",
                        "camera is left out",
                        "defaultValue is left out",
                        "password is left out",
                        "reportToCloud is left out");
        assertThat(imported.out() + imported.err()).doesNotContain("not-for-the-model");
        deploy("plant", imported.out()).ok();

        report("a", "cellar/pump-1", "flow", "80");
        report("a", "cold-room-01", "air-temperature", "-18");
        Await.until(() -> assertThat(twin("list", "plant").ok().out())
                .contains(
                        "air-temperature=-18.0 °C", "fan.speed=- wanted 4", "flow=80.0 l/min", "running=- wanted true")
                .doesNotContain("OFF"));
    }

    @Test
    @Tag("slow")
    void eachReplicaHasItsOwnOverrideAndOneThatIsOfflineGetsItLater() throws IOException {
        fleet.dev("add", "store-1");
        fleet.dev("add", "store-1");
        fleet.dev("add", "store-2");
        for (String gateway : List.of("store-1/1", "store-1/2", "store-2/1")) {
            equip(gateway);
        }
        Stream.of("store-1", "store-2")
                .forEach(agent ->
                        fleet.tutti("plugin", "install", "twins", "--to", agent).ok());
        deploy("shops", ROOM.formatted("store-*", "aisle")).ok();
        report("store-1/2", "aisle", "temperature", "17");
        Await.until(() ->
                assertThat(twin("list", "--instance", "store-1/2").ok().out()).contains("temperature=17.0 °C"));

        assertThat(twin("set", "shops", "aisle", "target=6", "--instance", "1")
                        .exits(1)
                        .err())
                .contains("several agents have an instance 1");
        assertThat(twin("set", "shops", "aisle", "target=6", "--instance", "store-9/1")
                        .exits(1)
                        .err())
                .contains("no instance");
        twin("set", "shops", "aisle", "target=6", "--instance", "store-2/1").ok();
        assertThat(targets("shops", "aisle")).containsExactly("21.0 model", "21.0 model", "6.0 override");

        fleet.dev("stop", "store-1/2");
        Await.until(() -> assertThat(twin("get", "shops", "aisle", "--instance", "store-1/2")
                        .ok()
                        .out())
                .containsPattern("store-1/2@dev \\(offline\\) .* temperature .* 17.0 °C +\\d+ (s|min)"));
        assertThat(twin("set", "shops", "aisle", "target=7", "--instance", "store-1/2")
                        .ok()
                        .err())
                .contains("gets this when it is back");
        assertThat(twin("set", "shops", "aisle", "target=8").ok().err())
                .contains("aisle.target = 7.0 on store-1/2 and 1 more");
        assertThat(targets("shops", "aisle")).containsExactly("8.0 override", "7.0 override pending", "6.0 override");
        twin("set", "shops", "aisle", "target=8", "--require-all", "--timeout", "2")
                .exits(3);
        fleet.dev("start", "store-1/2");
        Await.until(() ->
                assertThat(targets("shops", "aisle", "--instance", "store-1/2")).containsExactly("7.0 override"));

        assertThat(twin("clear", "shops", "aisle", "--instance", "store-1/1")
                        .exits(1)
                        .err())
                .contains("has no override of its own");
        twin("clear", "shops", "aisle", "target", "--instance", "store-1").ok();
        assertThat(targets("shops", "aisle")).containsExactly("8.0 override", "8.0 override", "6.0 override");
    }

    @Test
    @Tag("slow")
    void overridesPassPoliciesAndOutlastCommitsRenamesAndRollbacksButNotTheirValue() throws IOException {
        String room = ROOM.formatted("a", "hall");
        var git =
                new GitRepository(folder).manifest("organisation: dev\ndeployments: {school: {model: service.yaml}}\n");
        Files.writeString(git.work.resolve("service.yaml"), room);
        String first = git.commit("Add the hall");
        try (Served server = GitTest.polling(fleet.home(), git.bare)) {
            GitTest.await(server, first, "applied");
            assertThat(twin("set", "school", "hall", "temperature=1").exits(1).err())
                    .contains("read-only");
            assertThat(twin("set", "school", "hall", "targt=1").exits(1).err()).contains("did you mean target?");
            assertThat(twin("set", "school", "hall", "target=warm").exits(1).err())
                    .contains("must be a number");
            twin("set", "school", "hall", "target").exits(2);
            twin("set", "school", "hall", "target=26°C").ok();
            GitTest.awaitPolls(server);
            assertThat(server.get("/api/git").get("held").items()).isEmpty();

            Files.writeString(git.work.resolve("service.yaml"), room.replace("default: 21", "default: 19"));
            GitTest.await(server, git.commit("Cool it"), "applied");
            Files.writeString(git.work.resolve("service.yaml"), room.replace("[5, 30]", "[5, 25]"));
            assertThat(GitTest.await(server, git.commit("Narrow it"), "refused"))
                    .contains("tutti twin clear school hall target");
        }
        fleet.tutti("rollback", "school").ok();
        assertThat(targets("school", "hall")).containsExactly("26.0 override");
        assertThat(fleet.tutti("history", "school").ok().out())
                .containsPattern("override +hall.target = 26.0 on all instances");
        assertThat(fleet.tutti("audit", "school").ok().out()).contains("hall.target = 26.0");

        String rule = "rules: {mild: {when: \"node.name == 'hall' && node.properties.target > 27.0\", deny: too warm}}";
        fleet.tutti("policy", "set", Files.writeString(folder.resolve("rules.yaml"), rule))
                .ok();
        assertThat(twin("set", "school", "hall", "target=28", "--instance", "a/1")
                        .exits(1)
                        .err())
                .contains("too warm");
        fleet.tutti("policy", "clear").ok();

        Path renamed = model(ROOM.formatted("a", "aula")
                + FleetTest.UPDATE.formatted("aula", "renamed_from: hall").indent(2));
        assertThat(fleet.tutti("plan", renamed, "--name", "school", "--json")
                        .ok()
                        .json()
                        .get("overrides")
                        .column("device", "value"))
                .isEqualTo(Map.of("aula", "26.0"));
        assertThat(fleet.tutti("plan", renamed, "--name", "school", "--format", "markdown")
                        .ok()
                        .out())
                .contains("`aula.target on all instances`")
                .doesNotContain("26.0");
        assertThat(deploy("school", room.replace("target:", "goal:")).ok().err())
                .contains("these overrides end", "hall.target");
    }

    @Test
    @Tag("slow")
    void anotherOrganisationApprovesAnOverrideAndKeepsItsReadingsUnlessTheyAreShown() throws IOException {
        equip("c@other");
        Path settings = fleet.folderOf("c@other").resolve("agent.yaml");
        String before = Files.readString(settings);
        String terms = before.contains("organisations:") ? before : before + "organisations:\n  dev:\n";
        Files.writeString(settings, terms.replace("  dev:\n", "  dev:\n    grant: [devices]\n"));
        fleet.tutti("plugin", "install", "twins", "--to", "c", "--as", "other").ok();
        String room = ROOM.formatted("c@other", "lobby");
        assertThat(deploy("guest", room.replace("{type: Room}", "{type: Room, properties: {device_id: boiler}}"))
                        .exits(1)
                        .err())
                .containsPattern("service.yaml:14:\\d+: .* must begin with dev/");
        deploy("guest", room, "--no-wait").ok();
        approveGuest();
        report("c@other", "dev/lobby", "temperature", "23.5");
        Await.until(() ->
                assertThat(twin("list", "--as", "other").ok().out()).contains("guest@dev", "temperature=23.5 °C"));
        Command.Result hidden = twin("get", "guest", "lobby").ok();
        assertThat(hidden.err()).contains("readings stay within other");
        assertThat(hidden.out()).contains("21.0 °C").doesNotContain("23.5");

        assertThat(twin("set", "guest@dev", "lobby", "target=9", "--as", "other")
                        .exits(1)
                        .err())
                .contains("belongs to another organisation");
        assertThat(sidesIn(twin("set", "guest", "lobby", "target=9", "--no-wait", "--json")))
                .containsExactly("9.0 override pending");
        Await.until(() -> assertThat(fleet.tutti("status", "guest").out()).contains("awaiting-approval"));
        assertThat(targets("guest@dev", "lobby", "--as", "other")).containsExactly("21.0 model");
        assertThat(approveGuest()).contains("target: 9.0");
        Await.until(
                () -> assertThat(targets("guest@dev", "lobby", "--as", "other")).containsExactly("9.0 override"));

        String shown =
                "  policies:\n    - show: {type: tutti.policies.Visibility, targets: [lobby], properties: {values: [twin], to: [dev]}}\n";
        deploy("guest", room + shown, "--no-wait").ok();
        approveGuest();
        Await.until(() -> assertThat(twin("get", "guest", "lobby").ok().out()).contains("23.5 °C"));
    }

    @Test
    @Tag("slow")
    void anOverrideFollowsARenameThatIsRolledBackAndNoPasswordIsRecorded() throws IOException {
        String room = ROOM.replace("    attributes:", "      token: {type: string, default: first}\n    attributes:");
        deploy("barn", room.formatted("a", "stall")).ok();
        deploy(
                        "barn",
                        room.formatted("a", "box")
                                + FleetTest.UPDATE
                                        .formatted("box", "renamed_from: stall")
                                        .indent(2))
                .ok();
        twin("set", "barn", "box", "target=12", "token=second").ok();
        assertThat(twin("set", "barn", "box", "token=third").ok().out()).contains("\"third\" (override)");
        Command.Result back = fleet.tutti("rollback", "barn").ok();
        assertThat(targets("barn", "stall")).containsExactly("12.0 override");

        Path model = model(room.formatted("a", "stall"));
        assertThat(back.out()
                        + back.err()
                        + fleet.tutti("plan", model, "--name", "barn").ok().out()
                        + fleet.tutti("plan", model, "--name", "barn", "--json")
                                .ok()
                                .out()
                        + fleet.tutti("history", "barn").ok().out()
                        + fleet.tutti("audit", "barn").ok().out())
                .contains("stall.token = *** on all instances")
                .doesNotContain("second", "third");

        String bare = room.formatted("a", "stall").replace("{type: Room}", "{type: tutti.nodes.Device}");
        deploy("barn", bare, "--yes").ok();
        assertThat(twin("get", "barn", "stall").ok().out()).containsPattern("a/1@dev +unknown");
    }

    @Test
    @Tag("slow")
    void anOverrideGoesInWavesAndSaysWhatBecomesOfAFailedUpdate() throws IOException {
        fleet.dev("add", "shed");
        fleet.dev("add", "shed");
        equip("shed/1");
        equip("shed/2");
        fleet.tutti("plugin", "install", "twins", "--to", "shed").ok();
        Files.writeString(folder.resolve("start.sh"), "case $BROKEN in *$TUTTI_INSTANCE*) exit 1;; esac");
        String shed = ROOM.formatted("shed", "bay") + """
                    app:
                      type: tosca.nodes.Root
                      interfaces: {Standard: {operations: {start: {implementation: start.sh, inputs: {BROKEN: none}}}}}
                """;
        deploy("farm", shed, "--agent", "shed").ok();
        deploy("farm", shed.replace("none", "on-1-and-2")).exits(1);
        Await.until(
                () -> assertThat(twin("set", "farm", "bay", "target=9").exits(1).err())
                        .contains("first run `tutti rollback farm`"));
        fleet.tutti("rollback", "farm").ok();
        deploy("farm", shed.replace("none", "on-2")).exits(1);
        Command.Result beside =
                twin("set", "farm", "bay", "target=10", "--instance", "shed/1").ok();
        assertThat(beside.err()).contains("shed/2@dev had gone back after a failed update");
        fleet.tutti("wait", "farm").exits(1);

        String waves = "  policies:\n    - slowly: {type: tutti.policies.Rollout, properties: {healthy_for: 1}}\n";
        deploy("farm", shed + waves, "--no-wait").ok();
        assertThat(twin("set", "farm", "bay", "target=11").exits(1).err()).contains("has not reached every instance");
        fleet.tutti("wait", "farm").ok();
        assertThat(twin("clear", "farm", "bay").ok().err()).contains("canary", "Rollout: complete");
        assertThat(twin("set", "farm", "bay", "target=12", "--instance", "shed/2")
                        .ok()
                        .err())
                .doesNotContain("canary");
        twin("set", "farm", "bay", "target=13", "--no-wait").ok();
        fleet.tutti("rollout", "abort", "farm").ok();
        assertThat(targets("farm", "bay")).containsExactly("13.0 override pending", "12.0 override");

        fleet.dev("stop", "shed");
        Await.until(
                () -> assertThat(twin("list", "farm").out()).contains("shed/1@dev (offline)", "shed/2@dev (offline)"));
        assertThat(twin("set", "farm", "bay", "target=14").ok().err())
                .contains("The rollout waits for them", "tutti wait farm")
                .doesNotContain("Each gets this");
    }

    @Test
    @Tag("slow")
    void aColleagueCanApproveAnOverrideAndNeitherOperatorUndoesTheOthers() throws IOException {
        fleet.dev("add", "vault");
        equip("vault");
        fleet.tutti("plugin", "install", "twins", "--to", "vault").ok();
        String one = ROOM.formatted("vault", "safe");
        deploy("bank", one + "    cellar: {type: Room}\n", "--agent", "vault").ok();
        Path colleague = folder.resolve("colleague");
        fleet.tutti("org", "add", "deployer", "--role", "deploy,approve", "--out", folder.resolve("card"))
                .ok();
        Command.tutti(colleague, "org", "join", folder.resolve("card")).result().ok();

        Path settings = fleet.folderOf("vault").resolve("agent.yaml");
        String usual = Files.readString(settings);
        Files.writeString(settings, usual + "\nfour_eyes: true\n");
        twin("set", "bank", "safe", "target=6", "--no-wait").ok();
        Await.until(() -> assertThat(fleet.tutti("status", "bank").out()).contains("awaiting-approval"));
        Command.tutti(colleague, "approve", "bank", "--yes").result().ok();
        fleet.tutti("wait", "bank").ok();
        Files.writeString(settings, usual);

        List.of(
                        Command.tutti(colleague, "twin", "set", "bank", "cellar", "target=7"),
                        fleet.begin("twin", "set", "bank", "safe", "target=8"))
                .forEach(each -> each.result().ok());
        assertThat(List.of(targets("bank", "cellar"), targets("bank", "safe")))
                .containsExactly(List.of("7.0 override"), List.of("8.0 override"));

        // The deploy has been planned by the time that it asks.
        Path screen = folder.resolve("screen");
        String deploy = "'%s' deploy '%s' --name bank".formatted(Command.CHECKOUT.resolve("tutti"), model(one));
        var builder = new ProcessBuilder("script", "-qec", deploy, "/dev/null").redirectOutput(screen.toFile());
        builder.environment().put("TUTTI_HOME", fleet.home().toString());
        Process asking = builder.start();
        try (OutputStream keys = asking.getOutputStream()) {
            Await.until(() -> assertThat(screen).content().contains("Delete? [y/N]"));
            Command.tutti(colleague, "twin", "set", "bank", "safe", "target=9")
                    .result()
                    .ok();
            keys.write("y\n".getBytes(UTF_8));
            keys.flush();
            assertThat(asking.onExit().join().exitValue()).isEqualTo(1);
        }
        assertThat(screen).content().contains("nothing was changed", "safe.target = 9.0");
        assertThat(targets("bank", "safe")).containsExactly("9.0 override");
    }

    /** Returns the review. */
    private static String approveGuest() {
        Command.Result review =
                fleet.tutti("approve", "guest@dev", "--as", "other", "--yes").ok();
        fleet.tutti("wait", "guest").ok();
        return review.out() + review.err();
    }

    @Test
    @Tag("slow")
    void theDashboardPagesAndSearchesAThousandDevices() throws IOException {
        var text = new StringBuilder(ROOM.formatted("a", "unit-0000"));
        IntStream.range(1, 1000).forEach(n -> text.append("    unit-%04d: {type: Room}\n".formatted(n)));
        deploy("hotel", text.toString(), "--agent", "a").ok();
        twin("set", "hotel", "unit-0777", "target=9").ok();
        try (var server = new Served(fleet).live();
                var browser = new Browser(fleet.home())) {
            browser.open(server.url + "#token=" + server.token);
            browser.open(server.url + "#/devices?q=hotel");
            browser.awaitText(".pager", "1–50 of 1,000");
            browser.click("[data-key='Next']");
            browser.awaitText("tbody", "unit-0050", "unit-0099");
            assertThat(browser.value("document.querySelectorAll('tbody tr').length"))
                    .isEqualTo("50");
            browser.click("[data-key='State overridden']");
            Await.until(() -> assertThat(browser.text("tbody a")).isEqualTo("unit-0777"));
            assertThat(server.get("/api/twins?deployment=hotel&q=unit-099").text("total"))
                    .isEqualTo("10");
            assertThat(server.send(server.request("/api/twins?state=odd")).statusCode())
                    .isEqualTo(400);
            assertThat(server.send(server.request("/api/deployments/hotel/twins/nothing"))
                            .statusCode())
                    .isEqualTo(404);
        }
    }
}
