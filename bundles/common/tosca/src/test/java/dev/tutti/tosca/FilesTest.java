package dev.tutti.tosca;

import static dev.tutti.tosca.Models.SIMPLE;
import static dev.tutti.tosca.Models.TOSCA_2;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.tosca.model.Artifact;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Type;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FilesTest {
    private static final String ONE_NODE = "topology_template: {node_templates: {n: {type: Compute}}}\n";

    private Path folder;
    private Models models;

    @BeforeEach
    void makeAFolder(@TempDir Path folder) {
        this.folder = folder;
        models = new Models(folder);
    }

    @Test
    void filesAsPeopleSaveThemGiveTheSameTopology() throws Exception {
        Topology clean = models.read(Models.shop());
        assertThat(models.read("\uFEFF" + Models.shop().replace("\n", "\r\n"))).isEqualTo(clean);
        assertThat(Models.read(Files.writeString(folder.resolve("model.yaml"), Models.shop(), UTF_16), Inputs.NONE))
                .isEqualTo(clean);
    }

    @Test
    void anImportedTypeKeepsItsNamespaceAndFindsItsScripts() throws Exception {
        models.write("lib/base.yaml", TOSCA_2 + "node_types: {App: {artifacts: {run: ../bin/run.sh}}}");
        models.write(
                "lib/types.yaml",
                TOSCA_2
                        + "imports: [{url: base.yaml, namespace: base}, /lib/types.yaml]\nnode_types: {App: {derived_from: base:App}}");
        Topology topology = models.read(TOSCA_2 + """
                imports: [{url: lib/types.yaml, namespace: lib}]
                service_template: {node_templates: {a: {type: lib:App}, b: {type: lib:base:App}}}
                """);
        assertThat(topology.node("a").type()).isEqualTo(Type.of("lib:App", "lib:base:App"));
        assertThat(topology.node("b").artifacts().get("run").file()).isEqualTo("bin/run.sh");
    }

    @Test
    void aFileMayReplaceAnImportedTypeButTwoImportsMayNotClash() throws Exception {
        models.write("a.yaml", TOSCA_2 + "node_types: {Base: {}, App: {}}");
        models.write("b.yaml", TOSCA_2 + "node_types: {App: {}}");
        Topology topology = models.read(TOSCA_2 + "imports: [a.yaml]\nnode_types: {App: {derived_from: Base}}\n"
                + "service_template: {node_templates: {n: {type: App}}}");
        assertThat(topology.node("n").type()).isEqualTo(Type.of("App", "Base"));
        assertThat(models.problems(TOSCA_2 + "imports: [a.yaml, b.yaml]"))
                .singleElement()
                .asString()
                .startsWith("b.yaml:2:")
                .contains("also defined at a.yaml:2:");
    }

    @Test
    void aProfileIsFoundByTheNameThatItDeclares() throws Exception {
        models.write("profiles/any.yaml", TOSCA_2 + "profile: org.example:2\nnode_types: {Thing: {}}");
        Path file = models.write(
                "m/model.yaml",
                TOSCA_2 + "imports: [profile: org.example:2]\nservice_template: {node_templates: {a: {type: Thing}}}");
        try (Model model = new ModelReader(List.of(), List.of(folder.resolve("profiles"))).read(file, Inputs.NONE)) {
            assertThat(model.topology().node("a").type()).isEqualTo(Type.of("Thing"));
        }
    }

    @Test
    void aBuiltInTypeNeedsNoImportAndYieldsToTheModelsOwn() throws Exception {
        String template =
                "topology_template: {node_templates: {d: {type: example.Daemon}}, groups: {g: {type: Team}}}\n";
        Topology topology = models.read(SIMPLE + template + "group_types: {Team: {}}");
        assertThat(topology.groups().get("g").type()).isEqualTo(Type.of("Team"));
        assertThat(topology.node("d")
                        .interfaces()
                        .get("Standard")
                        .operations()
                        .get("start")
                        .primary()
                        .file())
                .isEqualTo("start");
    }

    @Test
    void aBuiltInProfileThatIsNotNeededIsNotOpened() throws Exception {
        ModelReader reader = new ModelReader(
                List.of(new Profile(
                        "absent", folder.resolve("absent.yaml").toUri().toURL())),
                List.of());
        try (Model model = reader.read(models.write("model.yaml", SIMPLE + ONE_NODE), Inputs.NONE)) {
            assertThat(model.topology().nodes()).containsOnlyKeys("n");
        }
        Path needy = models.write("model.yaml", SIMPLE + ONE_NODE.replace("Compute", "Other"));
        assertThatThrownBy(() -> reader.read(needy, Inputs.NONE)).isInstanceOf(IOException.class);
    }

    @Test
    void aFolderIsReadThroughItsOneServiceTemplate() throws Exception {
        models.write("app/types.yaml", SIMPLE);
        models.write("app/a.yaml", SIMPLE + ONE_NODE);
        assertThat(Models.read(folder.resolve("app"), Inputs.NONE).nodes()).containsOnlyKeys("n");
        models.write("app/b.yaml", SIMPLE + ONE_NODE);
        assertThat(models.problems(folder.resolve("app"), Inputs.NONE))
                .singleElement()
                .asString()
                .contains("several files", "a.yaml, b.yaml");
    }

    @Test
    void anImportFromAboveTheFolderNeedsAParentFolderAsTheModel() throws Exception {
        models.write("types.yaml", SIMPLE);
        Path file = models.write("app/a.yaml", SIMPLE + "imports: [../types.yaml]\n" + ONE_NODE);
        for (Path model : List.of(file, file.getParent())) {
            assertThat(models.problems(model, Inputs.NONE))
                    .singleElement()
                    .asString()
                    .startsWith("app/a.yaml:2:")
                    .contains("outside the model's folder", "TOSCA.meta");
        }

        models.write("TOSCA.meta", "Entry-Definitions: app/a.yaml");
        assertThat(Models.read(folder, Inputs.NONE).nodes()).containsOnlyKeys("n");
    }

    @Test
    void anImportCannotLeaveTheRootThroughALink() throws Exception {
        Path file = models.write("app/a.yaml", SIMPLE + "imports: [types.yaml]");
        Files.createSymbolicLink(folder.resolve("app/types.yaml"), models.write("private.yaml", SIMPLE));

        assertThat(models.problems(file, Inputs.NONE))
                .singleElement()
                .asString()
                .contains("outside the model's folder");
    }

    @Test
    void anArtifactCannotLeaveTheRootThroughALink() throws Exception {
        Path file = models.write("app/a.yaml", SIMPLE + ONE_NODE.replace("Compute", "Compute, artifacts: {a: link}"));
        Files.createSymbolicLink(folder.resolve("app/link"), models.write("private", ""));
        assertThat(models.problems(file, Inputs.NONE))
                .singleElement()
                .asString()
                .contains("outside the model's folder");
    }

    @Test
    void aZipOfAFolderIsReadAsThatFolderAndSoIsAnotherFileSystem() throws Exception {
        Path zip = folder.resolve("app.zip");
        try (FileSystem archive = FileSystems.newFileSystem(zip, Map.of("create", "true"))) {
            Models inside = new Models(archive.getPath("/app"));
            inside.write("TOSCA-Metadata/TOSCA.meta", "CSAR-Version: 1.1\r\nEntry-Definitions: defs/main.yaml\r\n");
            Path main = inside.write(
                    "defs/main.yaml", SIMPLE + ONE_NODE.replace("Compute", "Compute, artifacts: {a: a.txt}"));
            inside.write("defs/a.txt", "content");
            assertThat(Models.read(main, Inputs.NONE).nodes()).containsOnlyKeys("n");
        }
        try (Model model = Models.READER.read(zip, Inputs.NONE)) {
            Artifact artifact = model.topology().node("n").artifacts().get("a");
            assertThat(Files.readString(model.root().resolve(artifact.file()))).isEqualTo("content");
            assertThat(artifact.position().file()).isEqualTo(zip + "/app/defs/main.yaml");
        }
    }
}
