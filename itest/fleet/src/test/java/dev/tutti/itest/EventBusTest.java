package dev.tutti.itest;

import static dev.tutti.itest.Mapper.DEVICE;
import static dev.tutti.itest.Mapper.update;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a mapper gets from a gateway's twins, and what the rest of a model gets from a mapper. */
@Tag("fleet")
class EventBusTest {
    private static final String MEMBERSHIP = "$hw/events/node/1/membership/";
    private static final String TYPES = """
            tosca_definitions_version: tosca_simple_yaml_1_3
            data_types:
              Celsius: {derived_from: float, constraints: [in_range: [-40, 85]], metadata: {unit: C}}
            node_types:
              Oven:
                derived_from: tutti.nodes.Device
                properties:
                  target: {type: Celsius, default: 20}
                  mode: {type: string, required: false, constraints: [valid_values: [eco, full]]}
                attributes:
                  temperature: {type: Celsius}
                  cycles: {type: integer}
              Display:
                derived_from: tosca.nodes.Root
                properties:
                  shows: {type: float}
                interfaces:
                  Standard:
                    operations:
                      start: &show {implementation: show.sh, inputs: {SHOWS: {type: float, value: {get_property: [SELF, shows]}}}}
                  Screen: {type: Screen, operations: {refresh: *show}}
            interface_types:
              Screen: {operations: {refresh: {description: Shows it again.}}}
            topology_template:
            """;

    @TempDir
    static Path folder;

    private static LocalFleet fleet;
    private static Mapper mapper;
    private static Path gateway;

    @BeforeAll
    static void installThePlugin() throws IOException {
        fleet = new LocalFleet("g,hub@acme");
        gateway = fleet.folderOf("g");
        mapper = new Mapper(folder).start();
        settle("", mapper.setting());
        fleet.tutti("plugin", "install", "twins", "--to", "g").ok();
    }

    @AfterAll
    static void down() {
        mapper.close();
        fleet.close();
    }

    @Test
    void aMapperIsAnsweredAsKubeEdgeAnswersAndReadingsRestartNothing() throws Exception {
        String model = """
                node_templates:
                  oven: {type: Oven, properties: {device_id: plant/oven, target: %s, details: {register: '7'}}}
                  display:
                    type: Display
                    requirements: [dependency: oven]
                    properties: {shows: {get_attribute: [oven, temperature]}}
                """;
        String oven = DEVICE + "plant/oven";
        deploy("dev", "bakery", model.formatted(20), "--no-wait").ok();
        mapper.awaitDelta("plant/oven", "target", 20);
        assertThat(members("added_devices")).containsOnlyOnce("plant/oven");
        Tree member = mapper.ask(MEMBERSHIP + "get", "").get("devices").where("id", "plant/oven");
        assertThat(member.text("name")).isEqualTo("oven");
        assertThat(member.get("attributes").get("register").text("value")).isEqualTo("7");

        Tree result = mapper.ask(oven + "/twin/update", update("temperature", "actual", "18.5"));
        assertThat(result.get("twin").get("temperature").get("actual").text("value"))
                .isEqualTo("18.5");
        assertThat(result.get("twin").get("temperature").get("metadata").text("type"))
                .isEqualTo("float");
        fleet.tutti("wait", "bakery").ok();
        mapper.forget().report("plant/oven", "temperature", 19);
        Await.until(() -> {
            Tree change = mapper.heard(oven + "/twin/update/document")
                    .get(0)
                    .get("twin")
                    .get("temperature");
            assertThat(change.get("last").get("actual").text("value")).isEqualTo("18.5");
            assertThat(change.get("current").get("actual").text("value")).isEqualTo("19");
        });
        mapper.publish(oven + "/state/update", "{\"state\": \"OK\"}");
        Await.until(() -> assertThat(mapper.heard(oven + "/state/update/result")
                        .get(0)
                        .get("device")
                        .text("state"))
                .isEqualTo("ok"));

        mapper.publish(oven + "/state/update", "{\"state\": \"DISCONNECTED\"}");
        Await.until(() -> assertThat(mapper.heard(oven + "/state/update/result"))
                .anyMatch(answer -> answer.get("device").text("state").equals("offline")));

        assertRefused(DEVICE + "stove/twin/update", update("target", "actual", 1), 404, "no device");
        assertRefused(DEVICE + "stove/twin/get", "", 404, "no device");
        assertRefused(oven + "/state/update", "\"state\": \"sleepy\"", 400, "state must be");
        Map.of(
                        update("cycles", "actual", "1.5"),
                        "cycles must be an integer",
                        update("temperature", "actual", "NaN"),
                        "temperature must be a number",
                        update("temperature", "actual", 86),
                        "temperature must be at most 85",
                        update("temperature", "expected", 30),
                        "temperature is read-only",
                        update("mode", "expected", "turbo"),
                        "mode must be one of eco, full",
                        update("colour", "actual", "red"),
                        "no value colour",
                        "\"twin\": {\"cycles\": {\"actual\": {\"value\": 3}}}",
                        "must be a JSON string",
                        "\"twin\": {\"cycles\": {\"actual\": {\"value\": \"3\"}}, \"mode\": null}",
                        "only its model",
                        "\"twins\": {}",
                        "under the key twin")
                .forEach((fields, reason) -> assertRefused(oven + "/twin/update", fields, 400, reason));
        assertThat(mapper.twin("plant/oven").get("cycles").get("actual").value())
                .isNull();
        mapper.forget();
        for (String payload : List.of("{\"twin\": ", "[".repeat(50_000), "x".repeat(3 << 20))) {
            mapper.publish(oven + "/twin/update", payload);
        }
        Await.until(() -> assertThat(
                        mapper.heard(oven + "/twin/update/result").stream().map(each -> each.text("reason")))
                .containsExactly(
                        "the payload is not a JSON object",
                        "the payload is not a JSON object",
                        "the payload is over 64 KiB"));

        // A flood is refused its answers, leaves the journal alone, and its last reading counts.
        long journal = Files.size(journalOf("bakery"));
        mapper.forget()
                .flood(
                        oven + "/twin/update",
                        IntStream.rangeClosed(1, 900)
                                .mapToObj(n -> "{" + update("temperature", "actual", n / 20.0) + "}")
                                .toList());
        Await.until(() -> assertThat(
                        fleet.tutti("shell", "g", "-c", "twins oven").ok().out())
                .containsPattern("bakery +plant/oven +offline +temperature +- +- +45 +C"));
        assertThat(mapper.heard(oven + "/twin/update/result"))
                .hasSizeLessThan(900)
                .anyMatch(answer -> answer.text("code").equals("429"));
        assertThat(journalOf("bakery")).hasSize(journal);

        // What is set on the gateway holds until the model says something new.
        fleet.tutti("invoke", "bakery", "oven", "Twin.set", "--input", "target=60")
                .ok();
        mapper.awaitDelta("plant/oven", "target", 60);

        // An override comes before that, and no mapper can write over it.
        fleet.tutti("twin", "set", "bakery", "oven", "target=5").ok();
        mapper.awaitDelta("plant/oven", "target", 5);
        assertRefused(oven + "/twin/update", update("target", "expected", 70), 409, "has overridden target");
        mapper.forget();
        fleet.tutti("twin", "clear", "bakery", "oven", "target").ok();
        mapper.awaitDelta("plant/oven", "target", 60);

        mapper.ask(oven + "/twin/update", update("mode", "expected", "eco"));
        mapper.forget();
        deploy("dev", "bakery", model.formatted(25.5)).ok();
        mapper.awaitDelta("plant/oven", "target", 25.5);
        mapper.awaitDelta("plant/oven", "mode", "eco");
        assertThat(mapper.heard(MEMBERSHIP + "updated")).isEmpty();
        assertThat(fleet.tutti("logs", "bakery", "display").ok().out())
                .containsOnlyOnce("shows")
                .contains("shows 18.5");

        fleet.tutti("undeploy", "bakery", "--yes").ok();
        Await.until(() -> assertThat(members("removed_devices")).containsExactly("plant/oven"));
    }

    @Test
    @Tag("slow")
    void aDeviceThatIsStartedAgainIsAMemberAgainAndOperatorsSeeWhatIsWantedAfterAReading() throws Exception {
        deploy("dev", "line", """
                node_templates:
                  probe: {type: Oven}
                  belt:
                    type: Oven
                    properties: {target: {get_attribute: [probe, cycles]}}
                  press: {type: Oven, interfaces: {Standard: {operations: {start: add.sh}}}}
                outputs:
                  twin: {value: {get_attribute: [belt, twin]}}
                """, "--no-wait").ok();
        mapper.report("probe", "cycles", 30);
        fleet.tutti("wait", "line").ok();
        mapper.report("probe", "cycles", 77);
        mapper.awaitDelta("belt", "target", 77);
        Await.until(() -> assertThat(fleet.tutti("outputs", "line").out()).contains("77.0"));
        mapper.report("probe", "cycles", 99);
        Await.until(() -> assertThat(fleet.tutti("outputs", "line").out()).contains("a wanted value is left out"));
        mapper.report("belt", "cycles", 1);
        assertThat(fleet.tutti("shell", "g", "-c", "twins belt").ok().out()).contains("a wanted value is left out");

        mapper.report("press", "cycles", 3);
        mapper.forget();
        fleet.tutti("invoke", "line", "press", "Standard.stop").ok();
        Await.until(() -> assertThat(members("removed_devices")).containsExactly("press"));
        fleet.tutti("invoke", "line", "press", "Standard.start").ok();
        Await.until(() -> assertThat(members("added_devices")).containsExactly("press"));
        assertThat(mapper.twin("press").get("cycles").get("actual").text("value"))
                .isEqualTo("3");
    }

    @Test
    @Tag("slow")
    void anotherOrganisationHasOnlyTheDevicesAndValuesThatItIsGiven() throws Exception {
        String model = """
                node_templates:
                  meter: {type: Oven, properties: {%s}}
                outputs:
                  degrees: {value: {get_attribute: [meter, temperature]}}
                """;
        String shown = """
                policies:
                  - show: {type: tutti.policies.Visibility, targets: [meter], properties: {values: [temperature], to: [acme]}}
                """;
        assertThat(deploy("acme", "guest", model.formatted("")).exits(1).err()).contains("Visibility");
        assertThat(deploy("acme", "guest", model.formatted("") + shown).exits(1).err())
                .contains("add devices to organisations.acme.grant");

        settle("devices, logs", mapper.setting());
        // Written out, this id would be refused before it reached the gateway.
        String roundabout = "device_id: {get_property: [SELF, details, id]}, details: {id: plant/oven}";
        assertThat(deploy("acme", "thief", model.formatted(roundabout) + shown)
                        .exits(1)
                        .err())
                .contains("only the devices whose id begins with acme/");
        deploy("acme", "guest", model.formatted("target: 30") + shown).ok();
        assertThat(deploy("dev", "rival", model.formatted("device_id: acme/meter"))
                        .exits(1)
                        .err())
                .contains("acme/meter is taken on this gateway, by meter of guest@acme");

        mapper.report("acme/meter", "temperature", 33);
        Await.until(
                () -> assertThat(fleet.tutti("outputs", "guest", "--as", "acme").out())
                        .contains("degrees: 33"));
    }

    @Test
    @Tag("slow")
    void aPeerReadsAndActsOnReadingsAndIsNotRestartedByThem() throws Exception {
        fleet.dev("add", "office");
        String model = """
                node_templates:
                  kiln: {type: Oven}
                  display:
                    type: Display
                    properties: {shows: {get_attribute: [kiln, temperature]}}
                    requirements:
                      - dependency:
                          node: kiln
                          relationship:
                            type: DependsOn
                            interfaces:
                              Configure:
                                add_target: {implementation: add.sh, inputs: {AT: {get_attribute: [TARGET, temperature]}}}
                groups:
                  office: {type: AgentGroupDefinition, members: [display]}
                policies:
                  - alarm:
                      type: tosca.policies.Root
                      targets: [kiln, display]
                      triggers:
                        hot:
                          event: Twin.reading
                          condition: [temperature: [greater_than: 70]]
                          action: [call_operation: Screen.refresh]
                outputs:
                  degrees: {value: {get_attribute: [kiln, temperature]}}
                """;
        deploy("dev", "works", model, "--no-wait").ok();
        mapper.report("kiln", "temperature", 30);
        fleet.tutti("wait", "works").ok();
        for (int degrees : new int[] {40, 75, 80}) {
            mapper.report("kiln", "temperature", degrees);
            Await.until(() -> assertThat(fleet.tutti("outputs", "works").out()).contains("degrees: " + degrees));
        }
        Await.until(() -> assertThat(
                        fleet.tutti("logs", "works", "display").out().lines().filter(line -> line.contains("shows")))
                .containsExactly("shows 30.0", "shows 75.0", "shows 80.0"));
        assertThat(fleet.tutti("logs", "works", "display").out())
                .containsOnlyOnce("] start")
                .containsOnlyOnce("added at");
    }

    @Test
    @Tag("slow")
    void twinsOutlastASwapAndARemovalOfThePluginAndFollowTheSettingsToABrokerWithALogin() throws Exception {
        deploy("dev", "lasting", "node_templates: {grill: {type: Oven}}").ok();
        mapper.report("grill", "cycles", 7);
        assertThat(deploy("dev", "borrower", "node_templates: {grill: {type: Oven, directives: [select]}}")
                        .exits(1)
                        .err())
                .contains("a device's readings stay in its own deployment");
        fleet.tutti("invoke", "lasting", "grill", "Twin.set", "--input", "mode=full")
                .ok();

        Path next = TestBundle.copyOf("../plugins/tutti-twins").saveAs(folder.resolve("twins.jar"));

        mapper.forget();
        fleet.tutti("plugin", "install", next, "--to", "g").ok();
        mapper.awaitDelta("grill", "mode", "full");
        fleet.tutti("plugin", "remove", "twins", "--from", "g").ok();
        Await.until(() -> assertThat(fleet.tutti("status", "lasting").out()).contains("plugin install twins"));
        fleet.tutti("plugin", "install", "twins", "--to", "g").ok();
        assertThat(mapper.twin("grill").get("cycles").get("actual").text("value"))
                .isEqualTo("7");
        assertThat(mapper.heard(MEMBERSHIP + "updated")).isEmpty();

        try (var guarded = new Mapper(folder).demanding("agent", "open sesame").start()) {
            settle("", guarded.setting().replace("}", ", user: agent, password_secret: bus}"));
            Await.until(() ->
                    assertThat(fleet.tutti("shell", "g", "-c", "twins").out()).contains("tutti secret set bus"));
            long sent = System.currentTimeMillis();
            guarded.publish(
                    DEVICE + "grill/twin/update",
                    "{\"timestamp\": " + sent + ", " + update("cycles", "actual", 8) + "}",
                    "-r");
            new Bench(folder)
                    .sh("printf 'open sesame' | \"$1\" secret set bus --dir \"$2\"", OwnAgent.PROGRAM, gateway);
            guarded.awaitDelta("grill", "mode", "full");
            Tree retained = guarded.twin("grill").get("cycles").get("actual");
            assertThat(retained.text("value")).isEqualTo("8");
            assertThat(retained.get("metadata").text("timestamp")).isEqualTo("" + sent);
        } finally {
            settle("", mapper.setting());
        }
    }

    @Test
    @Tag("slow")
    void whatHasChangedWhileTheLocalBrokerWasAwayIsAnnouncedOnceItIsBack() throws Exception {
        String model = "node_templates: {lamp: {type: Oven, properties: {details: {pin: '%s'}}}%s}";
        deploy("dev", "hall", model.formatted(1, ", bell: {type: Oven}")).ok();
        mapper.twin("bell");
        try (var absent = new Mapper(folder)) {
            settle("", absent.setting());
            Await.until(() ->
                    assertThat(fleet.tutti("shell", "g", "-c", "twins").out()).contains("cannot be reached"));
            deploy("dev", "hall", model.formatted(2, ""), "--yes").ok();
            mapper.forget();
        } finally {
            settle("", mapper.setting());
        }
        Await.until(() -> assertThat(members("removed_devices")).containsExactly("bell"));
        Await.until(() -> assertThat(mapper.heard(DEVICE + "lamp/updated"))
                .anyMatch(
                        news -> news.get("attributes").get("pin").text("value").equals("2")));
    }

    private static void assertRefused(String topic, String fields, int code, String reason) {
        Await.until(() -> {
            Tree answer = mapper.askBriefly(topic, fields);
            assertThat(answer.text("code")).isEqualTo("" + code);
            assertThat(answer.text("reason")).contains(reason);
        });
    }

    private static List<String> members(String change) throws IOException {
        return mapper.heard(MEMBERSHIP + "updated").stream()
                .flatMap(message -> message.get(change).items().stream())
                .map(device -> device.text("id"))
                .toList();
    }

    private static Path journalOf(String deployment) {
        return gateway.resolve("state/deployments/" + deployment + "@dev/journal");
    }

    private static void settle(String grants, String twins) throws IOException {
        Files.writeString(
                gateway.resolve("agent.yaml"),
                "organisations: {acme: {delegate: true, user: %s, grant: [%s]}}\n%s"
                        .formatted(System.getProperty("user.name"), grants, twins));
    }

    private static Command.Result deploy(String owner, String id, String topology, String... options)
            throws IOException {
        Path model = Files.createDirectories(folder.resolve(id));
        Files.writeString(model.resolve("add.sh"), "echo added at $AT\n");
        Files.writeString(model.resolve("show.sh"), "echo shows $SHOWS\n");
        Files.writeString(model.resolve("service.yaml"), TYPES + topology.indent(2));
        return fleet.tutti(Stream.concat(
                        Stream.of("deploy", model, "--name", id, "--as", owner, "--agent", "g@dev"), Stream.of(options))
                .toArray());
    }
}
