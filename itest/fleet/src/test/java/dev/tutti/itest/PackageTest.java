package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;

class PackageTest extends OfflineTest {
    private List<String> pack(Path model, String name) throws IOException {
        tutti("package", model, "--out", folder.resolve(name)).ok();
        try (var zip = new ZipFile(folder.resolve(name).toFile())) {
            return zip.stream().map(ZipEntry::getName).toList();
        }
    }

    @Test
    void itHoldsWhatTheModelUsesAsItIsWrittenAndIsAlwaysTheSame() throws IOException {
        Path model = write("my app/main.yaml", """
                tosca_definitions_version: tosca_2_0  # a comment
                imports: [lib/types.yaml, profile: "dev.tutti:1.0"]
                service_template:
                  inputs: {password: {type: string}}
                  node_templates: {a: {type: Part, artifacts: {pages: site}}}
                """);
        write("my app/lib/types.yaml", SIMPLE + "node_types: {Part: {interfaces: {Standard: {create: make.sh}}}}");
        for (String name :
                List.of("lib/make.sh", "site/css/a.css", "lib/unused.sh", "inputs.yaml", ".env", ".git/HEAD")) {
            write("my app/" + name, "text");
        }

        assertThat(pack(model.getParent(), "first.csar"))
                .containsExactly("TOSCA.meta", "lib/make.sh", "lib/types.yaml", "main.yaml", "site/css/a.css");
        Files.setLastModifiedTime(model, FileTime.fromMillis(0));
        pack(model, "second.csar");
        pack(folder.resolve("first.csar"), "third.csar");

        assertThat(folder.resolve("first.csar"))
                .hasSameBinaryContentAs(folder.resolve("second.csar"))
                .hasSameBinaryContentAs(folder.resolve("third.csar"));
        try (FileSystem archive = FileSystems.newFileSystem(folder.resolve("first.csar"))) {
            assertThat(Files.readString(archive.getPath("main.yaml"))).isEqualTo(Files.readString(model));
        }
    }

    @Test
    void aPlaybooksRolesComeAlongAndAgentsGetTheSameBytesAsFromTheFolder() throws IOException {
        assertThat(pack(EXAMPLES.resolve("playbook"), "app.csar"))
                .contains(
                        "TOSCA-Metadata/TOSCA.meta", "roles/page/tasks/main.yaml", "roles/page/templates/menu.html.j2");

        tutti("split", EXAMPLES.resolve("playbook"), "--agent", "a", "--out", folder.resolve("folder"))
                .ok();
        List<String> parts = tutti(
                        "split", folder.resolve("app.csar"), "--agent", "a", "--out", folder.resolve("archive"))
                .ok()
                .out()
                .lines()
                .toList();

        assertThat(parts)
                .isNotEmpty()
                .allSatisfy(part -> assertThat(Path.of(part))
                        .hasSameBinaryContentAs(
                                folder.resolve("folder").resolve(Path.of(part).getFileName())));
    }

    @Test
    void aPluginComesAlongWithItsTypes() throws IOException {
        Path model = write("app/service.yaml", SIMPLE + """
                topology_template:
                  node_templates:
                    plugin: {type: tutti.nodes.Plugin, artifacts: {bundle: gauge.jar}}
                    gauge: {type: Gauge}
                """);
        var manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().putValue("Bundle-SymbolicName", "gauge");
        try (var jar = new JarOutputStream(Files.newOutputStream(model.resolveSibling("gauge.jar")), manifest)) {
            jar.putNextEntry(new ZipEntry("TOSCA-INF/gauge.yaml"));
            Files.copy(write("types.yaml", SIMPLE + "node_types: {Gauge: {}}"), jar);
        }

        assertThat(pack(model, "app.csar")).contains("gauge.jar");
        assertThat(tutti("validate", folder.resolve("app.csar")).ok().out()).contains("2 nodes");
    }

    @Test
    void aSubstitutingTemplateComesAlongWithItsOwnFiles() throws IOException {
        write("app/types.yaml", SIMPLE + "node_types: {Store: {derived_from: Root}}");
        write("app/service.yaml", SIMPLE + """
                imports: [types.yaml]
                topology_template: {node_templates: {store: {type: Store, directives: [substitute]}}}
                """);
        write("app/parts/store.yaml", SIMPLE + """
                imports: [../types.yaml, disk.yaml]
                topology_template:
                  substitution_mappings: {node_type: Store}
                  node_templates: {disk: {type: Disk}}
                """);
        write("app/parts/disk.yaml", SIMPLE + "node_types: {Disk: {interfaces: {Standard: {create: make.sh}}}}");
        write("app/parts/make.sh", "true");
        write("app/parts/draft.yaml", SIMPLE);

        assertThat(pack(folder.resolve("app"), "app.csar"))
                .filteredOn(name -> name.startsWith("parts/"))
                .containsExactly("parts/disk.yaml", "parts/make.sh", "parts/store.yaml");
    }

    @Test
    void itsOwnToscaMetaIsKeptWithTheFilesThatItLists() throws IOException {
        write("app/TOSCA.meta", "CSAR-Version: 2.0\nEntry-Definitions: defs/a.yaml\nOther-Definitions: b.yaml\n");
        write("app/defs/a.yaml", SIMPLE + "imports: [../types.yaml]");
        write("app/b.yaml", SIMPLE);
        write("app/types.yaml", SIMPLE);

        assertThat(pack(folder.resolve("app"), "app.csar"))
                .containsExactly("TOSCA.meta", "b.yaml", "defs/a.yaml", "types.yaml");
    }

    @Test
    void whatCannotBePackedIsRefusedAndNothingIsWritten() throws IOException {
        write("types.yaml", SIMPLE);
        Path above = write("app/above.yaml", SIMPLE + "imports: [../types.yaml]");
        Path lacking = write(
                "app/lacking.yaml",
                SIMPLE + "topology_template: {node_templates: {a: {type: Root, artifacts: {a: gone}}}}");
        Path sound = write("app/sound.yaml", SIMPLE);
        Path out = folder.resolve("out/app.csar");

        assertThat(tutti("package", above, "--out", out).exits(1).err()).contains("../types.yaml is outside");
        assertThat(tutti("package", lacking, "--out", out).exits(1).err()).contains("'gone' does not exist");
        assertThat(tutti("package", sound, "--out", sound).exits(1).err()).contains("one of the model's own files");
        assertThat(folder).isDirectoryNotContaining("glob:**/out");
    }
}
