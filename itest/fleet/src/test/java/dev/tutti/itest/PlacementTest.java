package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The instances of edge share a machine, so their settings say what each has to offer, and at what price. */
@Tag("fleet")
class PlacementTest {
    private static final String WEB = """
            tosca_definitions_version: tosca_simple_yaml_1_3
            imports: [parts.yaml]
            topology_template:
              inputs: {setting: {type: string, default: s1}}
              node_templates:
                db: {type: Part}
                site:
                  type: Part
                  properties: {setting: {get_input: setting}}
                  requirements:
                    - peer: db
                    - host:
                        node_filter: {capabilities: [host: {properties: [mem_size: {greater_or_equal: 60 MiB}]}]}
              groups:
                db: {type: AgentGroupDefinition, members: [db]}
                web: {type: AgentGroupDefinition, members: [site], properties: {agent: edge, count: 1%s}}
              policies:
                - near: {type: tutti.policies.Needs, targets: [web], properties: {peer: db, max_latency: 30 s}}
            """;

    private static final String BOX = """
            tosca_definitions_version: tosca_simple_yaml_1_3
            topology_template:
              node_templates:
                box: {type: Compute, capabilities: {host: {properties: {mem_size: 60 MiB}}}}
              groups:
                boxes: {type: AgentGroupDefinition, members: [box], properties: {agent: edge@dev%s}}
            """;

    @TempDir
    Path folder;

    private static LocalFleet edges(String others) throws IOException {
        var fleet = new LocalFleet("edge," + others);
        try {
            fleet.dev("add", "edge");
            fleet.dev("add", "edge");
            offer(fleet, 1, 100, 3_000);
            offer(fleet, 2, 100, 1_000);
            offer(fleet, 3, 50, 2_000);
            return fleet;
        } catch (IOException | AssertionError e) {
            fleet.close();
            throw e;
        }
    }

    private static void offer(LocalFleet fleet, int instance, int memory, int price) throws IOException {
        Files.writeString(fleet.folderOf("edge/" + instance).resolve("agent.yaml"), """
                capacity: {memory: %d MiB}
                price: {base: %d, load: 0}
                organisations: {other: {delegate: true, user: %s}}
                """.formatted(
                        memory, price, System.getProperty("user.name")));
    }

    private static Tree placementIn(Command.Result result) {
        return result.ok().json().get("placements").items().get(0);
    }

    @Test
    void theCheapestThatHaveRoomGetTheWorkAndKeepItAndEachChoiceIsExplained() throws IOException {
        try (LocalFleet fleet = edges("db,desk@other")) {
            App web = new App(fleet, folder).file("service.yaml", WEB.formatted(""));
            Path model = web.model.resolve("service.yaml");
            Await.until(() -> assertThat(
                            fleet.tutti("plan", model, "--name", web.id).ok().out())
                    .contains("Forecast for web on edge@dev: 1 instance, each with 60 MiB of memory, 30000 ms to db")
                    .containsPattern("edge/2 +would hold +price 10\\d\\d = base 1000 \\+ load 0 \\+ fullness")
                    .containsPattern("edge/3 +would refuse +too little memory: needs 60 MiB more, has 50 MiB left"));

            checkThePlansOfACommit(fleet);

            fleet.tutti("deploy", model, "--name", web.id).ok();
            assertThat(web.operationsOf("site")).containsExactly("create", "configure", "start");
            Await.until(() -> assertThat(web.run("status").ok().out())
                    .containsPattern("edge/2 +holds +price 10")
                    .containsPattern("edge/1 +spare +price 30")
                    .containsPattern("edge/3 +refuses +too little memory")
                    .containsPattern("coordinator edge/\\d, term 1"));

            // What one organisation has reserved, another cannot have, also after a crash. It is told no figures.
            fleet.kill("edge/2");
            fleet.dev("start", "edge/2");
            Path boxes = Files.writeString(folder.resolve("boxes.yaml"), BOX.formatted(", count: 2"));
            fleet.tutti("--as", "other", "deploy", boxes, "--name", "boxes", "--no-wait")
                    .ok();
            web.forgetEvents();
            fleet.tutti("deploy", model, "--name", web.id, "--input", "setting=s2")
                    .ok();
            assertThat(web.operationsOf("site")).containsExactly("stop", "configure", "start");
            Await.until(() -> assertThat(fleet.tutti("--as", "other", "wait", "boxes", "--timeout", 2)
                            .exits(3)
                            .err())
                    .contains("only 1 of 2 holders; other instances: 2 refusing (too little memory)"));
            Tree told = placementIn(fleet.tutti("--as", "other", "status", "boxes", "--json"));
            assertThat(told.get("holders").value()).isEqualTo(List.of("1"));
            assertThat(told.get("instances").column("instance", "figures").values())
                    .containsOnly("null");
            assertThat(told.get("instances").column("instance", "price").values())
                    .containsOnly("null");
            assertThat(fleet.tutti("status", "boxes@other").ok().out()).contains("price 30", "has 40 MiB left");

            // The seat of a retired holder goes to the next that has room.
            offer(fleet, 3, 130, 2_000);
            fleet.tutti("--as", "other", "wait", "boxes").ok();
            fleet.tutti("agent", "retire", "edge/2").ok();
            assertThat(placementIn(web.run("wait", "--json")).get("holders").value())
                    .isEqualTo(List.of("3"));
            assertThat(fleet.tutti("audit").ok().out()).containsPattern("edge/3.* hold .*web");

            assertThat(fleet.tutti(
                                    "--as",
                                    "other",
                                    "plan",
                                    Files.writeString(boxes, BOX.formatted(", count: 1")),
                                    "--name",
                                    "boxes")
                            .ok()
                            .out())
                    .contains("(count): 2 -> 1", "none can be made, since no instance tells these operators its facts");

            // With no count a host's size holds nothing up, and only stated needs keep a revision waiting.
            Files.writeString(boxes, BOX.formatted(""));
            fleet.tutti("deploy", boxes, "--name", "all").ok();
            Files.writeString(boxes, BOX.formatted("") + """
                      policies: [room: {type: tutti.policies.Needs, targets: [box], properties: {mem_size: 60 MiB}}]
                    """);
            fleet.tutti("deploy", boxes, "--name", "all", "--no-wait").ok();
            Await.until(() -> assertThat(fleet.tutti("status", "all").ok().out())
                    .contains("waiting for room, since it has too little memory: needs 60 MiB more, has 10 MiB left"));
        }
    }

    /** The second deployment finds the room that the first has left, and a pattern gets its count on each agent. */
    private void checkThePlansOfACommit(LocalFleet fleet) throws IOException {
        var repository = new GitRepository(folder.resolve("git"))
                .manifest("deployments: {all: {model: all.yaml}, more: {model: more.yaml}}");
        Files.writeString(
                repository.work.resolve("all.yaml"), BOX.formatted(", count: 1").replace("edge@dev", "'*'"));
        Files.writeString(repository.work.resolve("more.yaml"), BOX.formatted(", count: 2, selector: (cores>=1)"));
        repository.commit("Add boxes");

        assertThat(fleet.tutti("plan", "--git", repository.work).ok().out())
                .contains("Forecast for boxes on db@dev", "Who matches now")
                .contains("The count of boxes holds for each of its 2 agents: 2 instances in all");
        assertThat(fleet.tutti("plan", "--git", repository.work, "--format", "markdown")
                        .ok()
                        .out())
                .contains("`all`: `boxes on edge@dev` would be held by `2`", "matches 3 of 3 known instances")
                .contains("`more`: `boxes on edge@dev` **would fall short**: `only 1 of 2 holders")
                .doesNotContain("price", "MiB left");
    }

    @Test
    @Tag("slow")
    void workMovesOffALostInstanceWhereThatIsAskedForAndTheDuplicateIsStoppedWithItsData() throws IOException {
        try (LocalFleet fleet = edges("db")) {
            App web = new App(fleet, folder).file("service.yaml", WEB.formatted(", retire_after: 8"));
            fleet.tutti("deploy", web.model.resolve("service.yaml"), "--name", web.id)
                    .ok();
            Path data = Path.of(web.read("site.data").strip());
            web.forgetEvents();

            fleet.kill("edge/2");
            Await.until(() -> assertThat(web.operationsOf("site")).containsExactly("create", "configure", "start"));
            fleet.dev("start", "edge/2");
            Await.until(() -> assertThat(web.operationsOf("site")).endsWith("stop"));

            assertThat(placementIn(web.run("wait", "--json")).get("holders").value())
                    .isEqualTo(List.of("1"));
            assertThat(data.resolve("starts")).exists();
        }
    }

    @Test
    @Tag("slow")
    void anInstanceRefusesWorkThatNeedsMoreCpuOrDiskAnotherStorageOrANearerPeer() throws IOException {
        try (var fleet = new LocalFleet("edge,db")) {
            boolean onEmmc = fleet.tutti("agents", "(disk.kind=emmc)", "--json")
                    .ok()
                    .out()
                    .contains("edge@dev");
            Map<String, String> refusals = Map.of(
                    "num_cpus: 4096",
                    "too little CPU",
                    "disk_size: 900 TB",
                    "too little disk",
                    "storage: [" + (onEmmc ? "hdd" : "emmc") + "]",
                    "the wrong kind of storage",
                    "peer: db, max_latency: 1 ms",
                    "too far from db");
            for (Map.Entry<String, String> refusal : refusals.entrySet()) {
                App web = new App(fleet, Files.createTempDirectory(folder, "web"))
                        .file(
                                "service.yaml",
                                WEB.formatted("").replace("peer: db, max_latency: 30 s", refusal.getKey()));
                fleet.tutti("deploy", web.model.resolve("service.yaml"), "--name", web.id, "--no-wait")
                        .ok();
                Await.until(() ->
                        assertThat(web.run("status").out()).containsPattern("edge/1 +refuses +" + refusal.getValue()));
                assertThat(web.operationsOf("site")).isEmpty();
            }
        }
    }
}
