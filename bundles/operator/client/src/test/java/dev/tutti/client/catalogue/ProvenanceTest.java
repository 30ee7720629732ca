package dev.tutti.client.catalogue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.client.model.AgentNames;
import dev.tutti.client.model.Published;
import dev.tutti.client.model.Source;
import dev.tutti.client.policy.Scene;
import dev.tutti.planner.split.Placement;
import dev.tutti.planner.split.Split;
import dev.tutti.protocol.content.Content;
import dev.tutti.tosca.Csar;
import dev.tutti.tosca.Inputs;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProvenanceTest {
    private static final String PROFILE = """
            tosca_definitions_version: tosca_2_0
            profile: db@dev:VERSION
            imports: [profile: "dev.tutti:1.0"]
            node_types:
              Server:
                derived_from: tosca.nodes.Root
                properties:
                  edition: {type: string, value: $$fixed}
                attributes:
                  folder: {type: string}
                capabilities: {tables: tosca.capabilities.Container}
                interfaces:
                  Standard:
                    operations:
                      create: {implementation: scripts/run.sh, outputs: {FOLDER: [SELF, folder]}}
              Table:
                derived_from: tosca.nodes.Root
                properties:
                  name: {type: string, validation: {$matches: [$value, '^[a-z]+$']}}
                requirements:
                  - server: {capability: tosca.capabilities.Container, node: Server, relationship: tosca.relationships.HostedOn}
                interfaces:
                  Standard:
                    operations:
                      create:
                        implementation: scripts/run.sh
                        inputs:
                          NAME: {type: string, value: {$get_property: [SELF, name]}}
                          FOLDER: {type: string, value: {$get_attribute: [SELF, RELATIONSHIP, server, TARGET, folder]}}
            """;
    private static final String MODEL = """
            tosca_definitions_version: tosca_2_0
            imports: [profile: "dev.tutti:1.0", {profile: "db@dev:1.0", namespace: old}, {profile: "db@dev:2.0", namespace: db}]
            service_template:
              node_templates:
                legacy: {type: old:Server}
                server: {type: db:Server}
                table:
                  type: db:Table
                  properties: {name: orders}
                  requirements: [server: server]
            """;

    @TempDir
    Path folder;

    private final List<Listing> listings = new ArrayList<>();
    private final Published published =
            name -> folder.resolve(ProfileName.parse(name).version() + "/profile.yaml");

    @BeforeEach
    void publish() throws Exception {
        for (String version : List.of("1.0", "2.0")) {
            write(version + "/profile.yaml", PROFILE.replace("VERSION", version));
            write(version + "/scripts/run.sh", "echo " + version);
            var profile = ProfileFolder.read(folder.resolve(version), "dev", List.of(), Published.NONE);
            listings.add(new Listing(
                    profile.name(), profile.entry(), profile.types(), new Content(List.of(), 0), "", "", 0, List.of()));
        }
        write("model/own.sh", "echo own");
    }

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }

    private Source read(String model) throws Exception {
        return Source.read(write("model/service.yaml", model), List.of(folder.resolve("copy")), published, Inputs.NONE);
    }

    private Source subgraphOf(String model) throws Exception {
        var archive = new ByteArrayOutputStream();
        try (Source source = read(model)) {
            Split split =
                    Split.of(source.topology(), new Placement.Agents("a", new AgentNames("dev")), source.digests());
            source.pack(split.subgraphs().get("a").topology(), archive);
        }
        Csar.unpack(new ByteArrayInputStream(archive.toByteArray()), folder.resolve("subgraph"));
        return Source.readReceived(folder.resolve("subgraph"));
    }

    private Map<String, String> versionsIn(Scene scene) throws Exception {
        Map<String, String> versions = new TreeMap<>();
        new Provenance("dev", () -> listings, published, List.of())
                .in(scene)
                .forEach((node, origin) -> versions.put(node, origin.version()));
        return versions;
    }

    private Map<String, String> versionsIn(String model) throws Exception {
        try (Source source = read(model)) {
            return versionsIn(Scene.ofModel(source));
        }
    }

    @Test
    void eachNodeIsKnownByItsVersionInTheModelAndInAnAgentsSubgraph() throws Exception {
        Map<String, String> versions = Map.of("legacy", "1.0", "server", "2.0", "table", "2.0");
        assertThat(versionsIn(MODEL)).isEqualTo(versions);

        try (Source subgraph = subgraphOf(MODEL)) {
            assertThat(versionsIn(Scene.ofSubgraph(subgraph))).isEqualTo(versions);
            write("subgraph/.profiles/1/scripts/stowaway.py", "");
            write("subgraph/.profiles/2/scripts/stowaway.py", "");
            assertThat(versionsIn(Scene.ofSubgraph(subgraph))).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "      interfaces: {Standard: {operations: {create: own.sh}}}",
                "      interfaces: {Standard: {operations: {start: own.sh}}}",
                "      interfaces: {Standard: {operations: {create: {inputs: {BASH_ENV: own.sh}}}}}",
                "      artifacts: {extra: {type: tosca.artifacts.File, file: own.sh}}",
                """
            intruder:
              type: tosca.nodes.Root
              requirements:
                - dependency: {node: table, relationship: {interfaces: {Configure: {operations: {add_source: own.sh}}}}}
        """
            })
    void aNodeThatWouldRunAnythingElseIsNotPublished(String more) throws Exception {
        assertThat(versionsIn(MODEL + more)).containsOnlyKeys("legacy", "server");
    }

    @Test
    void aNodeThatReadsATamperedOneIsNotPublished() throws Exception {
        String tampered = "{type: db:Server, interfaces: {Standard: {operations: {start: own.sh}}}}";
        assertThat(versionsIn(MODEL.replace("{type: db:Server}", tampered))).containsOnlyKeys("legacy");
    }

    @Test
    void aCopyWithAnotherScriptOrWithoutAConstraintIsNotPublished() throws Exception {
        write("copy/profile.yaml", PROFILE.replace("VERSION", "2.0").replace("^[a-z]+$", ".*"));
        write("copy/scripts/run.sh", "echo 2.0");
        assertThat(versionsIn(MODEL)).containsKey("table");
        assertThat(versionsIn(MODEL.replace("orders", "'../etc'"))).doesNotContainKey("table");
        write("copy/scripts/run.sh", "echo changed");
        assertThat(versionsIn(MODEL)).containsOnlyKeys("legacy");
    }

    @Test
    void aLaterCopyUnderAnotherNameDoesNotTakeOverAProfilesNodes() throws Exception {
        write("3.0/profile.yaml", PROFILE.replace("db@dev:VERSION", "twin@dev:3.0"));
        write("3.0/scripts/run.sh", "echo 2.0");
        Listing original = listings.get(1);
        listings.add(new Listing(
                ProfileName.parse("twin@dev:3.0"),
                original.entry(),
                original.types(),
                original.content(),
                "",
                "",
                1,
                List.of()));
        assertThat(versionsIn(MODEL)).containsEntry("table", "2.0");
    }

    private ProfileFolder readWith(String types) throws Exception {
        write("1.0/profile.yaml", PROFILE.replace("VERSION", "1.0") + types.indent(2));
        return ProfileFolder.read(folder.resolve("1.0"), "dev", List.of(), Published.NONE);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "interfaces: {Standard: {operations: {delete: scripts/lost.sh}}}",
                "interfaces: {Standard: {operations: {delete: .hidden/lost.sh}}}",
                "interfaces: {Standard: {operations: {stop: {implementation: {primary: scripts/run.sh, dependencies: [lost.sh]}}}}}",
                "artifacts: {extra: {type: tosca.artifacts.File, file: lost.sh}}",
                "artifacts: {extra: {type: tosca.artifacts.File, file: ../lost.sh}}",
                "requirements: [on: {capability: tosca.capabilities.Node, relationship: {type: tosca.relationships.DependsOn, interfaces: {Configure: {operations: {add_target: lost.sh}}}}}]"
            })
    void aProfileIsRefusedIfAFileThatItNamesWouldNotBePublished(String part) throws Exception {
        write("1.0/.hidden/lost.sh", "");
        write("lost.sh", "");
        assertThatThrownBy(() -> readWith("View: {derived_from: tosca.nodes.Root, " + part + "}"))
                .hasMessageMatching("(?s).*profile.yaml:\\d+:\\d+: .*lost.sh.*");
    }

    @Test
    void foldersImagesAndArtifactsByNameAreNoMissingFiles() throws Exception {
        assertThat(readWith("""
                        Daemon: {derived_from: tutti.nodes.Process}
                        View:
                          derived_from: tosca.nodes.Root
                          artifacts:
                            all: {type: tosca.artifacts.File, file: scripts}
                            run.it: {type: tosca.artifacts.Implementation.Bash, file: scripts/run.sh}
                            image: {type: tosca.artifacts.Deployment.Image.Container.Docker, file: "example.org/view:1"}
                          interfaces: {Standard: {operations: {create: run.it, start: starter}}}
                        """).types()).contains("View");
    }

    @Test
    void aLinkPublishesNothingFromOutsideTheFolder() throws Exception {
        Files.createSymbolicLink(folder.resolve("1.0/notes"), folder.resolve("model"));
        assertThatThrownBy(() -> readWith("")).hasMessageContaining("own.sh is a link that leads out");
    }

    @Test
    void aPublishedPlaybookBringsItsProfilesRolesAndNothingOfTheModels() throws Exception {
        write("2.0/profile.yaml", PROFILE.replace("VERSION", "2.0").replace("run.sh", "run.yaml"));
        write("2.0/scripts/run.yaml", "[{hosts: all, roles: [tables]}]");
        write("2.0/roles/tables/tasks/main.yaml", "[]");
        write("model/roles/tables/tasks/main.yaml", "[]");
        write("model/action_plugins/copy.py", "");
        try (Source source = read(MODEL)) {
            assertThat(source.files())
                    .allMatch(file -> file.startsWith(".profiles/"))
                    .anyMatch(file -> file.endsWith("/roles/tables/tasks/main.yaml"));
            assertThat(versionsIn(Scene.ofModel(source))).containsKeys("server", "table");
        }
        try (Source subgraph = subgraphOf(MODEL)) {
            assertThat(versionsIn(Scene.ofSubgraph(subgraph))).containsKeys("server", "table");
        }
    }

    @Test
    void aProfileIsRefusedInAnothersName() throws Exception {
        Path root = folder.resolve("1.0");
        assertThatThrownBy(() -> ProfileFolder.read(root, "acme", List.of(), Published.NONE))
                .hasMessageContaining("profile.yaml:2:10: you publish for acme; call it db@acme:1.0");
    }
}
